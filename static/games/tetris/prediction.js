// A lock or a hold, as in games/tetris/rules.py. Play goes on for as long as the next piece is on show.

/** @import { Point, Prediction } from "../../types.js" */
/** @import { Driver } from "./driver.js" */
/** @import { Pose } from "./pieces.js" */
import { clock, key } from "./driver.js";
import { WIDTH } from "./layout.js";
import { entryPose, fits } from "./motion.js";

/**
 * @typedef {object} Position
 * @property {string} rules
 * @property {"sprint" | "versus"} [mode] A marathon names none.
 * @property {number} height
 * @property {number} goal
 * @property {number} lines
 * @property {string[]} rows
 * @property {string} piece Empty while the server has yet to deal it.
 * @property {string} queue
 * @property {string | null} hold
 * @property {boolean} [hold_used]
 * @property {Pose} [active]
 */

const EMPTY_ROW = ".".repeat(WIDTH);

/**
 * Brings the first of the waiting pieces into play. Returns null if there is no room for it.
 * @param {Position} position
 * @param {string} waiting
 * @param {object} effects
 */
function deal(position, waiting, effects) {
  const next = { ...position, piece: waiting.slice(0, 1), queue: waiting.slice(1) };
  if (!next.piece) return { position: next, effects, awaitsServer: true };
  if (next.rules === "guideline") next.active = entryPose(next);
  return next.active && !fits(next, next.active) ? null : { position: next, effects };
}

/**
 * @param {Position} position
 * @param {Point[]} cells
 */
function lock(position, cells) {
  const { rules, height, goal, piece } = position;
  const above = cells.filter(([, y]) => y >= height).length;
  const stack = position.rows.toReversed();
  for (const [x, y] of cells) {
    while (y >= stack.length) stack.push(EMPTY_ROW);
    stack[y] = stack[y].slice(0, x) + piece + stack[y].slice(x + 1);
  }
  const cleared = stack.flatMap((row, y) => (row.includes(".") ? [] : [y])).reverse();
  const rows = stack.filter((row) => row.includes(".")).reverse();
  while (rows[0] === EMPTY_ROW) rows.shift();
  const lines = position.lines + cleared.length;
  if (above >= (rules === "research" ? 1 : cells.length) || (goal && lines >= goal)) return null;
  const locked = { ...position, rows, lines, hold_used: false };
  return deal(locked, position.queue, { piece, cleared, perfect: rows.length === 0 });
}

/** @type {Prediction<Driver, Position>} */
export const prediction = {
  play(position, action) {
    if (action.cells) return lock(position, action.cells);
    const { piece, hold, queue } = position;
    return deal({ ...position, hold: piece, hold_used: true }, (hold ?? "") + queue, { held: piece });
  },
  key,
  clock,
};
