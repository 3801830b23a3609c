// Where a piece fits, and where a key takes it, as in games/tetris/motion.py.

/** @import { Point } from "../../types.js" */
/** @import { Pose } from "./pieces.js" */
import { WIDTH } from "./layout.js";
import { cellsOf } from "./pieces.js";

/** @typedef {{rows: string[], piece: string}} Well The stack from its top down, and the piece in play. */

const FIELD_HEIGHT = 40;
/** @type {Record<string, Point>} */
const SHIFTS = { left: [-1, 0], right: [1, 0], down: [0, -1] };
/** @type {Record<string, number>} */
const TURNS = { cw: 1, ccw: -1 };
// For the clockwise turn out of each rotation. The turn back tries the opposite shifts.
// prettier-ignore
const KICKS = [
  [[0, 0], [-1, 0], [-1, 1], [0, -2], [-1, -2]],
  [[0, 0], [1, 0], [1, -1], [0, 2], [1, 2]],
  [[0, 0], [1, 0], [1, 1], [0, -2], [1, -2]],
  [[0, 0], [-1, 0], [-1, -1], [0, 2], [-1, 2]],
];
// prettier-ignore
const KICKS_OF_I = [
  [[0, 0], [-2, 0], [1, 0], [-2, -1], [1, 2]],
  [[0, 0], [-1, 0], [2, 0], [-1, 2], [2, -1]],
  [[0, 0], [2, 0], [-1, 0], [2, 1], [-1, -2]],
  [[0, 0], [1, 0], [-2, 0], [1, -2], [-2, 1]],
];

/**
 * Returns the cells that a piece covers, sorted.
 * @param {string} piece
 * @param {Pose} pose
 * @returns {Point[]}
 */
export function cellsAt(piece, pose) {
  /** @type {Point[]} Adding zero makes the rounded -0 plain. */
  const cells = cellsOf(piece, pose).map(([x, y]) => [Math.round(x) + 0, Math.round(y) + 0]);
  return cells.sort((one, other) => one[0] - other[0] || one[1] - other[1]);
}

/** @type {(rows: string[], x: number, y: number) => boolean} */
const isFree = (rows, x, y) =>
  x >= 0 && x < WIDTH && y >= 0 && y < FIELD_HEIGHT && (rows[rows.length - 1 - y]?.[x] ?? ".") === ".";

/** @type {(well: Well, pose: Pose) => boolean} */
export const fits = ({ rows, piece }, pose) => cellsAt(piece, pose).every(([x, y]) => isFree(rows, x, y));

/**
 * Returns the rows between a pose that fits and its landing.
 * @param {Well} well
 * @param {Pose} pose
 */
export function fall({ rows, piece }, pose) {
  const cells = cellsAt(piece, pose);
  let distance = 0;
  while (cells.every(([x, y]) => isFree(rows, x, y - distance - 1))) distance += 1;
  return distance;
}

/**
 * Returns the pose after a shift, a turn or a row down, if there is room.
 * @param {Well} well
 * @param {Pose} pose
 * @param {string} key
 * @returns {Pose | undefined}
 */
export function press(well, { x, y, rotation }, key) {
  if (key === "half") return turnTwice(well, { x, y, rotation });
  const turn = TURNS[key] ?? 0;
  const turned = (rotation + turn + 4) % 4;
  const kicks =
    well.piece === "O" ? [] : (well.piece === "I" ? KICKS_OF_I : KICKS)[turn > 0 ? rotation : turned];
  const shifts = turn ? kicks.map(([right, up]) => [right * turn, up * turn]) : [SHIFTS[key]];
  return shifts
    .map(([right, up]) => ({ x: x + right, y: y + up, rotation: turned }))
    .find((to) => fits(well, to));
}

/**
 * Makes two quarter turns, in the direction that moves the piece less.
 * @param {Well} well
 * @param {Pose} pose
 */
function turnTwice(well, pose) {
  const distance = (/** @type {Pose} */ { x, y }) => Math.abs(x - pose.x) + Math.abs(y - pose.y);
  const ends = Object.keys(TURNS).flatMap((key) => {
    const halfway = press(well, pose, key);
    return (halfway && press(well, halfway, key)) ?? [];
  });
  return ends.sort((one, other) => distance(one) - distance(other)).at(0);
}

/**
 * Returns the pose in which a new piece is first seen.
 * @param {Well & {rules: string, height: number}} position
 * @returns {Pose}
 */
export function entryPose(position) {
  const { rules, piece, height } = position;
  const atFloor = { x: piece === "O" ? 4 : 3, y: 0, rotation: 0 };
  if (rules === "research") return { ...atFloor, y: height };
  const spawn = { ...atFloor, y: height - Math.min(...cellsAt(piece, atFloor).map(([, y]) => y)) };
  return (fits(position, spawn) && press(position, spawn, "down")) || spawn;
}
