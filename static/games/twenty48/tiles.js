// The picture's two kinds of part: the tray, and tiles that are painted once for each size.

/** @import { Point, Surface } from "../../types.js" */
import { CORNER, GAP, SIZE, locate } from "./geometry.js";
import { tileColours, trayColours } from "./palette.js";

const FIRST_GLOWING_TILE = 128;
const FIRST_FRAMED_TILE = 2048;
/** A sprite's side in cells, with room for the glow. */
const SPRITE = 1.4;
/** The height of a number, as a share of its tile, by its count of digits. */
const TYPE_SIZES = [0.5, 0.48, 0.4, 0.305, 0.25, 0.21];

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Surface} surface
 */
export function paintTray(context, { width, height, theme }) {
  const { tray, socket } = trayColours(theme.dark);
  const { size } = locate([0, 0], width, height);
  context.fillStyle = tray;
  square(context, width / 2, height / 2, Math.min(width, height), size * CORNER);
  context.fill();
  context.fillStyle = socket;
  for (let cell = 0; cell < SIZE * SIZE; cell++) {
    const { x, y } = locate([Math.floor(cell / SIZE), cell % SIZE], width, height);
    square(context, x, y, size * (1 - GAP), size * CORNER);
    context.fill();
  }
}

/** @returns {(surface: Surface, tile: number, at: Point, scale?: number) => void} */
export function createTilePainter() {
  /** @type {Map<number, HTMLCanvasElement>} */
  const sprites = new Map();
  let paintedFor = "";

  return (surface, tile, at, scale = 1) => {
    const { context, width, height, pixelRatio, theme, colourBlind } = surface;
    const { x, y, size } = locate(at, width, height);
    const look = `${size * pixelRatio} ${theme.dark} ${colourBlind} ${document.fonts.status}`;
    if (look !== paintedFor) sprites.clear();
    paintedFor = look;

    const sprite = sprites.get(tile) ?? paintSprite(tile, size * pixelRatio, surface);
    sprites.set(tile, sprite);
    // On whole device pixels, a tile at rest stays sharp.
    const side = sprite.width * scale;
    const [left, top] = [x, y].map((centre) => Math.round(centre * pixelRatio - side / 2) / pixelRatio);
    context.drawImage(sprite, left, top, side / pixelRatio, side / pixelRatio);
  };
}

/**
 * @param {number} tile
 * @param {number} size A cell's side in device pixels.
 * @param {Surface} surface
 */
function paintSprite(tile, size, { theme, colourBlind }) {
  const sprite = document.createElement("canvas");
  sprite.width = sprite.height = Math.max(1, Math.ceil(size * SPRITE));
  const context = /** @type {CanvasRenderingContext2D} */ (sprite.getContext("2d"));
  const { face, ink } = tileColours(tile, { dark: theme.dark, colourBlind });
  const side = size * (1 - GAP);
  const lip = side * 0.045;
  context.translate(sprite.width / 2, sprite.height / 2);

  const glows = theme.dark && tile >= FIRST_GLOWING_TILE;
  context.shadowColor = glows ? `${face}88` : "#0a0c1e40";
  context.shadowBlur = size * (glows ? 0.012 * Math.log2(tile) : 0.04);
  context.fillStyle = face;
  square(context, 0, 0, side, size * CORNER);
  context.fill();
  context.shadowColor = "transparent";

  // A darker lip under a lit face gives the tile its thickness.
  context.fillStyle = "#14102e38";
  context.fill();
  context.beginPath();
  context.roundRect(-side / 2, -side / 2, side, side - lip, size * CORNER);
  context.fillStyle = face;
  context.fill();
  const light = context.createLinearGradient(0, -side / 2, 0, side / 3);
  light.addColorStop(0, "#ffffff26");
  light.addColorStop(1, "#ffffff00");
  context.fillStyle = light;
  context.fill();

  if (tile >= FIRST_FRAMED_TILE) {
    const inset = side * 0.05;
    context.beginPath();
    context.roundRect(inset - side / 2, inset - side / 2, side - 2 * inset, side - lip - 2 * inset, inset);
    context.strokeStyle = `${ink}38`;
    context.lineWidth = side * 0.014;
    context.stroke();
  }

  const text = String(tile);
  context.font = `bold ${side * TYPE_SIZES[text.length - 1]}px ${theme.font}`;
  context.textAlign = "center";
  context.fillStyle = ink;
  context.fillText(text, 0, (context.measureText(text).actualBoundingBoxAscent - lip) / 2, side * 0.84);
  return sprite;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} x
 * @param {number} y
 * @param {number} side
 * @param {number} corner
 */
function square(context, x, y, side, corner) {
  context.beginPath();
  context.roundRect(x - side / 2, y - side / 2, side, side, corner);
}
