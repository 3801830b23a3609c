/** @import { Note, Scene } from "../../types.js" */
import { tune } from "../../board/sound.js";
import { other } from "./lines.js";

/** @type {Record<string, Note[]>} Two quick strokes for a cross, and one round one for a nought. */
export const SOUNDS = {
  X: [
    { pitch: 620, glide: 520, length: 0.06, volume: 0.45 },
    { pitch: 700, glide: 580, length: 0.06, delay: 0.11, volume: 0.45 },
  ],
  O: [{ pitch: 330, glide: 470, length: 0.18, wave: "sine", volume: 0.55 }],
  won: tune([523, 659, 784, 1047], 0.09, { delay: 0.45, lastRing: 3 }),
  drawn: tune([392, 392], 0.14, { delay: 0.35, lastRing: 3 }),
};

/** @param {Scene} scene */
export const soundsOfEnding = ({ outcome }) => (outcome ? [outcome === "draw" ? "drawn" : "won"] : []);

/**
 * The sounds of the move that led to a scene.
 * @param {Scene} scene
 */
export const soundsOf = (scene) => [other(scene.position.player), ...soundsOfEnding(scene)];
