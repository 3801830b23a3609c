// The nine boards of a position, and where a move would send the opponent.

/** @import { Point } from "../../types.js" */
import { EMPTY, marked, NINE, pointOf, resultOf } from "../tictactoe/lines.js";

/** @typedef {{cells: string, board: number | null, player: string, rules: string}} Position */

/** @param {number} action */
export const boardOf = (action) => Math.floor(action / 9);

/**
 * @param {number} action
 * @returns {Point}
 */
export function gridPointOf(action) {
  const [[boardRow, boardColumn], [row, column]] = [pointOf(boardOf(action)), pointOf(action % 9)];
  return [3 * boardRow + row, 3 * boardColumn + column];
}

/**
 * The large board: each small one's result.
 * @param {string} cells
 */
export const resultsOf = (cells) =>
  NINE.map((board) => resultOf(cells.slice(9 * board, 9 * board + 9))).join("");

/**
 * The boards that may be played in by whoever is sent to `board`. There are none once the game is over.
 * @param {string} results
 * @param {number | null} board
 */
export function playableBoards(results, board) {
  if (resultOf(results) !== EMPTY) return [];
  const open = NINE.filter((each) => results[each] === EMPTY);
  return board !== null && open.includes(board) ? [board] : open;
}

/**
 * What a legal move would make of its own board, and the boards that it would leave to the opponent.
 * @param {Position} position
 * @param {number} action
 */
export function preview({ cells, player, rules }, action) {
  const results = resultsOf(marked(cells, action, player));
  const board = boardOf(action);
  return { result: results[board], next: playableBoards(results, rules === "stay" ? board : action % 9) };
}
