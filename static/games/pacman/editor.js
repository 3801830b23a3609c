// Sets up a maze: its walls and food are painted, and Pac-Man and the ghosts are put down or dragged.

/** @import { Point } from "../../types.js" */
import { gridCells, isSameCell } from "../../board/cells.js";
import guide from "./file.js";

/** @typedef {{at: Point, scared?: number}} Ghost */
/** @typedef {{rules: string, maze: string[], full_maze?: string[], pacman: Point, ghosts: Ghost[], caught: boolean}} Position */

const MAX_GHOSTS = 6;
const SCARED_MOVES = 40;
/** @type {Record<string, string>} */
const PAINTS = { Wall: "%", Floor: " ", Pellet: ".", Capsule: "o", Door: "-" };
const [SOLID, STARTS, FOOD] = ["%-", "PG1234", ".o"];

/** @type {(maze: string[], cell: Point) => string} */
const markAt = (maze, [row, column]) => maze[row][column];

/** @type {(maze: string[], cell: Point, mark: string) => string[]} */
const marked = (maze, [row, column], mark) =>
  maze.with(row, maze[row].slice(0, column) + mark + maze[row].slice(column + 1));

/** @type {(ghost: Ghost) => Point} A scared one may be between two cells. */
const cellOf = ({ at }) => [Math.round(at[0]), Math.round(at[1])];

/**
 * Nobody is walled in where they stand, and only a wall or a door takes the place of a start mark.
 * @param {Position} position
 * @param {Point[]} path
 * @param {string} mark
 */
function painted(position, path, mark) {
  const standing = [position.pacman, ...position.ghosts.map(cellOf)];
  const takesPaint = (/** @type {Point} */ cell) =>
    SOLID.includes(mark)
      ? !standing.some((each) => isSameCell(each, cell))
      : !STARTS.includes(markAt(position.maze, cell));
  return path.filter(takesPaint).reduce((maze, cell) => marked(maze, cell, mark), position.maze);
}

/**
 * Gives Pac-Man and each ghost a start mark, and the next level the same walls.
 * @param {Position} position
 * @returns {Position}
 */
function mended(position) {
  let { maze } = position;
  if (!maze.join().includes("P")) maze = marked(maze, position.pacman, "P");
  const homes = () => maze.join().match(/[G1-4]/g)?.length ?? 0;
  for (const cell of position.ghosts.map(cellOf).reverse()) {
    if (homes() < position.ghosts.length && !STARTS.includes(markAt(maze, cell)))
      maze = marked(maze, cell, "G");
  }
  const full = position.full_maze?.map((line, row) =>
    maze[row].replace(/ /g, (floor, column) => (FOOD.includes(line[column]) ? line[column] : floor)),
  );
  return { ...position, maze, caught: false, ...(full && { full_maze: full }) };
}

/**
 * A tap puts a ghost down or takes it away. A drag moves one.
 * @param {Position} position
 * @param {Point[]} path
 * @param {number} scared
 */
function withGhost({ ghosts }, path, scared) {
  const held = ghosts.findIndex((ghost) => isSameCell(cellOf(ghost), path[0]));
  const ghost = { at: path[path.length - 1], scared };
  if (held < 0) return [...ghosts, ghost].slice(0, MAX_GHOSTS);
  const isOnlyTapped = path.length === 1 && Boolean(ghosts[held].scared) === Boolean(scared);
  return isOnlyTapped ? ghosts.toSpliced(held, 1) : ghosts.with(held, ghost);
}

/** @type {import("../../pages/analysis/types.js").Editor<Position>} */
export default {
  guide: "Choose what to put down, then tap or drag. Tap a ghost to take it away, or drag it to move it.",
  forms: "a maze in the .lay format: % wall, . pellet, o capsule, P Pac-Man, G ghost",
  example: guide.example,
  cells: ({ maze }) => gridCells(maze.length, maze[0].length),
  tools: ({ rules }) =>
    ["Pac-Man", "Ghost", "Scared", ...Object.keys(PAINTS)]
      .filter((id) => id !== "Door" || rules === "arcade")
      .map((id) => ({ id })),
  cleared: (position) => mended({ ...position, maze: position.maze.map((row) => row.replace(/[.o]/g, " ")) }),

  stroke({ position, tool }, path) {
    if (tool in PAINTS)
      return { position: mended({ ...position, maze: painted(position, path, PAINTS[tool]) }) };
    const open = path.filter((cell) => !SOLID.includes(markAt(position.maze, cell)));
    if (open.length === 0) return {};
    if (tool !== "Pac-Man") {
      const ghosts = withGhost(position, open, tool === "Scared" ? SCARED_MOVES : 0);
      return { position: mended({ ...position, ghosts }) };
    }
    const pacman = open[open.length - 1];
    return { position: mended({ ...position, pacman, maze: painted(position, [pacman], " ") }) };
  },
};
