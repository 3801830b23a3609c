// Sets up a board as on a calculator: each key writes a tile and moves on, so a board takes sixteen taps.

/** @import { Point } from "../../types.js" */
import { gridCells } from "../../board/cells.js";
import { SIZE } from "./geometry.js";
import { tileColours } from "./palette.js";

const LARGEST_RANK = 17;
const CELLS = gridCells(SIZE, SIZE);
const TILES = Array.from({ length: LARGEST_RANK }, (_, rank) => 2 ** (rank + 1));

/**
 * @param {number[][]} board
 * @param {Point} cell
 * @param {number} tile
 */
const withTile = (board, [row, column], tile) => board.with(row, board[row].with(column, tile));

/** @type {import("../../pages/analysis/types.js").Editor<{board: number[][]}>} */
export default {
  guide: "Tap or type each tile in turn, row by row. Tap a cell to go to it, or drag a tile to move it.",
  forms: "four rows of numbers with any separator, and 0 or a dot for an empty cell",
  example: "2 4 8 16\n0 2 32 64\n0 0 4 128\n0 0 2 256",
  cells: () => CELLS,
  showsCursor: true,
  pad: [
    { id: "0", label: "Empty" },
    ...TILES.map((tile) => ({ id: `${tile}`, ...tileColours(tile, { dark: true, colourBlind: false }) })),
  ],

  press({ position, cursor }, id) {
    const next = CELLS[(cursor[0] * SIZE + cursor[1] + 1) % CELLS.length];
    return { position: { ...position, board: withTile(position.board, cursor, Number(id)) }, cursor: next };
  },

  stroke({ position }, path) {
    if (path.length === 1) return {};
    const [from, to, { board }] = [path[0], path[path.length - 1], position];
    const swapped = withTile(withTile(board, from, board[to[0]][to[1]]), to, board[from[0]][from[1]]);
    return { position: { ...position, board: swapped } };
  },

  cleared: ({ board }) => ({ board: board.map((row) => row.map(() => 0)) }),
};
