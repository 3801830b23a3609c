// Marks and winning lines, as glowing strokes that can be drawn part of the way.

/** @import { Place, Surface } from "../../types.js" */
import { lerp } from "../../board/easing.js";

/** @type {Record<string, Record<string, string>>} */
const PALETTES = {
  dark: { X: "#ff7b9c", O: "#5fe6c8" },
  light: { X: "#cf2456", O: "#08806d" },
  darkColourBlind: { X: "#f0843c", O: "#8fd0f5" },
  lightColourBlind: { X: "#c25400", O: "#0072b2" },
};

const CROSS_REACH = 0.235;
const RING_RADIUS = 0.265;
const STROKE = 0.105;

/**
 * A tied board has no colour of its own.
 * @param {Surface} surface
 * @param {string} mark
 */
export function colourOf({ theme, colourBlind }, mark) {
  return PALETTES[`${theme.dark ? "dark" : "light"}${colourBlind ? "ColourBlind" : ""}`][mark] ?? theme.muted;
}

/**
 * Draws like marks of one size in one stroke, which keeps a full board of 81 cheap.
 * @param {Surface} surface
 * @param {string} mark "X", "O", or anything else for the two bars of a tie.
 * @param {(Place & {drawn?: number})[]} places `drawn` is how far the pen has come, from 0 to 1.
 * @param {number} [opacity]
 */
export function drawMarks(surface, mark, places, opacity = 1) {
  if (places.length === 0) return;
  const { context } = surface;
  context.beginPath();
  for (const { x, y, size, drawn = 1 } of places) {
    const reach = size * CROSS_REACH;
    if (mark === "O") {
      traceRing(context, x, y, size * RING_RADIUS, drawn);
    } else {
      const [lift, slant] = mark === "X" ? [0, reach] : [reach * 0.45, 0];
      traceBar(context, [x - reach, y - lift - slant], [x + reach, y - lift + slant], 2 * drawn);
      traceBar(context, [x + reach, y + lift - slant], [x - reach, y + lift + slant], 2 * drawn - 1);
    }
  }
  glow(surface, colourOf(surface, mark), Math.max(1.25, places[0].size * STROKE), opacity);
}

/**
 * The stroke through three in a line. It is thin enough to leave a cross's arm in view beneath it.
 * @param {Surface} surface
 * @param {Place} from
 * @param {Place} to
 * @param {number} drawn
 */
export function drawStrike(surface, from, to, drawn) {
  const { context, theme } = surface;
  const beyond = (/** @type {number} */ t) => [lerp(from.x, to.x, t), lerp(from.y, to.y, t)];
  const width = from.size * STROKE * 0.36;
  context.beginPath();
  traceBar(context, beyond(-0.17), beyond(1.17), drawn);
  context.globalAlpha = 0.85;
  context.strokeStyle = theme.panel;
  context.lineWidth = width * 1.5;
  context.stroke();
  glow(surface, theme.text, width, 1);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number[]} from
 * @param {number[]} to
 * @param {number} drawn
 */
function traceBar(context, [fromX, fromY], [toX, toY], drawn) {
  if (drawn <= 0) return;
  context.moveTo(fromX, fromY);
  context.lineTo(lerp(fromX, toX, Math.min(1, drawn)), lerp(fromY, toY, Math.min(1, drawn)));
}

/**
 * From the top and against the clock, as most hands do.
 * @param {CanvasRenderingContext2D} context
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 * @param {number} drawn
 */
function traceRing(context, x, y, radius, drawn) {
  if (drawn <= 0) return;
  context.moveTo(x, y - radius);
  context.arc(x, y, radius, -Math.PI / 2, -Math.PI / 2 - 2 * Math.PI * drawn, true);
}

/**
 * Strokes the current path. Wider, fainter strokes stand in for a blur, which is too slow for every frame.
 * @param {Surface} surface
 * @param {string} colour
 * @param {number} width
 * @param {number} opacity
 */
function glow({ context, theme }, colour, width, opacity) {
  context.lineCap = "round";
  context.strokeStyle = colour;
  const halos = theme.dark && opacity > 0.5 ? [2.3, 1.8, 1.35] : [];
  for (const spread of [...halos.slice(width > 8 ? 0 : -1), 1]) {
    context.globalAlpha = opacity * (spread === 1 ? 1 : 0.09 / spread);
    context.lineWidth = width * spread;
    context.stroke();
  }
  context.globalAlpha = 1;
}
