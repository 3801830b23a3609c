// Draws an insight's shapes over a game's picture.

/** @import { Locate, Point, Shape, Tone } from "../types.js" */
/** @import { Look } from "../ui/theme.js" */
import { clamp } from "./easing.js";

/**
 * @typedef {object} Pen
 * @property {CanvasRenderingContext2D} context
 * @property {Locate} locate
 * @property {Look["theme"]} theme
 * @property {number} opacity
 */

const COLOUR_BLIND = { good: "#009e73", danger: "#d55e00" };
const SMALLEST_LABELLED_CELL = 9;
const SMALL_CELL = 40;
const LARGE_CELL = 75;

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Shape[]} shapes
 * @param {Locate} locate
 * @param {Look} look
 * @param {number} opacity
 */
export function drawShapes(context, shapes, locate, { theme, colourBlind }, opacity) {
  const { good, danger } = colourBlind ? COLOUR_BLIND : theme;
  const colours = { best: theme.ai, option: theme.violet, muted: theme.muted, good, danger };
  const pen = { context, locate, theme, opacity };
  context.save();
  context.lineCap = context.lineJoin = "round";
  context.textAlign = "center";
  context.textBaseline = "middle";
  for (const shape of shapes) {
    const tone = shape.tone ?? "best";
    context.fillStyle = context.strokeStyle = colours[tone];
    if (shape.kind === "heat") drawHeat(pen, shape.cells);
    else if (shape.kind === "cell") drawCell(pen, shape.at, tone);
    else if (shape.kind === "path") drawPath(pen, shape.points, tone);
    else if (shape.kind === "arrow") drawArrow(pen, shape.from, shape.to, shape.weight ?? 1, tone);
  }
  for (const shape of shapes) {
    if (shape.kind === "label") drawLabel(pen, shape.at, shape.text, colours[shape.tone ?? "best"]);
  }
  context.restore();
}

/**
 * @param {Pen} pen
 * @param {[number, number, number][]} cells
 */
function drawHeat({ context, locate, opacity }, cells) {
  for (const [first, second, heat] of cells) {
    const { x, y, size } = locate([first, second]);
    const side = Math.round(size * 0.88);
    context.globalAlpha = opacity * 0.42 * heat;
    if (size < SMALL_CELL) {
      context.fillRect(Math.round(x - side / 2), Math.round(y - side / 2), side, side);
      continue;
    }
    context.beginPath();
    // A large cell that changed colour with every move would flash, so it gets a spot.
    if (size > LARGE_CELL) context.arc(x, y, size * (0.08 + 0.12 * heat), 0, 2 * Math.PI);
    else context.roundRect(x - side / 2, y - side / 2, side, side, size * 0.1);
    context.fill();
  }
}

/**
 * Tones differ in more than colour: an option is dashed, and danger is struck through.
 * @param {Pen} pen
 * @param {Point} at
 * @param {Tone} tone
 */
function drawCell({ context, locate, opacity }, at, tone) {
  const { x, y, size } = locate(at);
  const faint = tone === "muted" || tone === "option";
  context.lineWidth = clamp(size * 0.06, 1, 3);
  const half = size * 0.47 - context.lineWidth / 2;
  context.beginPath();
  context.roundRect(x - half, y - half, 2 * half, 2 * half, clamp(size * 0.14, 1, 12));
  context.globalAlpha = opacity * (faint ? 0.08 : 0.2);
  context.fill();
  if (tone === "danger") {
    const arm = Math.min(half * 0.4, 10);
    for (const slant of [arm, -arm]) {
      context.moveTo(x - arm, y - slant);
      context.lineTo(x + arm, y + slant);
    }
  }
  context.globalAlpha = opacity * (faint ? 0.65 : 0.95);
  if (tone === "option") context.setLineDash([size * 0.12, size * 0.16]);
  context.stroke();
  context.setLineDash([]);
}

/**
 * @param {Pen} pen
 * @param {Point[]} points
 * @param {Tone} tone
 */
function drawPath({ context, locate, opacity }, points, tone) {
  if (points.length < 2) return;
  const places = points.map(locate);
  const end = places[places.length - 1];
  const muted = tone === "muted";
  context.lineWidth = muted ? clamp(end.size * 0.05, 0.75, 2) : clamp(end.size * 0.13, 1.25, 5);
  context.globalAlpha = opacity * (muted ? 0.35 : 0.85);
  context.beginPath();
  for (const { x, y } of places) context.lineTo(x, y);
  if (tone === "option") context.setLineDash([context.lineWidth, context.lineWidth * 2]);
  context.stroke();
  context.setLineDash([]);
  if (muted) return;
  context.beginPath();
  context.arc(end.x, end.y, context.lineWidth * 1.3, 0, 2 * Math.PI);
  context.fill();
}

/**
 * One filled outline, so that shaft and head do not darken where they meet.
 * @param {Pen} pen
 * @param {Point} from
 * @param {Point} to
 * @param {number} weight
 * @param {Tone} tone
 */
function drawArrow({ context, locate, theme, opacity }, from, to, weight, tone) {
  const [tail, tip] = [locate(from), locate(to)];
  const length = Math.hypot(tip.x - tail.x, tip.y - tail.y);
  if (length === 0) return;
  const [alongX, alongY] = [(tip.x - tail.x) / length, (tip.y - tail.y) / length];
  const shaft = clamp(tail.size * 0.09, 0.6, 8) * (0.35 + 0.65 * weight);
  const head = Math.min(length * 0.6, shaft * 3.6 + 2);
  const side = [
    [0, shaft],
    [length - head, shaft],
    [length - head, Math.max(head * 0.7, shaft * 1.6)],
  ];
  const outline = [...side, [length, 0], ...side.toReversed().map(([along, across]) => [along, -across])];
  context.beginPath();
  for (const [along, across] of outline) {
    context.lineTo(tail.x + along * alongX - across * alongY, tail.y + along * alongY + across * alongX);
  }
  context.closePath();
  context.globalAlpha = opacity * (tone === "muted" ? 0.4 : 0.6 + 0.35 * weight);
  if (tone !== "muted") {
    context.strokeStyle = theme.background;
    context.lineWidth = clamp(shaft * 0.8, 1, 4);
    context.stroke();
  }
  context.fill();
}

/**
 * @param {Pen} pen
 * @param {Point} at
 * @param {string} text
 * @param {string} colour
 */
function drawLabel({ context, locate, theme, opacity }, at, text, colour) {
  const { x, y, size } = locate(at);
  if (size < SMALLEST_LABELLED_CELL) return;
  const fontSize = Math.round(clamp(9 + size * 0.13, 10, 18));
  context.font = `bold ${fontSize}px ${theme.font}`;
  const height = fontSize * 1.45;
  const width = Math.max(height, context.measureText(text).width + fontSize * 0.8);
  const pictureWidth = context.canvas.width / context.getTransform().a;
  const centre = clamp(x, width / 2, pictureWidth - width / 2);
  context.beginPath();
  context.roundRect(centre - width / 2, y - height / 2, width, height, height / 2);
  context.globalAlpha = opacity * 0.88;
  context.fillStyle = theme.background;
  context.fill();
  context.globalAlpha = opacity;
  context.fillStyle = colour;
  context.fillText(text, centre, y + fontSize * 0.06);
}
