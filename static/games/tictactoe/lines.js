// Reading nine cells: those of a small board, or the results that make up a large one.

/** @import { Point } from "../../types.js" */

export const EMPTY = "_";
export const TIED = "C";
export const NINE = [0, 1, 2, 3, 4, 5, 6, 7, 8];
export const PLACES = [
  ...["top left", "top", "top right"],
  ...["left", "centre", "right"],
  ...["bottom left", "bottom", "bottom right"],
];

const LINES = [
  [0, 1, 2],
  [3, 4, 5],
  [6, 7, 8],
  [0, 3, 6],
  [1, 4, 7],
  [2, 5, 8],
  [0, 4, 8],
  [2, 4, 6],
];

/** @param {string} mark */
export const other = (mark) => (mark === "X" ? "O" : "X");

/**
 * @param {number} cell
 * @returns {Point}
 */
export const pointOf = (cell) => [Math.floor(cell / 3), cell % 3];

/**
 * One move can finish two lines at once.
 * @param {string} cells
 */
export const winningLines = (cells) =>
  LINES.filter(([a, b, c]) => "XO".includes(cells[a]) && cells[a] === cells[b] && cells[b] === cells[c]);

/**
 * The mark that has won, TIED if the cells are full, and EMPTY while play can go on.
 * @param {string} cells
 */
export function resultOf(cells) {
  const [line] = winningLines(cells);
  if (line) return cells[line[0]];
  return cells.includes(EMPTY) ? EMPTY : TIED;
}

/**
 * @param {string} cells
 * @param {number} cell
 * @param {string} mark
 */
export const marked = (cells, cell, mark) => cells.slice(0, cell) + mark + cells.slice(cell + 1);
