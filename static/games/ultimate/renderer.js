/** @import { Renderer, Scene, Surface } from "../../types.js" */
import { lerp } from "../../board/easing.js";
import { createLayer } from "../../board/layer.js";
import { createEnding, STRIKE_MS } from "../tictactoe/ending.js";
import { colourOf, drawMarks } from "../tictactoe/marks.js";
import { EMPTY, NINE, other, TIED } from "../tictactoe/lines.js";
import { fillSquare, outlineSquare, paintBackground } from "../tictactoe/squares.js";
import { squareAt } from "../tictactoe/renderer.js";
import { soundsOf, soundsOfEnding } from "../tictactoe/sounds.js";
import { createTiming, MARK_MS } from "../tictactoe/timing.js";
import { boardOf, gridPointOf, playableBoards, preview, resultsOf } from "./boards.js";

const CELL = 0.315;
/** Small marks are drawn larger for their cells than large ones, to stay clear at a phone's size. */
const SMALL_MARK = 1.1;
const CLOSING_MS = 320;
const FADED = 0.14;

/** @type {Renderer["locate"]} */
function locate([row, column], width) {
  const [boardRow, boardColumn] = [row, column].map((index) => Math.floor((index + 0.5) / 3));
  const { x, y, size } = squareAt(3 * boardRow + boardColumn, width);
  const side = size * CELL;
  return { x: x + (column - 3 * boardColumn - 1) * side, y: y + (row - 3 * boardRow - 1) * side, size: side };
}

/**
 * @param {number} action
 * @param {number} width
 */
const cellAt = (action, width) => locate(gridPointOf(action), width, width);

/**
 * @param {number} action
 * @param {number} width
 */
function markAt(action, width) {
  const cell = cellAt(action, width);
  return { ...cell, size: cell.size * SMALL_MARK };
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Surface} surface
 */
function paintBoards(context, surface) {
  const squares = NINE.map((board) => squareAt(board, surface.width));
  paintBackground(context, surface, squares);
  context.beginPath();
  for (const { x, y, size } of squares) {
    const reach = size * 0.43;
    for (const offset of [(-size * CELL) / 2, (size * CELL) / 2]) {
      context.moveTo(x + offset, y - reach);
      context.lineTo(x + offset, y + reach);
      context.moveTo(x - reach, y + offset);
      context.lineTo(x + reach, y + offset);
    }
  }
  context.strokeStyle = surface.theme.muted;
  context.globalAlpha = 0.35;
  context.lineCap = "round";
  context.lineWidth = Math.max(0.6, surface.width / 420);
  context.stroke();
}

/** @returns {Renderer} */
export function createRenderer() {
  const [background, timing, ending] = [createLayer(), createTiming(), createEnding(squareAt)];
  /** @type {Scene} */
  let scene;
  let results = "";

  /**
   * How far a board has turned into its result. A closed board's last mark is the one that closed it.
   * @param {Surface} surface
   * @param {number} board
   */
  function closing(surface, board) {
    if (results[board] === EMPTY) return 0;
    return Math.min(...NINE.map((cell) => timing.since(surface, 9 * board + cell, MARK_MS, CLOSING_MS)));
  }

  /**
   * @param {Surface} surface
   * @param {number} board
   */
  function drawBoard(surface, board) {
    const { context, width, theme } = surface;
    const [square, closed] = [squareAt(board, width), closing(surface, board)];
    if (closed > 0) {
      fillSquare(context, square, theme.background, 0.7 * closed);
      fillSquare(context, square, colourOf(surface, results[board]), 0.12 * closed);
    }
    for (const mark of "XO") {
      const places = NINE.map((cell) => 9 * board + cell)
        .filter((action) => scene.position.cells[action] === mark)
        .map((action) => ({ ...markAt(action, width), drawn: timing.since(surface, action) }));
      drawMarks(surface, mark, places, lerp(1, FADED, closed));
    }
    if (closed > 0) {
      drawMarks(surface, results[board], [{ ...square, drawn: closed }], results[board] === TIED ? 0.5 : 1);
    }
  }

  /** @param {Surface} surface */
  function drawTurn(surface) {
    const { context, width } = surface;
    const { action, position } = scene;
    const [colour, lit] = [colourOf(surface, position.player), timing.since(surface, action)];
    for (const board of playableBoards(results, position.board)) {
      fillSquare(context, squareAt(board, width), colour, 0.05 * lit);
      outlineSquare(context, squareAt(board, width), colour, 0.9 * lit);
    }
    if (typeof action !== "number") return;
    const last = cellAt(action, width);
    fillSquare(context, { ...last, size: last.size * 0.88 }, colourOf(surface, other(position.player)), 0.22);
  }

  /**
   * The pointed move, and dashed frames where it would send the opponent.
   * @param {Surface} surface
   */
  function drawPointed(surface) {
    const { context, pointed, width } = surface;
    if (pointed === null) return;
    const { player } = scene.position;
    const colour = colourOf(surface, other(player));
    for (const board of preview(scene.position, pointed).next) {
      const square = squareAt(board, width);
      fillSquare(context, square, colour, 0.06);
      outlineSquare(context, { ...square, size: square.size * 1.06 }, colour, 1, { dashed: true });
    }
    drawMarks(surface, player, [markAt(pointed, width)], 0.5);
  }

  return {
    aspect: () => 1,
    locate,
    confirm: soundsOfEnding,

    show(next, change, now) {
      scene = next;
      results = resultsOf(scene.position.cells);
      if (!timing.follow(scene, change, now)) return [];
      const tookBoard = "XO".includes(results[boardOf(scene.action)]);
      return tookBoard && !scene.outcome ? [...soundsOf(scene), "board"] : soundsOf(scene);
    },

    draw(surface) {
      background(surface, null, (context) => paintBoards(context, surface));
      drawTurn(surface);
      for (const board of NINE) drawBoard(surface, board);
      drawPointed(surface);
      const ended = scene.outcome ? timing.since(surface, scene.action, MARK_MS + CLOSING_MS, STRIKE_MS) : 0;
      const sparking = ending.draw(surface, scene, results, ended);
      return timing.takeBusy() || sparking;
    },
  };
}
