/** @import { GameModule } from "../../types.js" */
import { labelOf } from "../../ui/format.js";
import { NINE, other, PLACES, pointOf } from "./lines.js";
import { prediction } from "./prediction.js";
import { createRenderer } from "./renderer.js";
import { SOUNDS } from "./sounds.js";
import { nameMark, describeEnding } from "./text.js";

/** @type {GameModule} */
export default {
  rule: "Take turns to mark a cell. The first to have three in a row, across, down or diagonally, wins.",
  controls: [],
  sounds: SOUNDS,
  createRenderer,
  prediction,
  editor: () => import("./editor.js"),
  nameAction: (action) => PLACES[action],

  targets: ({ cells }) =>
    NINE.map((cell) => ({
      action: cell,
      at: pointOf(cell),
      label: `${labelOf(PLACES[cell])}: ${nameMark(cells[cell])}`,
    })),

  readBoard: ({ cells }) => [0, 3, 6].map((first) => [...cells.slice(first, first + 3)].map(nameMark)),

  announce(scene) {
    const { cells, player } = scene.position;
    const move = typeof scene.action === "number" ? `${other(player)} took ${PLACES[scene.action]}. ` : "";
    return move + (scene.outcome ? describeEnding(scene, cells) : `${player} to play.`);
  },
};
