/** @import { GameModule } from "../types.js" */
import { arpeggio, SOUNDS } from "../tictactoe/sounds.js";
import { createRenderer } from "./renderer.js";
import { announce, nameAction, readBoard, targets } from "./words.js";

/** @type {GameModule} */
export default {
  rule: "Win three small boards in a row. Play in the lit board; dashes show where your move sends the opponent.",
  controls: [],
  sounds: { ...SOUNDS, board: arpeggio([587, 880], 0.26, 0.09) },
  createRenderer,
  nameAction,
  targets,
  readBoard,
  announce,
};
