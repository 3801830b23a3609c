// Sets up a well and its pieces, and steers a piece that no gravity pulls.

/** @import { Point, Scene } from "../../types.js" */
/** @import { Position } from "./prediction.js" */
import { gridCells } from "../../board/cells.js";
import { colourOf, GREY } from "./blocks.js";
import { WIDTH } from "./layout.js";
import { cellsAt, entryPose, fall, press } from "./motion.js";

const PIECES = [..."IJLOSTZ"];
const MAX_PREVIEWS = 6;
const EMPTY_ROW = ".".repeat(WIDTH);
const DELETE = "Backspace";

/**
 * Forgets what followed from the position before: where the piece was, and what was left in the bag.
 * @param {Position} position
 * @param {Partial<Position>} changes
 */
function edited(position, changes) {
  const next = { ...position, ...changes, bag: "", hold_used: false, locked_out: false };
  return {
    ...next,
    previews: next.queue.length,
    active: next.rules === "guideline" ? entryPose(next) : undefined,
  };
}

/**
 * @param {string[]} rows
 * @param {Point[]} path Its first cell says whether it fills or empties.
 */
function painted(rows, path) {
  const stack = rows.toReversed();
  const mark = (stack[path[0][1]] ?? EMPTY_ROW)[path[0][0]] === "." ? GREY : ".";
  for (const [x, y] of path) {
    while (y >= stack.length) stack.push(EMPTY_ROW);
    stack[y] = stack[y].slice(0, x) + mark + stack[y].slice(x + 1);
  }
  while (stack.at(-1) === EMPTY_ROW) stack.pop();
  return stack.reverse();
}

/**
 * Soft drop goes all the way down without locking, so that a piece can be tucked or spun.
 * @param {Scene} scene
 * @param {string} key
 */
function steer({ position, view, actions = [] }, key) {
  if (!view?.pose || key === "hold") return {};
  const landed = { ...view.pose, y: view.pose.y - fall(position, view.pose) };
  if (key === "drop" || (key === "down" && position.rules === "research")) {
    const cells = `${cellsAt(position.piece, landed)}`;
    const ways = actions.filter((action) => `${action.cells}` === cells);
    const isSpin = Boolean(view.hasTurned) && landed.y === view.pose.y;
    return { action: ways.find(({ spin }) => Boolean(spin) === isSpin) ?? ways[0] };
  }
  const pose = key === "down" ? landed : press(position, view.pose, key);
  return pose
    ? { view: { pose, fall: fall(position, pose) || undefined, hasTurned: key.endsWith("cw") } }
    : {};
}

/** @type {import("../../pages/analysis/types.js").Editor<Position>} */
export default {
  guide:
    "Tap or drag in the well to fill cells, or to empty them. Then tap the piece, and those that follow.",
  forms: "a fumen, or rows of blocks with lines such as “piece: T”, “queue: IOS” and “hold: L”",
  example: "#.........\n###..#####\n####.#####\npiece: T\nqueue: IOSZL",
  cells: ({ height }) => gridCells(height, WIDTH).map(([row, x]) => [x, height - 1 - row]),
  tools: ({ rules }) => ["Piece", "Next", ...(rules === "guideline" ? ["Hold"] : [])].map((id) => ({ id })),
  pad: [
    ...PIECES.map((id) => ({ id, face: colourOf(id, false), ink: "#0d1020" })),
    { id: DELETE, label: "Delete" },
  ],
  cleared: (position) => edited(position, { rows: [], queue: "", hold: null }),
  stroke: ({ position }, path) => ({ position: edited(position, { rows: painted(position.rows, path) }) }),
  steer,

  press({ position, tool }, id) {
    const piece = id === DELETE ? null : id;
    if (tool === "Hold") return { position: edited(position, { hold: piece }) };
    if (tool === "Piece" && piece) return { position: edited(position, { piece, queue: "" }), tool: "Next" };
    const queue = piece ? (position.queue + piece).slice(0, MAX_PREVIEWS) : position.queue.slice(0, -1);
    return { position: edited(position, { queue }) };
  },
};
