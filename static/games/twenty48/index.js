/** @import { GameModule, Scene } from "../../types.js" */
import { DIRECTION_CONTROLS } from "../../board/directions.js";
import { prediction } from "./prediction.js";
import { createRenderer } from "./renderer.js";
import { SOUNDS, mergedTiles } from "./sounds.js";

/** @type {Record<string, string>} */
const VI_KEYS = { left: "KeyH", down: "KeyJ", up: "KeyK", right: "KeyL" };

/** @param {Scene} scene */
function announce(scene) {
  const { action, effects, position } = scene;
  if (!effects) return "";
  const [row, column] = effects.spawn;
  const merged = mergedTiles(scene);
  return [
    merged.length ? `Moved ${action} and made ${merged.join(", ")}.` : `Moved ${action}.`,
    ...(effects.reached_goal ? ["You reached 2048! Play goes on."] : []),
    `New ${position.board[row][column]} in row ${row + 1}, column ${column + 1}.`,
  ].join(" ");
}

/** @type {GameModule} */
export default {
  rule: "Slide all the tiles one way; two equal ones merge into their sum. Make a 2048, then see how far you get.",
  controls: DIRECTION_CONTROLS.map((control) => ({
    ...control,
    codes: [...control.codes, VI_KEYS[control.key]],
  })),
  swipes: true,
  repeats: true,
  sounds: SOUNDS,
  createRenderer,
  prediction,
  editor: () => import("./editor.js"),
  nameAction: (action) => action,
  readBoard: (/** @type {{board: number[][]}} */ { board }) =>
    board.map((row) => row.map((tile) => String(tile || "empty"))),
  announce,
};
