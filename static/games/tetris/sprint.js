// A sprint's figures: its pace, its finesse and its splits.

/** @import { GameModule } from "../../types.js" */
import { counted, formatGap } from "../../ui/format.js";

const LINES_PER_SPLIT = 10;
const SPLITS_SHOWN = 4;

/** @type {(count: number, per: number) => string} */
export const ratio = (count, per) => (per ? (count / per).toFixed(2) : "–");

/** @param {{lines: number, goal: number}} position */
export const linesLeft = ({ lines, goal }) => Math.max(0, goal - lines);

/** @type {NonNullable<GameModule["figures"]>} */
export function figures({ position }) {
  if (!position.sprint) return null;
  const { ticks, pieces, keys, faults } = position.sprint;
  return [
    ["Lines left", linesLeft(position)],
    ["Finesse faults", keys ? faults : "–"],
    ["Pieces a second", ratio(pieces, ticks / 1000)],
    ["Keys a piece", keys ? ratio(keys, pieces) : "–"],
  ];
}

/** @type {NonNullable<GameModule["splits"]>} */
export function splits({ goal, sprint }) {
  const count = Math.floor(goal / LINES_PER_SPLIT);
  const step = Math.ceil(count / SPLITS_SHOWN);
  return Array.from({ length: count && Math.floor(count / step) }, (_, index) => {
    const split = (index + 1) * step;
    return [`${split * LINES_PER_SPLIT} lines`, sprint?.splits[split - 1]];
  });
}

/**
 * Returns the latest split against that of the best sprint, if both have it.
 * @param {any} position
 * @param {any} best
 */
export function lastGap({ sprint: { splits } }, best) {
  const gap = splits.at(-1) - best?.sprint.splits[splits.length - 1];
  return Number.isNaN(gap) ? null : formatGap(gap);
}

/** @type {NonNullable<GameModule["explainEnding"]>} */
export function explainEnding({ position, outcome }) {
  if (!position.sprint) return null;
  if (outcome !== "win") return `Topped out with ${counted(linesLeft(position), "line")} left.`;
  const { ticks, pieces, keys, faults } = position.sprint;
  const byHand = keys ? [`${ratio(keys, pieces)} keys a piece`, counted(faults, "finesse fault")] : [];
  return [`${ratio(pieces, ticks / 1000)} pieces a second`, ...byHand].join(" · ");
}
