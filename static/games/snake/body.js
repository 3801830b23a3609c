// The snake's body. The context's units are cells, with a cell's centre at (column, row).

/** @import { Spine } from "./motion.js" */
import { easeOut, lerp } from "../../board/easing.js";
import { pointAt } from "./motion.js";

const WIDTH = 0.72;
const TIP_WIDTH = 0.3;
const TAPER_CELLS = 3;
const TAPER_STEPS = 30;
/** A stroke has one colour, so the gradient is made of this many. */
const MAX_BANDS = 40;
const BULGE_CELLS = 7;
const SMALLEST_PATTERNED_CELL = 9;

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Spine} spine
 * @param {(along: number) => string} skin
 * @param {{size: number, swallowed: number[]}} looks The side of a cell in pixels, and the index of each
 *   cell in which an apple was eaten.
 */
export function drawBody(context, spine, skin, { size, swallowed }) {
  const { cells, head, tail } = spine;
  const span = tail - head;
  const taperFrom = tail - Math.min(TAPER_CELLS, span * 0.7);
  /** @type {(from: number, to: number, width: number) => void} */
  const band = (from, to, width) => {
    context.strokeStyle = skin((from - head) / Math.max(span, 6));
    context.lineWidth = width;
    stroke(context, spine, from, to);
  };
  context.lineCap = context.lineJoin = "round";

  for (let step = TAPER_STEPS; step > 0; step--) {
    const [from, to] = [step - 1, step].map((part) => lerp(taperFrom, tail, part / TAPER_STEPS));
    band(from, to, lerp(TIP_WIDTH, WIDTH, easeOut(1 - step / TAPER_STEPS)));
  }
  const bands = Math.min(MAX_BANDS, Math.ceil(span * 3));
  for (let step = bands; step > 0; step--) {
    band(lerp(head, taperFrom, (step - 1) / bands), lerp(head, taperFrom, step / bands), WIDTH);
  }
  for (const index of swallowed) {
    const swelling = 1 - (index - head) / BULGE_CELLS;
    if (index > head && index < taperFrom && swelling > 0) band(index, index, lerp(WIDTH, 1, swelling));
  }
  if (size >= SMALLEST_PATTERNED_CELL && cells.length > 1) drawMarkings(context, spine);
}

/**
 * Spots down the back. They start from the head, so they travel with the snake.
 * @param {CanvasRenderingContext2D} context
 * @param {Spine} spine
 */
function drawMarkings(context, spine) {
  const from = spine.head + 0.85;
  const to = spine.tail - 0.8;
  if (from >= to) return;
  context.strokeStyle = "rgb(255 255 255 / 0.22)";
  context.lineWidth = 0.24;
  context.setLineDash([0.01, 0.65]);
  stroke(context, spine, from, to);
  context.setLineDash([]);
}

/**
 * Strokes part of the spine. Only its corners are points, so a long straight costs no more than a short one.
 * @param {CanvasRenderingContext2D} context
 * @param {Spine} spine
 * @param {number} from
 * @param {number} to
 */
function stroke(context, { cells }, from, to) {
  const start = pointAt(cells, from);
  const end = pointAt(cells, Math.min(to, cells.length - 1));
  context.beginPath();
  context.moveTo(start[1], start[0]);
  for (let index = Math.floor(from) + 1; index < Math.min(to, cells.length - 1); index++) {
    const before = cells[index - 1];
    const after = cells[index + 1];
    if (before[0] !== after[0] && before[1] !== after[1]) context.lineTo(cells[index][1], cells[index][0]);
  }
  // A line of no length would not be drawn, and here it stands for a dot.
  context.lineTo(end[1] + 1e-4, end[0]);
  context.stroke();
}
