// Sets up a snake, drawn from its head to its tail, and its apple.

/** @import { Point } from "../../types.js" */
import { gridCells, isSameCell } from "../../board/cells.js";

/** @typedef {{width: number, height: number, body: Point[], apple: Point | null, crash?: null}} Position */

/** @type {(one: Point, other: Point) => number} */
const distance = (one, other) => Math.abs(one[0] - other[0]) + Math.abs(one[1] - other[1]);

/**
 * Returns the body with its tail led to a cell. Going back over the last cell takes it off again.
 * @param {Point[]} body
 * @param {Point} cell
 * @returns {Point[]}
 */
function grown(body, cell) {
  if (isSameCell(cell, body.at(-2))) return body.slice(0, -1);
  const isFree = (/** @type {Point} */ each) => !body.some((part) => isSameCell(part, each));
  const tail = body[body.length - 1];
  // A finger cuts corners, which a snake cannot.
  /** @type {Point[]} */
  const corners = [
    [tail[0], cell[1]],
    [cell[0], tail[1]],
  ];
  const corner = corners.find(
    (each) => distance(tail, each) === 1 && distance(each, cell) === 1 && isFree(each),
  );
  if (!isFree(cell)) return body;
  return distance(tail, cell) === 1 ? [...body, cell] : corner ? [...body, corner, cell] : body;
}

/**
 * The apple makes way if the body covers it.
 * @param {Position} position
 * @param {Point[]} body
 * @param {Point | null} apple
 * @returns {Position}
 */
function arranged(position, body, apple) {
  const taken = new Set(body.map(String));
  const places = [apple, position.apple, ...gridCells(position.height, position.width)];
  return {
    ...position,
    body,
    crash: null,
    apple: places.find((cell) => cell && !taken.has(`${cell}`)) ?? null,
  };
}

/** @type {import("../../pages/analysis/types.js").Editor<Position>} */
export default {
  guide: "Draw the snake from its head. Go on from the tail to lengthen it, or tap the body to cut it.",
  forms: "rows with H for the head, o for the body, * for the apple and dots",
  example: ". . . . . .\n. o o H . *\n. o . . . .\n. . . . . .",
  cells: ({ height, width }) => gridCells(height, width),
  tools: () => [{ id: "Snake" }, { id: "Apple" }],
  cleared: (position) => arranged(position, position.body.slice(0, 1), null),

  stroke({ position, tool }, path) {
    const [{ body, apple }, [first]] = [position, path];
    if (tool === "Apple" || isSameCell(first, apple)) {
      return { position: arranged(position, body, path[path.length - 1]) };
    }
    const cut = body.findIndex((part) => isSameCell(part, first));
    const goesOn = distance(first, body[body.length - 1]) === 1;
    const start = cut >= 0 ? body.slice(0, cut + 1) : goesOn ? [...body, first] : [first];
    return { position: arranged(position, path.slice(1).reduce(grown, start), apple) };
  },
};
