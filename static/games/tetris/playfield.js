// The parts that change only when a move is made: the well, the stack, hold, previews and the level.

/** @import { Point, Scene } from "../../types.js" */
/** @import { Brush } from "./blocks.js" */
/** @import { Layout } from "./layout.js" */
import { GREY, outline, write } from "./blocks.js";
import { WIDTH } from "./layout.js";
import { cellsOf, centreOf, eachCell } from "./pieces.js";
import { lastGap, linesLeft } from "./sprint.js";

const PANEL_HALF_WIDTH = 1.45;
const SMALL_BLOCK = 0.6;
const PREVIEW_PITCH = 1.9;
const DANGER_ROWS = 3;
export const DANGER = "#f6495f";
const LINES_PER_LEVEL = 10;

/**
 * The x of the middle of the left panel. The right one mirrors it.
 * @param {Layout} layout
 */
export const leftPanel = ({ side }) => -0.7 - side / 2;

/**
 * @param {Brush} brush
 * @param {Layout} layout
 * @param {Scene} scene
 */
export function paintPlayfield(brush, layout, { position, best }) {
  paintWell(brush, position);
  const left = leftPanel(layout);
  const top = Math.max(position.height - 0.5, Math.min(layout.top + 0.5, 13.5));
  if (position.previews) {
    const right = WIDTH - 1 - left;
    paintPanel(brush, "NEXT", [right, top], 1.2 + PREVIEW_PITCH * position.previews);
    [...position.queue].forEach((piece, index) =>
      paintSmallPiece(brush, piece, piece, [right, top - 2 - PREVIEW_PITCH * index]),
    );
  }
  if (position.rules !== "guideline") return;
  paintPanel(brush, "HOLD", [left, top], 3.1);
  if (position.hold) {
    paintSmallPiece(brush, position.hold, position.hold_used ? GREY : position.hold, [left, top - 2]);
  }
  if (position.mode === "versus") return;
  paintProgress(brush, [left, top - 3.5], position);
  const note = position.mode ? lastGap(position, best) : position.back_to_back && "B2B ready";
  const style = { height: position.mode ? 0.75 : 0.5, colour: brush.surface.theme.text };
  if (note) write(brush, note, [left, top - 7], style);
}

/**
 * @param {Brush} brush
 * @param {string[]} rows
 * @param {boolean} isLost
 * @param {(y: number) => number} [lift] How far a row still is above its place.
 */
export function paintStack({ block }, rows, isLost, lift = () => 0) {
  eachCell(rows, (x, y, mark) => block(isLost ? GREY : mark, [x, y + lift(y)]));
}

/**
 * @param {Brush} brush
 * @param {any} position
 */
export function paintWell(brush, { height, rows }) {
  const { context, surface, at, size } = brush;
  const [topLeft, bottomRight] = [at([-0.5, height - 0.5]), at([WIDTH - 0.5, -0.5])];
  const inDanger = rows.length >= height - Math.min(DANGER_ROWS, height / 4);
  outline(brush, [-0.6, height - 0.5], [WIDTH - 0.4, -0.6], 0.18);
  context.fillStyle = surface.theme.dark ? "#080a17" : "#fbfcff";
  context.fill();
  if (inDanger) {
    const glow = context.createLinearGradient(0, topLeft.y, 0, topLeft.y + 5 * size);
    glow.addColorStop(0, `${DANGER}44`);
    glow.addColorStop(1, `${DANGER}00`);
    context.fillStyle = glow;
    context.fill();
  }
  context.strokeStyle = inDanger ? DANGER : surface.theme.muted;
  context.lineWidth = Math.max(1, size * 0.06);
  context.globalAlpha = inDanger ? 0.9 : 0.5;
  context.stroke();

  context.beginPath();
  for (let x = 1; x < WIDTH; x++) {
    context.moveTo(topLeft.x + x * size, topLeft.y);
    context.lineTo(topLeft.x + x * size, bottomRight.y);
  }
  for (let y = 1; y < height; y++) {
    context.moveTo(topLeft.x, topLeft.y + y * size);
    context.lineTo(bottomRight.x, topLeft.y + y * size);
  }
  context.strokeStyle = surface.theme.muted;
  context.lineWidth = 1;
  context.globalAlpha = surface.theme.dark ? 0.1 : 0.14;
  context.stroke();
  context.globalAlpha = 1;
}

/**
 * @param {Brush} brush
 * @param {string} title
 * @param {Point} top The middle of its upper edge.
 * @param {number} height
 */
function paintPanel(brush, title, [x, y], height) {
  const { context, surface } = brush;
  outline(brush, [x - PANEL_HALF_WIDTH, y], [x + PANEL_HALF_WIDTH, y - height], 0.3);
  context.fillStyle = surface.theme.muted;
  context.globalAlpha = 0.12;
  context.fill();
  context.globalAlpha = 1;
  write(brush, title, [x, y - 0.6], { height: 0.5, colour: surface.theme.muted });
}

/**
 * @param {Brush} brush
 * @param {string} piece
 * @param {string} mark
 * @param {Point} centre
 */
function paintSmallPiece({ block }, piece, mark, centre) {
  const cells = cellsOf(piece, { x: 0, y: 0, rotation: 0 });
  const middle = centreOf(cells);
  for (const [x, y] of cells) {
    const [right, up] = [(x - middle[0]) * SMALL_BLOCK, (y - middle[1]) * SMALL_BLOCK];
    block(mark, [centre[0] + right, centre[1] + up], SMALL_BLOCK);
  }
}

/**
 * @param {Brush} brush
 * @param {string} title
 * @param {string} figure
 * @param {Point} top
 * @param {number} height
 */
export function paintFigure(brush, title, figure, [x, y], height) {
  paintPanel(brush, title, [x, y], height);
  write(brush, figure, [x, y - 1.6], {
    height: Math.min(1.1, 4 / figure.length),
    colour: brush.surface.theme.text,
  });
}

/**
 * The level or the lines left, over a bar that fills towards the goal or, in an endless game, the next level.
 * @param {Brush} brush
 * @param {Point} top
 * @param {any} position
 */
function paintProgress(brush, [x, y], { mode, lines, goal }) {
  const { context, surface } = brush;
  const level = String(1 + Math.floor(Math.min(lines, (goal || Infinity) - 1) / LINES_PER_LEVEL));
  paintFigure(
    brush,
    mode ? "LINES" : "LEVEL",
    mode ? String(linesLeft({ lines, goal })) : level,
    [x, y],
    2.9,
  );
  const done = goal ? Math.min(1, lines / goal) : (lines % LINES_PER_LEVEL) / LINES_PER_LEVEL;
  context.fillStyle = surface.theme.text;
  for (const [share, alpha] of [
    [1, 0.15],
    [done, 0.8],
  ]) {
    outline(brush, [x - 1.05, y - 2.35], [x - 1.05 + 2.1 * share, y - 2.52], 0.08);
    context.globalAlpha = alpha;
    context.fill();
  }
  context.globalAlpha = 1;
}
