// Sets up marks: each tap turns a cell to X, to O, and back to empty.

/** @import { Point } from "../../types.js" */
/** @import { Field } from "../../net/protocol.js" */
/** @import { Editor } from "../../pages/analysis/types.js" */
import { EMPTY, marked, NINE, pointOf } from "./lines.js";

/** @type {Record<string, string>} */
const NEXT_MARK = { [EMPTY]: "X", X: "O", O: EMPTY };

/** @type {Field} */
export const PLAYER = {
  name: "player",
  label: "To move",
  type: "str",
  default: "X",
  choices: ["X", "O"],
  help: "",
};

/**
 * Returns what the editors of both boards share.
 * @param {Point[]} points Where each of a position's `cells` lies.
 * @returns {Pick<Editor, "guide" | "cells" | "stroke" | "cleared">}
 */
export function markEditor(points) {
  const inReadingOrder = points.toSorted((one, other) => one[0] - other[0] || one[1] - other[1]);
  return {
    guide: "Tap a cell for an X, again for an O, and again to empty it. Drag to mark several alike.",
    cells: () => inReadingOrder,
    cleared: (position) => withCells(position, EMPTY.repeat(points.length)),

    stroke({ position }, path) {
      const indexes = path.map((cell) => points.findIndex((point) => `${point}` === `${cell}`));
      const mark = NEXT_MARK[position.cells[indexes[0]]];
      const cells = indexes.reduce((text, index) => marked(text, index, mark), position.cells);
      return { position: withCells(position, cells) };
    },
  };
}

/**
 * The side with fewer marks is to move, until the person says otherwise.
 * @param {object} position
 * @param {string} cells
 */
function withCells(position, cells) {
  const [crosses, noughts] = [..."XO"].map((mark) => cells.split(mark).length - 1);
  return { ...position, cells, player: crosses > noughts ? "O" : "X", moves: crosses + noughts };
}

/** @type {Editor} */
export default {
  ...markEditor(NINE.map(pointOf)),
  forms: "three rows of X, O and dots. A line “player: O” says whose turn it is",
  example: "X . O\n. X .\n. . .",
  form: {
    fields: [PLAYER],
    read: ({ player }) => ({ player }),
    write: (position, values) => ({ ...position, ...values }),
  },
};
