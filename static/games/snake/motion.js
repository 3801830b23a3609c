// Where the snake is between moves. The picture runs up to one move behind the game, and catches up evenly.

/** @import { Point, Scene } from "../../types.js" */
import { lerp, progress } from "../../board/easing.js";

/** Frames that come in a bunch add up to this many cells of lag, and are then played out smoothly. */
const MAX_LAG = 2;
const SLOWEST_MOVE_MS = 260;

/**
 * A line through cells, head first. The snake covers it from `head` to `tail`, which are fractional indices.
 * @typedef {{cells: Point[], head: number, tail: number}} Spine
 */

export function createMotion() {
  /** @type {Point[]} The body, and then the cells that the tail has only just left. */
  let cells = [];
  let length = 0;
  let headLag = 0;
  let tailLag = 0;
  let began = 0;
  let duration = 0;

  /** @param {number} now */
  const remaining = (now) => 1 - progress(now, began, duration);

  return {
    remaining,

    /** @param {Point[]} body */
    jump(body) {
      cells = body;
      length = body.length;
      headLag = tailLag = duration = 0;
    },

    /**
     * Takes the body that the server has made of a predicted one. A head that was right glides on.
     * @param {Point[]} body
     */
    correct(body) {
      if (`${body[0]}` !== `${cells[0]}`) return this.jump(body);
      if (body.length > length) tailLag = 0;
      cells = body.concat(cells.slice(body.length));
      length = body.length;
    },

    /**
     * Takes the scene that follows the last by one move.
     * @param {Scene} scene
     * @param {number} now
     */
    slide({ position: { body }, pace }, now) {
      const grew = body.length > length;
      const left = remaining(now);
      headLag = Math.min(headLag * left + 1, MAX_LAG);
      tailLag = Math.min(tailLag * left + (grew ? 0 : 1), MAX_LAG);
      const firstLeft = grew ? length : length - 1;
      cells = body.concat(cells.slice(firstLeft, firstLeft + MAX_LAG));
      length = body.length;
      began = now;
      duration = Math.min(pace, SLOWEST_MOVE_MS);
    },

    /**
     * @param {number} now
     * @param {boolean} still Whether to show the game as it is, with no lag.
     * @returns {Spine}
     */
    spine(now, still) {
      const left = still ? 0 : remaining(now);
      const tail = Math.min(length - 1 + tailLag * left, cells.length - 1);
      return { cells, head: Math.min(headLag * left, tail), tail };
    },
  };
}

/**
 * @param {Point[]} cells
 * @param {number} index May be fractional.
 * @returns {Point}
 */
export function pointAt(cells, index) {
  const from = cells[Math.floor(index)];
  const to = cells[Math.ceil(index)];
  return [lerp(from[0], to[0], index % 1), lerp(from[1], to[1], index % 1)];
}

/**
 * The angle at which the head points. It swings round a corner over half a cell.
 * @param {Spine} spine
 */
export function headAngle({ cells, head }) {
  const [row, column] = pointAt(cells, head);
  const [behindRow, behindColumn] = pointAt(cells, Math.min(head + 0.5, cells.length - 1));
  return Math.atan2(row - behindRow, column - behindColumn);
}
