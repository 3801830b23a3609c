/** @import { GameModule } from "../../types.js" */
import { DIRECTION_CONTROLS } from "../../board/directions.js";
import { prediction } from "./prediction.js";
import { createRenderer } from "./renderer.js";
import { SOUNDS } from "./sounds.js";

/** @type {GameModule} */
export default {
  rule: "Eat every pellet and keep away from the ghosts. A big capsule turns them blue: then you eat them.",
  controls: DIRECTION_CONTROLS,
  swipes: true,
  sounds: SOUNDS,
  createRenderer,
  prediction,
  editor: () => import("./editor.js"),
  nameAction: (action) => action,
};
