// Tetris in words: for the thinking panel, the call-outs and screen readers.

/** @import { Point, Scene } from "../../types.js" */
import { WIDTH } from "./layout.js";

const CLEARS = ["", "single", "double", "triple", "tetris"];
/** @type {Record<string, string>} */
const SPINS = { mini: "mini T-spin", full: "T-spin" };

/**
 * Such as "T-spin double"; empty for a lock that neither spins nor clears.
 * @param {string | null | undefined} spin
 * @param {number} rows
 */
export const nameClear = (spin, rows) => `${SPINS[spin ?? ""] ?? ""} ${CLEARS[rows]}`.trim();

/**
 * A placement's columns, with its spin or the way that it points, and its row if it lies under the stack.
 * @param {any} action
 * @param {any} [position]
 */
export function nameAction(action, position) {
  if (!action?.cells) return "hold";
  /** @type {Point[]} */
  const cells = action.cells;
  const [xs, ys] = [cells.map(([x]) => x + 1), cells.map(([, y]) => y + 1)];
  const [left, right, bottom, top] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  const columns = left === right ? `col ${left}` : `col ${left}–${right}`;
  /** @type {string[]} */
  const rows = position?.rows ?? [];
  const isTucked = cells.some(([x, y]) => rows.slice(0, -y - 1).some((row) => row[x] !== "."));
  const parts = [
    columns,
    facing(xs, ys, right - left > top - bottom),
    isTucked && `row ${bottom}`,
    SPINS[action.spin],
  ];
  return parts.filter(Boolean).join(" ");
}

/**
 * Which way the odd cell of a J, L or T points. The columns say enough about the other pieces.
 * @param {number[]} xs
 * @param {number[]} ys
 * @param {boolean} isFlat
 */
function facing(xs, ys, isFlat) {
  const across = isFlat ? ys : xs;
  const onLowSide = across.filter((value) => value === Math.min(...across)).length;
  if (onLowSide % 2 === 0) return "";
  return (isFlat ? ["↓", "↑"] : ["←", "→"])[Number(onLowSide === 3)];
}

/** @param {Scene} scene */
export function announce({ action, effects, position }) {
  if (!effects) return "";
  const did = effects.held ? `Held the ${effects.held}` : nameClear(action.spin, effects.cleared.length);
  return `${did ? `${did}. ` : ""}${position.piece} in play.`;
}

/**
 * The stack from its top down, a row a line.
 * @param {any} position
 */
export const readBoard = ({ rows }) =>
  (rows.length ? rows : [".".repeat(WIDTH)]).map((/** @type {string} */ row) =>
    [...row].map((mark) => (mark === "." ? "empty" : "block")),
  );
