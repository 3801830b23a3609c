// What the pieces look like. y grows upwards, as in the rules.

/** @import { Point } from "../../types.js" */

/**
 * The bottom-left corner of a piece's box, and its clockwise quarter turns.
 * @typedef {{x: number, y: number, rotation: number}} Pose
 */

/** @type {Record<string, string[]>} */
const BOXES = {
  I: ["....", "####", "....", "...."],
  J: ["#..", "###", "..."],
  L: ["..#", "###", "..."],
  O: ["##", "##"],
  S: [".##", "##.", "..."],
  T: [".#.", "###", "..."],
  Z: ["##.", ".##", "..."],
};

/**
 * Calls back with each filled cell of rows that run from the top down.
 * @param {string[]} rows
 * @param {(x: number, y: number, mark: string) => void} visit
 */
export function eachCell(rows, visit) {
  rows.forEach((row, index) =>
    [...row].forEach((mark, x) => {
      if (mark !== ".") visit(x, rows.length - 1 - index, mark);
    }),
  );
}

/**
 * A piece's cells. Every part of the pose may be a fraction, as it is in mid-turn.
 * @param {string} piece
 * @param {Pose} pose
 */
export function cellsOf(piece, { x, y, rotation }) {
  const middle = (BOXES[piece].length - 1) / 2;
  const [sin, cos] = [Math.sin((rotation * Math.PI) / 2), Math.cos((rotation * Math.PI) / 2)];
  /** @type {Point[]} */
  const cells = [];
  eachCell(BOXES[piece], (across, up) => {
    const [right, above] = [across - middle, up - middle];
    cells.push([x + middle + right * cos + above * sin, y + middle + above * cos - right * sin]);
  });
  return cells;
}

/**
 * The middle of the rectangle round some cells.
 * @param {Point[]} cells
 * @returns {Point}
 */
export function centreOf(cells) {
  const middle = (/** @type {number[]} */ values) => (Math.min(...values) + Math.max(...values)) / 2;
  return [middle(cells.map(([x]) => x)), middle(cells.map(([, y]) => y))];
}
