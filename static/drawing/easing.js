// Timing curves. Each takes and gives a fraction from 0 to 1.

/**
 * How far along something is that began at `start` and lasts `duration`.
 * @param {number} now
 * @param {number} start
 * @param {number} duration
 */
export const progress = (now, start, duration) =>
  duration > 0 ? Math.min(1, Math.max(0, (now - start) / duration)) : 1;

/**
 * @param {number} from
 * @param {number} to
 * @param {number} fraction
 */
export const lerp = (from, to, fraction) => from + (to - from) * fraction;

/** @param {number} t */
export const easeOut = (t) => 1 - (1 - t) ** 3;

/** @param {number} t */
export const easeInOut = (t) => t * t * (3 - 2 * t);

/**
 * Goes a little too far, and settles.
 * @param {number} t
 */
export const overshoot = (t) => 1 + 2.7 * (t - 1) ** 3 + 1.7 * (t - 1) ** 2;
