// What games/pacman does with Pac-Man himself. The ghosts, and whatever comes of meeting one, are the server's.

/** @import { Point, Prediction } from "../../types.js" */
import { OFFSETS } from "../../board/directions.js";

/** @typedef {[direction: string, roundsLeft: number]} Turn */
/** @typedef {{held: string[], turns: Turn[], waited: number}} Driver */
/**
 * @typedef {object} Position
 * @property {string} rules
 * @property {string[]} maze
 * @property {Point} pacman
 * @property {string | null} heading
 * @property {{scared: number}[]} ghosts
 * @property {boolean} caught
 * @property {number} moves
 * @property {number} level
 * @property {number} clock
 */

const TURN_MEMORY_ROUNDS = 3;
const MAX_QUEUED_TURNS = 4;
const BETWEEN_LIVES_MS = 2000;
const READY_MS = 1500;
const BARRIERS = "%-";
/** @type {Record<string, string>} */
const FOOD = { ".": "pellet", o: "capsule" };

/** @param {{maze: string[], rules: string}} position */
export const isCleared = ({ maze, rules }) =>
  !maze.some((row) => (rules === "arcade" ? /[.o]/ : /\./).test(row));

/** @param {Position} position */
const isReady = ({ rules, moves, clock, heading }) => rules === "arcade" && moves > 0 && !clock && !heading;

/** @param {Position} position */
function roundMs({ rules, level }) {
  const roundsPerSecond = rules !== "arcade" ? 6 : level === 1 ? 7.5 : level <= 4 ? 8.5 : 9.5;
  return Math.round(1000 / roundsPerSecond);
}

/** @param {Position} position */
function paceOf(position) {
  if (position.caught || isCleared(position)) return BETWEEN_LIVES_MS;
  return isReady(position) ? READY_MS : roundMs(position);
}

/** @type {(driver: Driver, position: Position) => number} */
const dueIn = ({ waited }, position) => (position.moves ? paceOf(position) - waited : 0);

/**
 * Returns the cell that an action leads to, or null if the way is barred.
 * @param {Position} position
 * @param {string} action
 * @returns {Point | null}
 */
function beyond({ maze, pacman }, action) {
  const [down, across] = OFFSETS[action] ?? [0, 0];
  const [height, width] = [maze.length, maze[0].length];
  const [row, column] = [(pacman[0] + down + height) % height, (pacman[1] + across + width) % width];
  return BARRIERS.includes(maze[row][column]) ? null : [row, column];
}

/**
 * Returns this round's action, and the turns that still wait.
 * @param {Driver} driver
 * @param {Position} position
 * @returns {[string, Turn[]]}
 */
function steer({ held, turns }, position) {
  const taken = turns.findIndex(
    ([way], index) => beyond(position, way) && (!index || way !== position.heading),
  );
  if (taken >= 0) return [turns[taken][0], turns.slice(taken + 1)];
  const wishes = [held.at(-1), position.heading, ...held.toReversed()];
  return [wishes.find((wish) => wish && beyond(position, wish)) ?? "stop", turns];
}

/** @type {Prediction<Driver, Position>} */
export const prediction = {
  play(position, action) {
    const { ghosts, heading, moves, clock } = position;
    const pacman = beyond(position, action);
    if (!pacman || position.caught || isCleared(position)) return null;
    const [row, column] = pacman;
    const ate = FOOD[position.maze[row][column]] ?? null;
    const text = position.maze[row];
    const maze = ate
      ? position.maze.with(row, `${text.slice(0, column)} ${text.slice(column + 1)}`)
      : position.maze;
    const after = {
      ...position,
      maze,
      pacman,
      heading: action === "stop" ? heading : action,
      moves: moves + 1,
    };
    if (position.rules === "arcade" && !ghosts.some(({ scared }) => scared)) after.clock = clock + 1;
    return isCleared(after) ? null : { position: after, effects: { ate, ghosts: [] } };
  },

  key(driver, _position, key, down) {
    const held = driver.held.filter((other) => other !== key);
    if (!down) return [{ ...driver, held }, null];
    const earlier = driver.turns.at(-1)?.[0] === key ? driver.turns.slice(0, -1) : driver.turns;
    /** @type {Turn[]} */
    const turns = [...earlier, [key, TURN_MEMORY_ROUNDS]];
    return [{ ...driver, held: [...held, key], turns: turns.slice(-MAX_QUEUED_TURNS) }, null];
  },

  clock: {
    holdable: Object.keys(OFFSETS),
    dueIn,

    tick(driver, position, ticks) {
      if (ticks < dueIn(driver, position)) return [{ ...driver, waited: driver.waited + ticks }, null];
      const [action, turns] = steer(driver, position);
      const [way, roundsLeft] = turns[0] ?? [];
      const ages = way && !driver.held.includes(way);
      const older = ages ? turns.with(0, [way, roundsLeft - 1]).slice(Number(roundsLeft === 1)) : turns;
      return [{ ...driver, turns: older, waited: 0 }, action];
    },

    view: ({ turns }, position, known) => ({
      ...known,
      ready: isReady(position),
      stride: roundMs(position) / paceOf(position),
      turn: turns[0]?.[0] ?? null,
    }),
  },
};
