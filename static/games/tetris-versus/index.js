/** @import { GameModule } from "../../types.js" */
import { tune } from "../../board/sound.js";
import tetris from "../tetris/index.js";
import { prediction } from "./prediction.js";
import { createRenderer } from "./renderer.js";
import { announce, explainEnding, figures, nameAction, readBoard } from "./text.js";

/** @type {GameModule} */
export default {
  rule: "Rows that you clear rise in the other well, unless they cancel what waits in your red meter. Outlast your rival.",
  controls: tetris.controls,
  preferences: tetris.preferences,
  sounds: {
    ...tetris.sounds,
    warning: tune([220, 185], 0.06, { volume: 0.3, wave: "square" }),
    garbage: [{ pitch: 70, glide: 130, length: 0.16, volume: 0.5, wave: "sawtooth" }],
  },
  createRenderer,
  prediction,
  nameAction,
  readBoard,
  announce,
  explainEnding,
  figures,
};
