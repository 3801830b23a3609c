// Bevelled blocks, painted once for each size and then stamped.

/** @import { Locate, Point, Surface } from "../../types.js" */

/**
 * All that the painters share for one frame.
 * @typedef {object} Brush
 * @property {CanvasRenderingContext2D} context
 * @property {Surface} surface
 * @property {Locate} at
 * @property {number} size The side of a cell.
 * @property {(mark: string, point: Point, scale?: number) => void} block
 */

export const GREY = "#";

/** @type {Record<string, string>} */
const COLOURS = {
  I: "#2fd0e8",
  J: "#4473f5",
  L: "#ff9430",
  O: "#ffd53d",
  S: "#4bd463",
  T: "#b25cf2",
  Z: "#f6495f",
};

/** @type {Record<string, string>} */
const OKABE_ITO = {
  I: "#56b4e9",
  J: "#0072b2",
  L: "#e69f00",
  O: "#f0e442",
  S: "#009e73",
  T: "#cc79a7",
  Z: "#d55e00",
};

/**
 * Each piece's pattern, as a path on a block of side 100.
 * @type {Record<string, string>}
 */
const PATTERNS = {
  I: "M30 50H70",
  J: "M50 30V70",
  L: "M35 35L65 65M65 35L35 65",
  O: "M33 50a17 17 0 1 0 34 0a17 17 0 1 0-34 0",
  S: "M32 68L68 32",
  T: "M50 33L68 65H32Z",
  Z: "M32 32L68 68",
};

const BEVELS = [
  ["M0 0H100L84 16H16Z", "rgb(255 255 255 / 0.5)"],
  ["M0 0L16 16V84L0 100Z", "rgb(255 255 255 / 0.2)"],
  ["M100 0V100L84 84V16Z", "rgb(0 0 0 / 0.17)"],
  ["M0 100L16 84H84L100 100Z", "rgb(0 0 0 / 0.36)"],
];

/**
 * @param {string} mark
 * @param {boolean} colourBlind
 */
export const colourOf = (mark, colourBlind) => (colourBlind ? OKABE_ITO : COLOURS)[mark] ?? "#79819f";

/**
 * @param {string} mark
 * @param {number} pixels
 * @param {boolean} colourBlind
 */
function paintBlock(mark, pixels, colourBlind) {
  const canvas = document.createElement("canvas");
  canvas.width = canvas.height = pixels;
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.scale(pixels / 100, pixels / 100);
  context.beginPath();
  context.roundRect(2, 2, 96, 96, 11);
  context.clip();
  context.fillStyle = colourOf(mark, colourBlind);
  context.fillRect(0, 0, 100, 100);
  const sheen = context.createLinearGradient(16, 16, 84, 84);
  sheen.addColorStop(0, "rgb(255 255 255 / 0.16)");
  sheen.addColorStop(1, "rgb(0 0 0 / 0.08)");
  context.fillStyle = sheen;
  context.fillRect(16, 16, 68, 68);
  for (const [outline, shade] of BEVELS) {
    context.fillStyle = shade;
    context.fill(new Path2D(outline));
  }
  if (colourBlind && mark in PATTERNS) {
    context.strokeStyle = "JSZ".includes(mark) ? "rgb(255 255 255 / 0.9)" : "rgb(0 0 0 / 0.7)";
    context.lineWidth = 10;
    context.lineCap = context.lineJoin = "round";
    context.stroke(new Path2D(PATTERNS[mark]));
  }
  return canvas;
}

/** @returns {(surface: Surface, context: CanvasRenderingContext2D, at: Locate) => Brush} */
export function createBrushes() {
  /** @type {Map<string, HTMLCanvasElement>} */
  const sprites = new Map();
  let style = "";

  return (surface, context, at) => {
    const { size } = at([0, 0]);
    const pixels = Math.max(1, Math.ceil(size * surface.pixelRatio));
    if (style !== `${pixels} ${surface.colourBlind}`) sprites.clear();
    style = `${pixels} ${surface.colourBlind}`;

    /** @type {Brush["block"]} */
    function block(mark, point, scale = 1) {
      const kind = mark in COLOURS ? mark : GREY;
      const sprite = sprites.get(kind) ?? paintBlock(kind, pixels, surface.colourBlind);
      sprites.set(kind, sprite);
      const { x, y } = at(point);
      context.drawImage(sprite, x - (size * scale) / 2, y - (size * scale) / 2, size * scale, size * scale);
    }
    return { context, surface, at, size, block };
  };
}

/**
 * Starts a path round a rectangle given by its top-left and bottom-right corners.
 * @param {Brush} brush
 * @param {Point} from
 * @param {Point} to
 * @param {number} [radius] In cells.
 */
export function outline({ context, at, size }, from, to, radius = 0) {
  const [first, last] = [at(from), at(to)];
  context.beginPath();
  context.roundRect(first.x, first.y, last.x - first.x, last.y - first.y, radius * size);
}

/**
 * Centred text, left out where it would be too small to read.
 * @param {Brush} brush
 * @param {string} text
 * @param {Point} point
 * @param {{height: number, colour: string, font?: string, halo?: string}} style The height is in cells.
 */
export function write({ context, surface, at, size }, text, point, { height, colour, font, halo }) {
  if (size * height < 5) return;
  const { x, y } = at(point);
  context.font = `${font ? "" : "bold "}${size * height}px ${font ?? surface.theme.font}`;
  context.textAlign = "center";
  context.textBaseline = "middle";
  if (halo) {
    context.strokeStyle = halo;
    context.lineWidth = size * 0.3;
    context.lineJoin = "round";
    context.strokeText(text, x, y);
  }
  context.fillStyle = colour;
  context.fillText(text, x, y);
}
