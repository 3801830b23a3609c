// Where everything goes, in board coordinates: the well, with a panel on each side and sky above.

/** @import { Point } from "../../types.js" */

export const WIDTH = 10;
const EDGE = 0.3;
const SMALLEST_PANEL_HEIGHT = 14;

/**
 * @typedef {object} Layout
 * @property {number} side The width of each panel, in cells.
 * @property {number} top The y of the picture's highest row.
 * @property {number} columns
 * @property {number} rows
 */

/**
 * @param {{rules: string, height: number, previews: number, mode?: string}} position
 * @returns {Layout}
 */
export function layoutOf({ rules, height, previews, mode }) {
  const hasPanels = rules === "guideline" || previews > 0;
  // A piece under research rules turns above the well, so it needs the whole of its box there.
  const sky = rules === "guideline" ? 2 : 4;
  const top = Math.max(height + sky, hasPanels ? SMALLEST_PANEL_HEIGHT : 0) - 1;
  // In a battle, the meter of garbage stands between the well and its panel.
  const side = mode === "versus" ? 3.85 : hasPanels ? 3.3 : 1.9;
  return { side, top, columns: WIDTH + 2 * (side + EDGE), rows: top + 1 + 2 * EDGE };
}

/**
 * @param {Layout} layout
 * @param {Point} point
 * @param {number} width
 * @param {number} height
 */
export function place({ top, columns, rows }, [x, y], width, height) {
  const size = Math.min(width / columns, height / rows);
  return { x: width / 2 + (x - (WIDTH - 1) / 2) * size, y: height / 2 + (top / 2 - y) * size, size };
}
