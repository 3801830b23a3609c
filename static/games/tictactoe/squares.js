// The rounded squares that marks lie on.

/** @import { Place, Surface } from "../../types.js" */

const ROUNDING = 0.075;

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Place} place
 */
function traceSquare(context, { x, y, size }) {
  context.beginPath();
  context.roundRect(x - size / 2, y - size / 2, size, size, Math.max(2, size * ROUNDING));
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Place} place
 * @param {string} colour
 * @param {number} opacity
 */
export function fillSquare(context, place, colour, opacity) {
  traceSquare(context, place);
  context.globalAlpha = opacity;
  context.fillStyle = colour;
  context.fill();
  context.globalAlpha = 1;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Place} place
 * @param {string} colour
 * @param {number} opacity
 * @param {{dashed?: boolean}} [style]
 */
export function outlineSquare(context, place, colour, opacity, { dashed = false } = {}) {
  const width = Math.max(1.25, place.size * 0.018);
  traceSquare(context, place);
  context.globalAlpha = opacity;
  context.strokeStyle = colour;
  context.lineWidth = width;
  context.lineCap = "round";
  context.setLineDash(dashed ? [width * 2.5, width * 3] : []);
  context.stroke();
  context.setLineDash([]);
  context.globalAlpha = 1;
}

/**
 * Paints the background and its nine squares.
 * @param {CanvasRenderingContext2D} context
 * @param {Surface} surface
 * @param {Place[]} squares
 */
export function paintBackground(context, { width, height, theme }, squares) {
  context.fillStyle = theme.panel;
  context.fillRect(0, 0, width, height);
  for (const square of squares) fillSquare(context, square, theme.background, theme.dark ? 0.85 : 1);
}
