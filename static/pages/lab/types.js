// What the server says of the lab. Types only.

/** @import { Scene } from "../../types.js" */
/** @import { Field, Thought, Values } from "../../net/protocol.js" */

/**
 * @typedef {object} Learner
 * @property {string} game
 * @property {string} agent
 * @property {string} description
 * @property {Field[]} parameters
 * @property {Values} settings Where training differs from the game's defaults.
 * @property {string} step_unit
 * @property {string} score_unit
 * @property {number} slowest_pace
 */

/** @typedef {{id: string, game: string, agent: string, parameters: Values, settings: Values}} Card */
/** @typedef {[steps: number, score: number][]} Curve */
/** @typedef {Card & {steps: number, running: boolean, curve: Curve, owner?: string | null}} StoredRun */

/**
 * @typedef {object} Saved
 * @property {string} id
 * @property {string} game
 * @property {string} agent
 * @property {string} name
 * @property {string} spec
 * @property {Values} settings Those of the game in which they were trained.
 * @property {string | null} board The race's board that is most like it.
 * @property {boolean} [deletable]
 */

/** @typedef {{host: boolean, runs: StoredRun[], others: StoredRun[], saved: Saved[]}} Kept */

/**
 * A frame carries its last four fields only when they have changed, and an idle one only its status.
 * @typedef {object} LabFrame
 * @property {"idle" | "waiting" | "warming" | "training" | "paused" | "finished" | "stopped"} status
 * @property {string | null} [error]
 * @property {number | null} [pace]
 * @property {number} [steps]
 * @property {number} [stored_steps]
 * @property {number} [ahead] While it waits, the runs that start before it.
 * @property {Card} [card]
 * @property {Curve} [curve]
 * @property {Scene & {score: number}} [scene]
 * @property {Thought | null} [thought]
 */

export {};
