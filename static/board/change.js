// How one scene follows another.

/** @import { Change, Scene } from "../types.js" */

/**
 * Every frame of a position repeats its `effects`, so only the first counts as the move.
 * @param {Scene | null} last
 * @param {Scene} next
 * @returns {Change}
 */
export function changeBetween(last, next) {
  if (!last || next.line !== last.line || next.record !== last.record) return "jump";
  if (next.index > last.index) return next.index === last.index + 1 && next.effects ? "move" : "jump";
  const [before, after] = [last.position, next.position];
  if (next.index === last.index && (before === after || JSON.stringify(before) === JSON.stringify(after))) {
    return "same";
  }
  const known = basisOf(last).index;
  return last.index > known && basisOf(next).index >= known ? "correction" : "jump";
}

/** @param {Scene} scene */
export const basisOf = (scene) => scene.basis ?? scene;

/**
 * Whether the next scene brings the server's word on a move that is already on show.
 * @param {Scene} last
 * @param {Scene} next
 */
export function confirms(last, next) {
  const { index, effects } = basisOf(next);
  return basisOf(last).index < index && index <= last.index && Boolean(effects);
}

/**
 * Whether the move that led to a scene is one that the server has yet to make.
 * @param {Scene} scene
 */
export const isPredicted = (scene) => scene.index > basisOf(scene).index;
