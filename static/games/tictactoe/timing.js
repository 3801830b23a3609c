// When each mark was made, so that it can draw itself even while the next one arrives.

/** @import { Change, Scene, Surface } from "../../types.js" */
import { easeInOut, progress } from "../../board/easing.js";

export const MARK_MS = 240;

export function createTiming() {
  /** @type {Map<number, number>} */
  const made = new Map();
  let busy = false;

  return {
    /**
     * @param {Scene} scene
     * @param {Change} change
     * @param {number} now
     * @returns {boolean} Whether the scene brings a move that is to be seen and heard.
     */
    follow(scene, change, now) {
      const isNew = change === "move" && scene.pace > 0;
      if (isNew) made.set(scene.action, now);
      else if (change === "jump" || change === "move") made.clear();
      return isNew;
    },

    /**
     * How far along, from 0 to 1, is something that a move set off.
     * @param {Surface} surface
     * @param {number} action
     * @param {number} [delay]
     * @param {number} [duration]
     */
    since({ now, reducedMotion }, action, delay = 0, duration = MARK_MS) {
      const start = made.get(action);
      const fraction = start === undefined || reducedMotion ? 1 : progress(now, start + delay, duration);
      busy ||= fraction < 1;
      return easeInOut(fraction);
    },

    /** Whether anything asked about since the last call was still under way. */
    takeBusy() {
      const was = busy;
      busy = false;
      return was;
    },
  };
}
