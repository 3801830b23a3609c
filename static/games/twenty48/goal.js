/** @import { Surface } from "../../types.js" */
import { overshoot, progress } from "../../board/easing.js";
import { locate } from "./geometry.js";

const SHOWN_MS = 2600;
const ENTRANCE_MS = 320;
const EXIT_MS = 400;
const GOLD = "#ffd23f";

/**
 * Announces the 2048 tile, in the gap between two rows, so that play can go on under it.
 * @param {Surface} surface
 * @param {number} since
 * @returns {boolean} Whether it still shows.
 */
export function drawGoal({ context, width, height, now, theme, reducedMotion }, since) {
  if (now >= since + SHOWN_MS) return false;
  const { x, y, size } = locate([1.5, 1.5], width, height);
  const entrance = progress(now, since, ENTRANCE_MS);
  const scale = reducedMotion ? 1 : overshoot(entrance);
  context.save();
  context.globalAlpha = Math.min(entrance, 1 - progress(now, since + SHOWN_MS - EXIT_MS, EXIT_MS));
  context.translate(x, y);
  context.scale(scale, scale);

  context.beginPath();
  context.roundRect(-1.35 * size, -0.34 * size, 2.7 * size, 0.68 * size, 0.14 * size);
  context.fillStyle = "#120f24f0";
  context.fill();
  context.strokeStyle = GOLD;
  context.lineWidth = size * 0.02;
  context.stroke();

  context.textAlign = "center";
  context.fillStyle = GOLD;
  context.font = `${size * 0.24}px ${theme.titleFont}`;
  context.fillText("2048!", 0, size * 0.03);
  context.fillStyle = "#ffffff";
  context.font = `bold ${size * 0.125}px ${theme.font}`;
  context.fillText("You made it. Keep going!", 0, size * 0.22);
  context.restore();
  return true;
}
