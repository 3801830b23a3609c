/** @import { GameModule } from "../../types.js" */
import { DIRECTION_CONTROLS } from "../../board/directions.js";
import { tune } from "../../board/sound.js";
import { prediction } from "./prediction.js";
import { createRenderer } from "./renderer.js";

/** @type {GameModule} */
export default {
  rule: "Steer to the apples, and grow with each one. Hit a wall or yourself and it is over; fill the board to win.",
  controls: DIRECTION_CONTROLS,
  swipes: true,
  sounds: {
    turn: [{ pitch: 330, length: 0.03, volume: 0.12 }],
    eat: [
      { pitch: 900, length: 0.04, volume: 0.2, wave: "noise" },
      { pitch: 440, glide: 880, length: 0.1, volume: 0.45 },
    ],
    crash: [
      { pitch: 200, length: 0.12, volume: 0.4, wave: "noise" },
      { pitch: 220, glide: 55, length: 0.45, volume: 0.4, wave: "sawtooth" },
    ],
    win: tune([523, 659, 784, 1047, 1319], 0.1, { length: 0.22, volume: 0.4 }),
  },
  createRenderer,
  prediction,
  editor: () => import("./editor.js"),
  nameAction: (action) => action,
  announce: ({ effects, position }) => (effects?.ate ? `Apple eaten. Length ${position.body.length}.` : ""),
};
