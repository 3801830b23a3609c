/** @import { GameModule } from "../../types.js" */
import { prediction } from "./prediction.js";
import { createRenderer } from "./renderer.js";
import { SOUNDS } from "./sounds.js";
import { explainEnding, figures, splits } from "./sprint.js";
import { announce, nameAction, readBoard } from "./text.js";

/** @type {GameModule} */
export default {
  rule: "Turn and drop the falling pieces so that they fill rows, which then vanish. Do not reach the top.",
  controls: [
    { key: "left", label: "Left", codes: ["ArrowLeft", "KeyA"], glyph: "←", thumb: "left" },
    { key: "right", label: "Right", codes: ["ArrowRight", "KeyD"], glyph: "→", thumb: "left" },
    {
      key: "hold",
      label: "Hold",
      codes: ["KeyC", "ShiftLeft", "ShiftRight", "GamepadLB", "GamepadRB"],
      glyph: "H",
      thumb: "left",
    },
    { key: "down", label: "Soft drop", codes: ["ArrowDown", "KeyS"], glyph: "↓", thumb: "left" },
    { key: "ccw", label: "Turn left", codes: ["KeyZ", "GamepadB"], glyph: "↺", thumb: "right" },
    {
      key: "cw",
      label: "Turn right",
      codes: ["ArrowUp", "KeyX", "KeyW", "GamepadA"],
      glyph: "↻",
      thumb: "right",
    },
    { key: "half", label: "Turn 180°", codes: ["KeyV", "KeyQ"], glyph: "⇅", thumb: "right", advanced: true },
    { key: "drop", label: "Hard drop", codes: ["Space", "GamepadX"], glyph: "⤓", thumb: "right" },
  ],
  preferences: [
    { name: "shift_delay", label: "Auto-shift delay", default: 167, low: 0, high: 500, unit: "ms" },
    { name: "shift_repeat", label: "Auto-shift repeat", default: 33, low: 0, high: 200, unit: "ms" },
    { name: "soft_drop", label: "Soft drop speed", default: 20, low: 2, high: 100, unit: "× gravity" },
    { name: "instant_soft_drop", label: "Instant soft drop", default: false },
  ],
  sounds: SOUNDS,
  createRenderer,
  prediction,
  editor: () => import("./editor.js"),
  nameAction,
  readBoard,
  announce,
  figures,
  splits,
  explainEnding,
};
