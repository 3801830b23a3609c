// The arithmetic of motion. Each timing curve takes and gives a fraction from 0 to 1.

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

/**
 * How far along something is that began at `start` and lasts `duration`.
 * @param {number} now
 * @param {number} start
 * @param {number} duration
 */
export const progress = (now, start, duration) => (duration > 0 ? clamp((now - start) / duration, 0, 1) : 1);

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
