// The walls of any maze, as rounded outlines that stand back from the corridors.

/** @import { Palette } from "./palette.js" */
/** @typedef {[number, number]} Corner A point [x, y] where cells meet. */

const INSET = 0.3;
const RADIUS = 0.5;
/** Clockwise, so that the next entry is a right turn. */
const STEPS = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
];
/** Where each of those steps starts, on a cell's border. */
const STARTS = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 1],
];

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string[]} maze
 * @param {number} size A cell's side, in CSS pixels.
 * @param {Palette} palette
 * @param {boolean} lit Whether the walls flash for a cleared maze.
 */
export function paintWalls(context, maze, size, palette, lit) {
  const glow = size * 0.55 * context.getTransform().a;
  context.scale(size, size);
  context.lineCap = "round";
  context.lineWidth = Math.max(0.1, 1 / size);
  paintDoors(context, maze, palette);

  const path = new Path2D();
  for (const corners of outlines(maze)) addRounded(path, corners);
  context.fillStyle = palette.wallFill;
  context.fill(path);
  context.strokeStyle = lit ? palette.flash : palette.wall;
  context.shadowColor = lit ? palette.flash : palette.glow;
  context.shadowBlur = glow;
  context.stroke(path);
  context.stroke(path);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string[]} maze
 * @param {Palette} palette
 */
function paintDoors(context, maze, palette) {
  context.beginPath();
  maze.forEach((text, row) => {
    for (const { index: column } of text.matchAll(/-/g)) {
      const reach = 0.5 + INSET;
      const [across, down] = "%-".includes(text[column - 1]) ? [reach, 0] : [0, reach];
      context.moveTo(column + 0.5 - across, row + 0.5 - down);
      context.lineTo(column + 0.5 + across, row + 0.5 + down);
    }
  });
  context.strokeStyle = palette.door;
  context.stroke();
}

/**
 * Walks round every block of wall with the wall on the right hand, noting each corner moved in by INSET.
 * @param {string[]} maze
 * @returns {Corner[][]}
 */
function outlines(maze) {
  const edges = exposedEdges(maze);
  const loops = [];
  for (const first of edges) {
    let [x, y, way] = first.split(",").map(Number);
    /** @type {Corner[]} */
    const corners = [];
    let edge;
    do {
      const [dx, dy] = STEPS[way];
      [x, y] = [x + dx, y + dy];
      const turn = [1, 0, 3].find((by) => edges.has(`${x},${y},${(way + by) % 4}`)) ?? 0;
      way = (way + turn) % 4;
      if (turn) corners.push([x - INSET * (dy + STEPS[way][1]), y + INSET * (dx + STEPS[way][0])]);
      edge = `${x},${y},${way}`;
      edges.delete(edge);
    } while (edge !== first);
    loops.push(corners);
  }
  return loops;
}

/**
 * Each side of a wall cell that faces something else, as "x,y,way".
 * @param {string[]} maze
 */
function exposedEdges(maze) {
  /** @type {Set<string>} */
  const edges = new Set();
  maze.forEach((text, row) => {
    for (const { index: column } of text.matchAll(/%/g)) {
      STEPS.forEach(([dx, dy], way) => {
        if (maze[row - dx]?.[column + dy] === "%") return;
        edges.add(`${column + STARTS[way][0]},${row + STARTS[way][1]},${way}`);
      });
    }
  });
  return edges;
}

/**
 * @param {Path2D} path
 * @param {Corner[]} corners
 */
function addRounded(path, corners) {
  const corner = (/** @type {number} */ index) => corners[(index + corners.length) % corners.length];
  const side = (/** @type {number} */ index) =>
    Math.hypot(corner(index + 1)[0] - corner(index)[0], corner(index + 1)[1] - corner(index)[1]);
  path.moveTo((corner(-1)[0] + corner(0)[0]) / 2, (corner(-1)[1] + corner(0)[1]) / 2);
  corners.forEach((point, index) => {
    path.arcTo(...point, ...corner(index + 1), Math.min(RADIUS, side(index - 1) / 2, side(index) / 2));
  });
  path.closePath();
}
