/** @import { Note, Scene } from "../../types.js" */
import { tune } from "../../board/sound.js";

const QUICK = { ring: 2, volume: 0.45 };

/** @type {Record<string, Note[]>} */
export const SOUNDS = {
  shift: [{ pitch: 330, length: 0.02, volume: 0.14 }],
  turn: [{ pitch: 490, glide: 620, length: 0.04, volume: 0.2 }],
  hold: [{ pitch: 520, glide: 350, length: 0.08, volume: 0.25, wave: "sine" }],
  lock: [
    { pitch: 150, glide: 65, length: 0.08, volume: 0.5, wave: "sine" },
    { pitch: 1100, length: 0.03, volume: 0.1, wave: "noise" },
  ],
  clear: tune([523, 784], 0.055, QUICK),
  tetris: tune([523, 659, 784, 1047, 1319], 0.055, QUICK),
  spin: [{ pitch: 294, glide: 1175, length: 0.16, volume: 0.3, wave: "sine" }],
  level: tune([784, 988, 1175, 1568], 0.07, { ...QUICK, delay: 0.25 }),
  win: tune([523, 659, 784, 1047, 784, 1047, 1319], 0.1, QUICK),
  loss: tune([392, 330, 262, 196, 131], 0.11, QUICK),
};

/**
 * The sounds of the move that led to a scene.
 * @param {Scene} scene
 */
export function soundsOf({ effects, outcome }) {
  if (outcome) return [];
  if (effects.held) return ["hold"];
  const rows = effects.cleared.length;
  return [rows === 4 || effects.perfect ? "tetris" : rows ? "clear" : "lock"];
}

/**
 * The sounds of what that move earned.
 * @param {Scene} scene
 */
export function soundsOfReward({ action, effects, outcome }) {
  return outcome ? [outcome] : [...(action.spin ? ["spin"] : []), ...(effects.level_up ? ["level"] : [])];
}
