// The keys by which an agent plays its placement, lit as they are pressed.

/** @import { Brush } from "./blocks.js" */
/** @import { Layout } from "./layout.js" */
import { outline } from "./blocks.js";
import { leftPanel } from "./playfield.js";

const PITCH = 1.3;
const HALF_CAP = 0.56;
const MAX_ROWS = 5;

/**
 * Each key's face, as a path on a cap of side 24. Fonts differ too much in their arrows.
 * @type {Record<string, string>}
 */
const FACES = {
  left: "M18 12H6M11 7L6 12L11 17",
  right: "M6 12H18M13 7L18 12L13 17",
  down: "M12 6V18M7 13L12 18L17 13",
  drop: "M12 5V15M8 11L12 15L16 11M6.5 19H17.5",
  cw: "M17.5 14.5A6 6 0 1 1 17 8.5M17.8 4.5V9H13.3",
  ccw: "M6.5 14.5A6 6 0 1 0 7 8.5M6.2 4.5V9H10.7",
  hold: "M8 6.5V17.5M16 6.5V17.5M8 12H16",
};
const PATHS = new Map(Object.entries(FACES).map(([key, face]) => [key, new Path2D(face)]));

/**
 * @param {Brush} brush
 * @param {Layout} layout
 * @param {{keys: string[], pressed: number}} view How many of the keys have been pressed.
 */
export function drawKeys(brush, layout, { keys, pressed }) {
  const { context, surface, at, size } = brush;
  const columns = Math.floor(layout.side / PITCH);
  const rows = Math.min(MAX_ROWS + 2 - columns, Math.floor((layout.top - 3.5 * (columns - 1)) / PITCH) - 1);
  // A long path scrolls, a row at a time, to keep the key being pressed in sight.
  const first = Math.max(0, Math.ceil(pressed / columns) - rows) * columns;
  keys.slice(first, first + rows * columns).forEach((key, index) => {
    const x = leftPanel(layout) + ((index % columns) - (columns - 1) / 2) * PITCH;
    const y = (rows - 1 - Math.floor(index / columns)) * PITCH + 0.1;
    const isDown = first + index < pressed;
    outline(brush, [x - HALF_CAP, y + HALF_CAP], [x + HALF_CAP, y - HALF_CAP], 0.22);
    context.fillStyle = surface.theme.ai;
    context.globalAlpha = isDown ? 1 : 0.16;
    context.fill();
    context.globalAlpha = 1;

    const corner = at([x - HALF_CAP, y + HALF_CAP]);
    context.save();
    context.translate(corner.x, corner.y);
    context.scale((2 * HALF_CAP * size) / 24, (2 * HALF_CAP * size) / 24);
    context.strokeStyle = isDown ? surface.theme.background : surface.theme.ai;
    context.lineWidth = 2.2;
    context.lineCap = context.lineJoin = "round";
    context.stroke(/** @type {Path2D} */ (PATHS.get(key)));
    context.restore();
  });
}
