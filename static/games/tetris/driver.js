// Gravity, lock delay and auto-shift, as in games/tetris/driver.py and falling.py. Spins are the server's.

/** @import { Prediction } from "../../types.js" */
/** @import { Pose } from "./pieces.js" */
/** @import { Position } from "./prediction.js" */
import { cellsAt, entryPose, fall, press } from "./motion.js";

/**
 * @typedef {object} Falling
 * @property {[number, number, number]} pose
 * @property {number} lowest
 * @property {boolean} rests
 * @property {boolean} has_landed
 * @property {number} resets
 * @property {number} lock_in
 * @property {number} sunk
 */

/**
 * @typedef {object} Driver
 * @property {number} shift_delay
 * @property {number} shift_repeat
 * @property {number} soft_drop
 * @property {boolean} instant_soft_drop
 * @property {Falling | null} falling
 * @property {[side: string, wait: number][]} shifts
 * @property {boolean} soft
 * @property {number} guard
 */

const SIDES = ["left", "right"];
const LOCK_DELAY_MS = 500;
const MAX_LOCK_RESETS = 15;
const DROP_GUARD_MS = 100;
const WHOLE_ROW = 1 - 1e-9;
const FASTEST_LEVEL = 19;
const MAX_ROWS_PER_SECOND = 20 * 60;

/** @param {Position} position */
function rowsPerSecond({ mode, lines }) {
  const steps = mode ? 0 : Math.min(Math.floor(lines / 10), FASTEST_LEVEL - 1);
  return Math.min((0.8 - 0.007 * steps) ** -steps, MAX_ROWS_PER_SECOND);
}

/** @type {(driver: Driver, position: Position) => number} */
const rowsPerTick = (driver, position) =>
  (rowsPerSecond(position) * (driver.soft ? driver.soft_drop : 1)) / 1000;

/** @type {(driver: Driver, position: Position) => boolean} */
const isInstant = (driver, position) =>
  position.rules === "guideline" &&
  ((driver.soft && driver.instant_soft_drop) || rowsPerSecond(position) === MAX_ROWS_PER_SECOND);

/** @type {(position: Position, pose: Pose) => boolean} */
const restsAt = (position, pose) => position.rules === "guideline" && fall(position, pose) === 0;

/** @param {Falling} piece */
const poseOf = ({ pose: [x, y, rotation] }) => ({ x, y, rotation });

/** @param {Falling} piece */
const locks = (piece) => piece.rests && (piece.resets >= MAX_LOCK_RESETS || piece.lock_in <= 0);

/** @type {(driver: Driver, position: Position) => Falling} */
function pieceOf({ falling }, position) {
  if (falling) return falling;
  const at = position.active ?? entryPose(position);
  const rests = restsAt(position, at);
  const timers = { resets: 0, lock_in: LOCK_DELAY_MS, sunk: 0 };
  return { pose: [at.x, at.y, at.rotation], lowest: at.y, rests, has_landed: rests, ...timers };
}

/** @type {(piece: Falling, position: Position, key: string) => Falling | null} */
function pressed(piece, position, key) {
  const to = press(position, poseOf(piece), key);
  if (!to) return null;
  /** @type {Falling} */
  let next = { ...piece, pose: [to.x, to.y, to.rotation], rests: restsAt(position, to) };
  if (key !== "down" && piece.has_landed)
    next = { ...next, resets: piece.resets + 1, lock_in: LOCK_DELAY_MS };
  if (to.y < piece.lowest)
    next = { ...next, lowest: to.y, has_landed: false, resets: 0, lock_in: LOCK_DELAY_MS };
  return next.rests ? { ...next, has_landed: true, sunk: 0 } : next;
}

/** @type {(driver: Driver, piece: Falling, position: Position) => Falling} Lowers it by the rows that it is owed. */
function fallen(driver, piece, position) {
  const isOwed = !piece.rests && (piece.sunk >= WHOLE_ROW || isInstant(driver, position));
  const lower = isOwed && pressed({ ...piece, sunk: Math.max(piece.sunk - 1, 0) }, position, "down");
  return lower ? fallen(driver, lower, position) : piece;
}

/** @type {(driver: Driver, piece: Falling, position: Position) => Falling | null} */
function autoShifted({ shifts }, piece, position) {
  const newest = shifts.at(-1);
  return newest?.[1] === 0 ? pressed(piece, position, newest[0]) : null;
}

/** @type {(piece: Falling, position: Position) => object} The action of a hard drop. */
function placement(piece, position) {
  const pose = poseOf(piece);
  const rows = fall(position, pose);
  return { cells: cellsAt(position.piece, { ...pose, y: pose.y - rows }), hard_rows: rows };
}

/**
 * Does what has come due: gravity, then auto-shift with gravity after each cell, then the lock.
 * @type {(driver: Driver, piece: Falling, position: Position) => [Driver, any]}
 */
function settle(driver, moved, position) {
  const piece = fallen(driver, moved, position);
  if (locks(piece)) return [{ ...driver, falling: null, guard: DROP_GUARD_MS }, placement(piece, position)];
  const shifted = autoShifted(driver, piece, position);
  if (!shifted) return [{ ...driver, falling: piece }, null];
  const [side] = driver.shifts[driver.shifts.length - 1];
  return settle(
    { ...driver, shifts: driver.shifts.with(-1, [side, driver.shift_repeat]) },
    shifted,
    position,
  );
}

/** @type {NonNullable<Prediction<Driver, Position>["key"]>} */
export function key(before, position, key, down) {
  const driver = { ...before, soft: key === "down" ? down : before.soft };
  if (SIDES.includes(key)) {
    driver.shifts = before.shifts.filter(([side]) => side !== key);
    if (down) driver.shifts.push([key, driver.shift_delay]);
  }
  const piece = fallen(driver, pieceOf(driver, position), position);
  if (down && key === "hold") {
    return position.rules === "guideline" && !position.hold_used
      ? [{ ...driver, falling: null }, key]
      : [driver, null];
  }
  if (down && (key === "drop" || (key === "down" && position.rules === "research"))) {
    return driver.guard ? [driver, null] : [{ ...driver, falling: null }, placement(piece, position)];
  }
  return settle(driver, (down && pressed(piece, position, key)) || piece, position);
}

/** @type {Prediction<Driver, Position>["clock"]} */
export const clock = {
  holdable: [...SIDES, "down"],

  dueIn(driver, position) {
    const piece = pieceOf(driver, position);
    const waits = [driver.guard, ...driver.shifts.map(([, wait]) => wait)].filter(Boolean);
    if (autoShifted(driver, piece, position)) waits.push(0);
    if (piece.rests) waits.push(piece.lock_in);
    else if (isInstant(driver, position)) waits.push(0);
    else if (position.rules === "guideline") {
      waits.push(Math.ceil((WHOLE_ROW - piece.sunk) / rowsPerTick(driver, position)));
    }
    return waits.length > 0 ? Math.min(...waits) : null;
  },

  tick(driver, position, ticks) {
    const piece = { ...pieceOf(driver, position) };
    if (piece.rests) piece.lock_in -= ticks;
    else if (position.rules === "guideline") piece.sunk += ticks * rowsPerTick(driver, position);
    /** @type {Driver["shifts"]} */
    const shifts = driver.shifts.map(([side, wait]) => [side, Math.max(0, wait - ticks)]);
    return settle({ ...driver, shifts, guard: Math.max(0, driver.guard - ticks) }, piece, position);
  },

  view(driver, position) {
    const pose = poseOf(pieceOf(driver, position));
    return { pose, fall: fall(position, pose) };
  },
};
