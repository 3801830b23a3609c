// What games/snake does with a person's keys, short of a new apple or an ending.

/** @import { Point, Prediction } from "../../types.js" */
import { OFFSETS, OPPOSITE } from "../../board/directions.js";

/** @typedef {{turns: string[], last_move: string | null, waited: number}} Driver */
/** @typedef {{width: number, height: number, body: Point[], apple: Point | null}} Position */

const PACE_MS = 125;
const MAX_QUEUED_TURNS = 2;

/** @type {(one: Point, other: Point | null) => boolean} */
const isSame = (one, other) => one[0] === other?.[0] && one[1] === other[1];

/** @param {Position} position */
function headingOf({ body: [head, neck] }) {
  if (!neck) return null;
  return Object.keys(OFFSETS).find((way) => isSame(OFFSETS[way], [head[0] - neck[0], head[1] - neck[1]]));
}

/** @type {Prediction<Driver, Position>} */
export const prediction = {
  play(position, action) {
    const { width, height, body, apple } = position;
    /** @type {Point} */
    const head = [body[0][0] + OFFSETS[action][0], body[0][1] + OFFSETS[action][1]];
    const [ate, trunk] = [isSame(head, apple), body.slice(0, -1)];
    const isInside = head[0] >= 0 && head[0] < height && head[1] >= 0 && head[1] < width;
    const fillsBoard = ate && body.length + 1 === width * height;
    if (!isInside || trunk.some((cell) => isSame(cell, head)) || fillsBoard) return null;
    return {
      position: { ...position, body: [head, ...(ate ? body : trunk)], apple: ate ? null : apple },
      effects: { ate },
    };
  },

  key(driver, position, key) {
    const facing = headingOf(position);
    const heading = driver.turns.at(-1) ?? facing ?? driver.last_move;
    const isIgnored = key === heading || (facing && OPPOSITE[key] === heading);
    if (isIgnored || driver.turns.length === MAX_QUEUED_TURNS) return [driver, null];
    return [{ ...driver, turns: [...driver.turns, key] }, null];
  },

  clock: {
    holdable: [],

    dueIn: ({ turns, last_move: lastMove, waited }, { body }) =>
      body.length > 1 || turns.length > 0 || lastMove ? PACE_MS - waited : null,

    tick(driver, position, ticks) {
      if (driver.waited + ticks < PACE_MS) return [{ ...driver, waited: driver.waited + ticks }, null];
      const facing = headingOf(position);
      const turns = driver.turns.slice(Number(OPPOSITE[driver.turns[0]] === facing));
      const move = turns[0] ?? facing ?? driver.last_move;
      return [{ ...driver, turns: turns.slice(1), last_move: move, waited: 0 }, move];
    },

    view: ({ turns }) => (turns.length > 0 ? { turn: turns[0] } : {}),
  },
};
