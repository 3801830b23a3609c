// Tetris in the mover's own well. Where garbage has its hole, and what a clear cancels, are the server's.

/** @import { PredictedClock, Prediction } from "../../types.js" */
/** @import { Driver } from "../tetris/driver.js" */
/** @import { Position } from "../tetris/prediction.js" */
import { WIDTH } from "../tetris/layout.js";
import { entryPose, fits } from "../tetris/motion.js";
import { prediction as solo } from "../tetris/prediction.js";

/**
 * @typedef {object} Side
 * @property {Position & {moves: number, back_to_back?: boolean, locked_out?: boolean}} well
 * @property {number[]} incoming
 * @property {number} wins
 * @property {number} pieces
 * @property {number} attack
 */

/**
 * @typedef {object} Battle
 * @property {Side[]} sides
 * @property {number} turn
 * @property {number} rounds
 * @property {number} ticks
 * @property {boolean} [isUnsure] A predicted lock met garbage, so the next piece can be steered but not locked.
 */

const { key, clock } =
  /** @type {{key: NonNullable<typeof solo.key>, clock: PredictedClock<Driver, Position>}} */ (solo);

/** @param {Battle} battle */
const ownWell = ({ sides, turn }) => sides[turn].well;

/** @type {(step: [Driver, any]) => [{well: Driver}, any]} */
const wrapped = ([well, action]) => [{ well }, action];

/** @param {number[]} incoming */
export const rowsOf = (incoming) => incoming.reduce((sum, rows) => sum + rows, 0);

/** @type {Prediction<{well: Driver}, Battle>} */
export const prediction = {
  withMover: (battle, turn) => ({ ...battle, turn }),

  play(battle, action) {
    const [side, seat] = [battle.sides[battle.turn], battle.turn];
    const move = action.cells && battle.isUnsure ? null : solo.play(side.well, action);
    if (!move) return null;
    const { cleared } = /** @type {{cleared?: number[]}} */ (move.effects);
    const risen = cleared?.length === 0 ? rowsOf(side.incoming) : 0;
    const well = { ...move.position, moves: side.well.moves + 1 };
    if (risen) {
      well.rows = [...well.rows, ...Array(risen).fill("#".repeat(WIDTH))];
      if (well.piece && !fits(well, (well.active = entryPose(well)))) return null;
    }
    const sides = battle.sides.with(seat, { ...side, well, incoming: risen ? [] : side.incoming });
    const isUnsure = battle.isUnsure || (Boolean(cleared) && side.incoming.length > 0);
    return { ...move, position: { ...battle, sides, isUnsure }, effects: { ...move.effects, seat, risen } };
  },

  key: ({ well }, battle, name, down) => wrapped(key(well, ownWell(battle), name, down)),

  clock: {
    holdable: clock.holdable,
    dueIn: ({ well }, battle) => clock.dueIn(well, ownWell(battle)),
    tick: ({ well }, battle, ticks) => wrapped(clock.tick(well, ownWell(battle), ticks)),
    view: ({ well }, battle, known) => clock.view(well, ownWell(battle), known),
  },
};
