// The slide of games/twenty48.py. The new tile, and the score, are the server's.

/** @import { Point, Prediction } from "../../types.js" */
import { SIZE } from "./geometry.js";

const LARGEST_TILE = 131072;
const PLACES = Array.from({ length: SIZE }, (_, place) => place);
/** @type {Record<string, (line: number, place: number) => Point>} A line's cells, counted from the wall. */
const CELLS = {
  up: (line, place) => [place, line],
  down: (line, place) => [SIZE - 1 - place, line],
  left: (line, place) => [line, place],
  right: (line, place) => [line, SIZE - 1 - place],
};

/**
 * @param {number[][]} before
 * @param {string} direction
 */
function slide(before, direction) {
  const board = before.map((row) => row.map(() => 0));
  /** @type {{slides: number[][], merges: Point[]}} */
  const effects = { slides: [], merges: [] };
  for (const line of PLACES) {
    let [filled, unmerged] = [0, 0];
    for (const [row, column] of PLACES.map((place) => CELLS[direction](line, place))) {
      const tile = before[row][column];
      if (!tile) continue;
      const merges = tile === unmerged && tile < LARGEST_TILE;
      const target = CELLS[direction](line, merges ? filled - 1 : filled++);
      unmerged = merges ? 0 : tile;
      board[target[0]][target[1]] += tile;
      effects.slides.push([row, column, ...target, tile]);
      if (merges) effects.merges.push(target);
    }
  }
  return { board, effects };
}

/** @type {Prediction<undefined, {board: number[][]}>} */
export const prediction = {
  play(position, action) {
    const { board, effects } = slide(position.board, action);
    return { position: { ...position, board }, effects, awaitsServer: true };
  },

  key: (driver, { board }, key) => [driver, `${slide(board, key).board}` === `${board}` ? null : key],
};
