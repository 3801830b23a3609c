/** @import { Note, Scene } from "../types.js" */
import { other } from "./lines.js";

/**
 * @param {number[]} pitches
 * @param {number} delay
 * @param {number} gap
 * @returns {Note[]}
 */
export const arpeggio = (pitches, delay, gap) =>
  pitches.map((pitch, step) => ({
    pitch,
    delay: delay + step * gap,
    length: gap * (step === pitches.length - 1 ? 3 : 1.5),
    wave: "triangle",
    volume: 0.5,
  }));

/** @type {Record<string, Note[]>} Two quick strokes for a cross, and one round one for a nought. */
export const SOUNDS = {
  X: [
    { pitch: 620, glide: 520, length: 0.06, wave: "triangle", volume: 0.45 },
    { pitch: 700, glide: 580, length: 0.06, delay: 0.11, wave: "triangle", volume: 0.45 },
  ],
  O: [{ pitch: 330, glide: 470, length: 0.18, wave: "sine", volume: 0.55 }],
  won: arpeggio([523, 659, 784, 1047], 0.45, 0.09),
  drawn: arpeggio([392, 392], 0.35, 0.14),
};

/**
 * The sounds of the move that led to a scene.
 * @param {Scene} scene
 */
export function soundsOf({ position, outcome }) {
  const ending = outcome ? [outcome === "draw" ? "drawn" : "won"] : [];
  return [other(position.player), ...ending];
}
