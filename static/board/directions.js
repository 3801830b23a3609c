/** @import { Control, Point } from "../types.js" */

/** @type {Record<string, Point>} */
export const OFFSETS = { up: [-1, 0], down: [1, 0], left: [0, -1], right: [0, 1] };
/** @type {Record<string, string>} */
export const OPPOSITE = { up: "down", down: "up", left: "right", right: "left" };

/** @type {Control[]} */
export const DIRECTION_CONTROLS = [
  { key: "up", label: "Up", codes: ["ArrowUp", "KeyW"], glyph: "↑", thumb: "pad" },
  { key: "left", label: "Left", codes: ["ArrowLeft", "KeyA"], glyph: "←", thumb: "pad" },
  { key: "down", label: "Down", codes: ["ArrowDown", "KeyS"], glyph: "↓", thumb: "pad" },
  { key: "right", label: "Right", codes: ["ArrowRight", "KeyD"], glyph: "→", thumb: "pad" },
];
