// A battle in words: for the panel, the thinking and screen readers.

/** @import { GameModule, Scene } from "../../types.js" */
/** @import { Battle } from "./prediction.js" */
import { counted } from "../../ui/format.js";
import tetris from "../tetris/index.js";
import { rowsOf } from "./prediction.js";

/**
 * Returns the two sides, with that of this page first.
 * @param {Scene} scene
 */
const ownFirst = ({ position, seat }) =>
  /** @type {Battle["sides"]} */ (seat ? position.sides.toReversed() : position.sides);

/** @param {Scene} scene */
const describeRounds = (scene) =>
  ownFirst(scene)
    .map(({ wins }) => wins)
    .join(" : ");

/** @param {number} ticks */
function describeClock(ticks) {
  const seconds = Math.floor(ticks / 1000);
  return ticks ? `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}` : "–";
}

/** @type {GameModule["nameAction"]} */
export const nameAction = (action, battle) => tetris.nameAction(action, battle?.sides[battle.turn].well);

/** @type {NonNullable<GameModule["figures"]>} */
export const figures = (scene) => [
  [`First to ${scene.position.rounds}`, describeRounds(scene)],
  ["Time", describeClock(scene.position.ticks)],
];

/** @type {NonNullable<GameModule["explainEnding"]>} */
export function explainEnding(scene) {
  const [own, rival] = ownFirst(scene);
  return `Rounds ${describeRounds(scene)} · attack ${own.attack} : ${rival.attack}`;
}

/** @param {Scene} scene */
export function announce(scene) {
  const { effects, seat = 0 } = scene;
  const [{ well, incoming }] = ownFirst(scene);
  if (effects?.ended) return `Round ${effects.seat === seat ? "lost" : "won"}. ${describeRounds(scene)}.`;
  if (effects?.seat === seat) return tetris.announce?.({ ...scene, position: well }) ?? "";
  return effects?.sent ? `${counted(rowsOf(incoming), "row")} of garbage waiting.` : "";
}

/**
 * Both stacks, each under a row that names its seat.
 * @param {Battle} battle
 */
export const readBoard = ({ sides }) =>
  sides.flatMap(({ well, incoming }, seat) => [
    [`P${seat + 1}, ${counted(rowsOf(incoming), "row")} of garbage waiting`],
    ...(tetris.readBoard?.(well) ?? []),
  ]);
