/** @import { Renderer, Scene, Surface } from "../types.js" */
import { createLayer } from "../drawing/layer.js";
import { createFinish, STRIKE_MS } from "./finish.js";
import { colourOf, drawMarks } from "./ink.js";
import { EMPTY, NINE, pointOf } from "./lines.js";
import { fillPlate, outlinePlate, paintTable } from "./plates.js";
import { soundsOf } from "./sounds.js";
import { createTiming, MARK_MS } from "./timing.js";

const GAP = 0.025;
const PLATE = (1 - 4 * GAP) / 3;

/** @type {Renderer["locate"]} */
function locate([row, column], width) {
  const along = (/** @type {number} */ index) => width * (GAP + PLATE / 2 + index * (PLATE + GAP));
  return { x: along(column), y: along(row), size: width * PLATE };
}

/**
 * One of the nine large squares: a cell here, and a small board in ultimate.
 * @param {number} plate
 * @param {number} width
 */
export const plateAt = (plate, width) => locate(pointOf(plate), width, width);

/** @returns {Renderer} */
export function createRenderer() {
  const [table, timing, finish] = [createLayer(), createTiming(), createFinish(plateAt)];
  /** @type {Scene} */
  let scene;

  /** @param {Surface} surface */
  function drawPointed(surface) {
    const { context, pointed, width } = surface;
    if (pointed === null) return;
    const [plate, { player }] = [plateAt(pointed, width), scene.position];
    outlinePlate(context, plate, colourOf(surface, player), 0.6);
    drawMarks(surface, player, [plate], 0.28);
  }

  return {
    aspect: () => 1,
    locate,

    show(next, now) {
      scene = next;
      return timing.follow(scene, now) ? soundsOf(scene) : [];
    },

    draw(surface) {
      const { cells } = scene.position;
      const plates = NINE.map((cell) => plateAt(cell, surface.width));
      table(surface, null, (context) => paintTable(context, surface, plates));
      for (const cell of NINE.filter((each) => cells[each] !== EMPTY)) {
        const drawn = timing.since(surface, cell);
        const tint = drawn * (cell === scene.action ? 0.13 : 0.05);
        fillPlate(surface.context, plates[cell], colourOf(surface, cells[cell]), tint);
        drawMarks(surface, cells[cell], [{ ...plates[cell], drawn }]);
      }
      drawPointed(surface);
      const ending = scene.outcome ? timing.since(surface, scene.action, MARK_MS, STRIKE_MS) : 0;
      const sparking = finish.draw(surface, scene, cells, ending);
      return timing.takeBusy() || sparking;
    },
  };
}
