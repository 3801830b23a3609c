/** @import { GameModule } from "../../types.js" */
import { tune } from "../../board/sound.js";
import { SOUNDS } from "../tictactoe/sounds.js";
import { prediction } from "./prediction.js";
import { createRenderer } from "./renderer.js";
import { announce, explainEnding, nameAction, readBoard, targets } from "./text.js";

/** @type {GameModule} */
export default {
  rule: "Win three small boards in a row. Play in the lit board; dashes show where your move sends the opponent.",
  controls: [],
  sounds: { ...SOUNDS, board: tune([587, 880], 0.09, { delay: 0.26, lastRing: 3 }) },
  createRenderer,
  prediction,
  editor: () => import("./editor.js"),
  nameAction,
  targets,
  readBoard,
  announce,
  explainEnding,
};
