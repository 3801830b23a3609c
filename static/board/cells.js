// Cells of a board whose points are [row, column].

/** @import { Point } from "../types.js" */

/** @type {(one: Point, other: Point | null | undefined) => boolean} */
export const isSameCell = (one, other) => one[0] === other?.[0] && one[1] === other[1];

/**
 * Returns every cell, in reading order.
 * @param {number} height
 * @param {number} width
 * @returns {Point[]}
 */
export function gridCells(height, width) {
  return Array.from({ length: height * width }, (_, cell) => [Math.floor(cell / width), cell % width]);
}
