/** @import { Renderer, Scene, Surface } from "../../types.js" */
import { createLayer } from "../../board/layer.js";
import { createEnding, STRIKE_MS } from "./ending.js";
import { colourOf, drawMarks } from "./marks.js";
import { EMPTY, NINE, pointOf } from "./lines.js";
import { fillSquare, outlineSquare, paintBackground } from "./squares.js";
import { soundsOf, soundsOfEnding } from "./sounds.js";
import { createTiming, MARK_MS } from "./timing.js";

const GAP = 0.025;
const SQUARE = (1 - 4 * GAP) / 3;

/** @type {Renderer["locate"]} */
function locate([row, column], width) {
  const along = (/** @type {number} */ index) => width * (GAP + SQUARE / 2 + index * (SQUARE + GAP));
  return { x: along(column), y: along(row), size: width * SQUARE };
}

/**
 * One of the nine large squares: a cell here, and a small board in ultimate.
 * @param {number} square
 * @param {number} width
 */
export const squareAt = (square, width) => locate(pointOf(square), width, width);

/** @returns {Renderer} */
export function createRenderer() {
  const [background, timing, ending] = [createLayer(), createTiming(), createEnding(squareAt)];
  /** @type {Scene} */
  let scene;

  /** @param {Surface} surface */
  function drawPointed(surface) {
    const { context, pointed, width } = surface;
    if (pointed === null) return;
    const [square, { player }] = [squareAt(pointed, width), scene.position];
    outlineSquare(context, square, colourOf(surface, player), 0.6);
    drawMarks(surface, player, [square], 0.28);
  }

  return {
    aspect: () => 1,
    locate,
    confirm: soundsOfEnding,

    show(next, change, now) {
      scene = next;
      return timing.follow(scene, change, now) ? soundsOf(scene) : [];
    },

    draw(surface) {
      const { cells } = scene.position;
      const squares = NINE.map((cell) => squareAt(cell, surface.width));
      background(surface, null, (context) => paintBackground(context, surface, squares));
      for (const cell of NINE.filter((each) => cells[each] !== EMPTY)) {
        const drawn = timing.since(surface, cell);
        const tint = drawn * (cell === scene.action ? 0.13 : 0.05);
        fillSquare(surface.context, squares[cell], colourOf(surface, cells[cell]), tint);
        drawMarks(surface, cells[cell], [{ ...squares[cell], drawn }]);
      }
      drawPointed(surface);
      const ended = scene.outcome ? timing.since(surface, scene.action, MARK_MS, STRIKE_MS) : 0;
      const sparking = ending.draw(surface, scene, cells, ended);
      return timing.takeBusy() || sparking;
    },
  };
}
