/** @import { Note, Scene } from "../types.js" */

/**
 * Notes in quick succession.
 * @param {number[]} pitches
 * @param {number} step
 * @param {OscillatorType} [wave]
 * @returns {Note[]}
 */
const run = (pitches, step, wave = "triangle") =>
  pitches.map((pitch, index) => ({ pitch, length: step * 2, delay: index * step, volume: 0.45, wave }));

/** @type {Record<string, Note[]>} */
export const SOUNDS = {
  shift: [{ pitch: 330, length: 0.02, volume: 0.14, wave: "triangle" }],
  turn: [{ pitch: 490, glide: 620, length: 0.04, volume: 0.2, wave: "triangle" }],
  hold: [{ pitch: 520, glide: 350, length: 0.08, volume: 0.25, wave: "sine" }],
  lock: [
    { pitch: 150, glide: 65, length: 0.08, volume: 0.5, wave: "sine" },
    { pitch: 1100, length: 0.03, volume: 0.1, wave: "noise" },
  ],
  clear: run([523, 784], 0.055),
  tetris: run([523, 659, 784, 1047, 1319], 0.055),
  spin: [{ pitch: 294, glide: 1175, length: 0.16, volume: 0.3, wave: "sine" }],
  level: run([784, 988, 1175, 1568], 0.07).map((note) => ({ ...note, delay: 0.25 + (note.delay ?? 0) })),
  win: run([523, 659, 784, 1047, 784, 1047, 1319], 0.1),
  loss: run([392, 330, 262, 196, 131], 0.11),
};

/**
 * The sounds of the move that led to a scene.
 * @param {Scene} scene
 */
export function soundsOf({ action, effects, outcome }) {
  if (outcome) return [outcome];
  if (effects.held) return ["hold"];
  const rows = effects.cleared.length;
  const sounds = [rows === 4 || effects.perfect ? "tetris" : rows ? "clear" : "lock"];
  return [...sounds, ...(action.spin ? ["spin"] : []), ...(effects.level_up ? ["level"] : [])];
}
