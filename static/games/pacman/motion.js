// Turns one cell a round into steady movement, round corners and through tunnels.

/** @import { Point } from "../../types.js" */
import { OFFSETS } from "../../board/directions.js";
import { lerp, progress } from "../../board/easing.js";

/** A glide lasts a little longer than its round, so that a late frame shows as no stall. */
const SLACK = 1.1;
const CELL_CENTRE = 50;
const EPSILON = 1e-6;

/** One character's place on screen. Its coordinates run on past a tunnel, and are wrapped for drawing. */
export class Glide {
  /** @type {Point[]} */
  #points;
  #start = 0;
  #duration = 0;
  #covered = 0;

  /** @param {Point} at */
  constructor(at) {
    this.#points = [at];
  }

  /**
   * Carries on from wherever it is now.
   * @param {Point} to
   * @param {Point[]} corners Cells that it may have to go round to get there.
   * @param {Point} span The maze's height and width.
   * @param {number} now
   * @param {number} duration
   */
  moveTo(to, corners, span, now, duration) {
    const { at, ahead, covered } = this.sample(now);
    const last = this.#points[this.#points.length - 1];
    const end = nearestCopy(to, last, span);
    const corner = corners
      .map((cell) => nearestCopy(cell, last, span))
      .find((cell) => inLine(last, cell) && inLine(cell, end));
    this.#points = [at, ...ahead, ...(corner && !inLine(last, end) ? [corner] : []), end];
    [this.#start, this.#duration, this.#covered] = [now, duration * SLACK, covered];
  }

  /**
   * @param {number} now
   * @returns {{at: Point, ahead: Point[], covered: number}} `covered` counts all the cells travelled.
   */
  sample(now) {
    const points = this.#points;
    const legs = points.slice(1).map((point, index) => distance(points[index], point));
    let left = legs.reduce((sum, leg) => sum + leg, 0) * progress(now, this.#start, this.#duration);
    const covered = this.#covered + left;
    for (const [index, leg] of legs.entries()) {
      if (left < leg - EPSILON) {
        const [from, to] = [points[index], points[index + 1]];
        /** @type {Point} */
        const at = [lerp(from[0], to[0], left / leg), lerp(from[1], to[1], left / leg)];
        return { at, ahead: points.slice(index + 1), covered };
      }
      left -= leg;
    }
    return { at: points[points.length - 1], ahead: [], covered };
  }
}

/**
 * An arcade ghost that is slower than a cell a round is drawn as far through its cell as its progress says.
 * @param {any} ghost
 * @param {string | null | undefined} next The way that it will leave, if that is known.
 * @returns {Point}
 */
export function placeOf({ at, heading, progress: through = CELL_CENTRE }, next) {
  const shift = (through - CELL_CENTRE) / 100;
  const [down, across] = OFFSETS[shift > 0 ? next : heading] ?? [0, 0];
  return [at[0] + down * shift, at[1] + across * shift];
}

/**
 * Where to draw a point: twice while it is half through a tunnel.
 * @param {Point} point
 * @param {Point} span
 * @returns {Point[]}
 */
export function copiesOf(point, span) {
  const [rows, columns] = span.map((size, axis) => {
    const inside = ((point[axis] % size) + size) % size;
    return inside > size - 1 ? [inside, inside - size] : [inside];
  });
  return rows.flatMap((row) => columns.map((column) => /** @type {Point} */ ([row, column])));
}

/**
 * @param {Point} point
 * @param {Point} near
 * @param {Point} span
 * @returns {Point}
 */
function nearestCopy([row, column], near, [height, width]) {
  return [
    row + height * Math.round((near[0] - row) / height),
    column + width * Math.round((near[1] - column) / width),
  ];
}

/**
 * @param {Point} one
 * @param {Point} other
 */
const distance = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);

/**
 * @param {Point} one
 * @param {Point} other
 */
const inLine = (one, other) => Math.min(Math.abs(one[0] - other[0]), Math.abs(one[1] - other[1])) < EPSILON;
