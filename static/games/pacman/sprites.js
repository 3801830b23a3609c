// The characters. Each is drawn about the origin, in units of one cell.

/** @import { Point } from "../../types.js" */
/** @import { Palette } from "./palette.js" */

const RADIUS = 0.66;
const TURN = 2 * Math.PI;
const FEET = 3;
const NO_OUTLINE = { outline: "transparent" };
const BADGES = ["▲", "●", "■", "✚", "◆", "★"];

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Palette} palette
 * @param {Point} facing
 * @param {number} gape Half the mouth's angle; at π nothing is left of him.
 */
export function drawPacman(context, palette, [down, across], gape) {
  if (gape >= Math.PI) return;
  const angle = Math.atan2(down, across);
  const hinge = 0.2 * Math.max(0, 1 - gape / 2);
  context.beginPath();
  context.moveTo(-across * hinge, -down * hinge);
  context.arc(0, 0, RADIUS, angle + gape, angle + TURN - gape);
  context.closePath();
  fillOutlined(context, palette, palette.pacman);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Palette} palette
 * @param {string} colour
 * @param {number} ripple The hem's phase, in radians.
 */
export function drawSheet(context, palette, colour, ripple) {
  const radius = RADIUS - 0.03;
  context.beginPath();
  context.arc(0, -0.03, radius, Math.PI, 0);
  const pieces = FEET * 6;
  for (let piece = 0; piece <= pieces; piece++) {
    const along = piece / pieces;
    context.lineTo(radius * (1 - 2 * along), 0.55 + 0.1 * Math.cos(along * FEET * TURN + ripple));
  }
  context.closePath();
  fillOutlined(context, palette, colour);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Palette} palette
 * @param {Point} gaze
 * @param {boolean} [outlined] With no sheet behind them, white eyes would vanish on a light floor.
 */
export function drawEyes(context, palette, [down, across], outlined = false) {
  for (const side of [-0.25, 0.25]) {
    const [x, y] = [side + across * 0.1, -0.12 + down * 0.11];
    context.beginPath();
    context.ellipse(x, y, 0.18, 0.23, 0, 0, TURN);
    fillOutlined(context, outlined ? palette : NO_OUTLINE, "#ffffff");
    fillDisc(context, x + across * 0.08, y + down * 0.12, 0.105, "#1b2bb8");
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string} colour
 */
export function drawScaredFace(context, colour) {
  for (const side of [-0.2, 0.2]) fillDisc(context, side, -0.14, 0.095, colour);
  context.beginPath();
  for (let tooth = 0; tooth <= 6; tooth++) context.lineTo(-0.39 + tooth * 0.13, tooth % 2 ? 0.15 : 0.28);
  context.strokeStyle = colour;
  context.lineWidth = 0.07;
  context.stroke();
}

/**
 * Tells the ghosts apart without colour.
 * @param {CanvasRenderingContext2D} context
 * @param {number} index
 * @param {string} colour
 * @param {number} y
 */
export function drawBadge(context, index, colour, y) {
  drawText(context, BADGES[index], [y, 0], 0.45, "sans-serif", colour);
}

/**
 * Browsers round tiny font sizes, so text is set large and scaled down.
 * @param {CanvasRenderingContext2D} context
 * @param {string} text
 * @param {Point} at
 * @param {number} height In cells.
 * @param {string} font
 * @param {string} colour
 * @param {string} [halo]
 */
export function drawText(context, text, [y, x], height, font, colour, halo) {
  const pixels = 16;
  context.save();
  context.translate(x, y);
  context.scale(height / pixels, height / pixels);
  context.font = `${pixels}px ${font}`;
  context.textAlign = "center";
  context.textBaseline = "middle";
  if (halo) {
    context.strokeStyle = halo;
    context.lineWidth = 6;
    context.strokeText(text, 0, 0);
  }
  context.fillStyle = colour;
  context.fillText(text, 0, 0);
  context.restore();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 * @param {string} colour
 */
export function fillDisc(context, x, y, radius, colour) {
  context.beginPath();
  context.arc(x, y, radius, 0, TURN);
  context.fillStyle = colour;
  context.fill();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {{outline: string}} palette
 * @param {string} colour
 */
function fillOutlined(context, { outline }, colour) {
  context.fillStyle = colour;
  context.fill();
  if (outline === "transparent") return;
  context.strokeStyle = outline;
  context.lineWidth = 0.06;
  context.stroke();
}
