/** @import { Note, Scene } from "../../types.js" */
import { tune } from "../../board/sound.js";
import { isCleared } from "./prediction.js";

/** @type {Record<string, Note[]>} */
export const SOUNDS = {
  bite: [{ pitch: 480, glide: 230, length: 0.1, volume: 0.4 }],
  chew: [{ pitch: 230, glide: 480, length: 0.1, volume: 0.4 }],
  capsule: tune([160, 190, 230, 280], 0.08, { glide: 620, wave: "square", volume: 0.2 }),
  ghost: [{ pitch: 180, glide: 1500, length: 0.32, wave: "sawtooth", volume: 0.3 }],
  fruit: tune([784, 1047, 1319], 0.06),
  life: tune([1175, 1568, 1175, 1568, 2093], 0.09, { wave: "sine" }),
  ready: tune([330, 440, 554, 440, 659], 0.12, { wave: "square", volume: 0.18 }),
  cleared: tune([523, 659, 784, 1047, 784, 1047, 1319], 0.11),
  caught: [
    ...[740, 660, 580, 500, 420, 340].map((pitch, index) => ({
      pitch,
      glide: pitch * 0.7,
      length: 0.16,
      delay: 0.45 + index * 0.15,
    })),
    { pitch: 500, length: 0.18, delay: 1.42, wave: "noise" },
  ],
};

/**
 * @param {Scene} scene
 * @returns {string[]}
 */
export function soundsOfEating({ index, effects }) {
  return effects.ate === "pellet" ? [index % 2 ? "bite" : "chew"] : effects.ate ? ["capsule"] : [];
}

/**
 * Returns the sounds of whatever else a move brought.
 * @param {Scene} scene
 */
export function soundsOfMeeting({ position, effects }) {
  const heard = {
    ghost: effects.ghosts.length > 0,
    fruit: effects.fruit,
    life: effects.extra_life,
    caught: position.caught,
    cleared: isCleared(position),
  };
  return Object.entries(heard).flatMap(([name, plays]) => (plays ? [name] : []));
}
