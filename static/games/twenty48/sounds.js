/** @import { Note, Scene } from "../../types.js" */
import { tune } from "../../board/sound.js";

/** A pentatonic scale in semitones, so that any run of merges sounds well together. */
const SCALE = [0, 2, 4, 7, 9];
const LOWEST_PITCH = 262;
const LARGEST_RANK = 17;

/** @param {number} step */
const pitch = (step) =>
  LOWEST_PITCH * 2 ** (Math.floor(step / SCALE.length) + SCALE[step % SCALE.length] / 12);

/** @type {Record<string, Note[]>} */
export const SOUNDS = {
  slide: [{ pitch: 190, glide: 130, length: 0.06, wave: "sine", volume: 0.3 }],
  goal: tune([5, 7, 8, 10, 8, 10].map(pitch), 0.09, { delay: 0.1, lastRing: 4 }),
  stuck: tune([4, 3, 2, 0].map(pitch), 0.15, { delay: 0.1, lastRing: 4 }),
};
// The larger the tile, the higher and longer it rings.
for (let rank = 2; rank <= LARGEST_RANK; rank++) {
  SOUNDS[`merge${2 ** rank}`] = [
    { pitch: pitch(rank - 2), delay: 0.05, length: 0.06 + rank * 0.015, volume: 0.45 },
  ];
}

/**
 * @param {Scene} scene
 * @returns {number[]} The tiles that the scene's move made.
 */
export function mergedTiles({ effects, position }) {
  /** @type {[number, number][]} */
  const merges = effects?.merges ?? [];
  return merges.map(([row, column]) => position.board[row][column]);
}

/** @param {Scene} scene */
export function soundsOf(scene) {
  if (scene.outcome) return ["stuck"];
  if (scene.effects.reached_goal) return ["goal"];
  const merged = mergedTiles(scene);
  return [merged.length ? `merge${Math.max(...merged)}` : "slide"];
}
