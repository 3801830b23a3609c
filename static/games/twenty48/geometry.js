/** @import { Renderer } from "../../types.js" */

export const SIZE = 4;
/** The gap between tiles, as a share of a cell. */
export const GAP = 0.1;
export const CORNER = 0.09;

/** @type {Renderer["locate"]} */
export function locate([row, column], width, height) {
  const size = Math.min(width, height) / (SIZE + GAP);
  const middle = (SIZE - 1) / 2;
  return { x: width / 2 + (column - middle) * size, y: height / 2 + (row - middle) * size, size };
}
