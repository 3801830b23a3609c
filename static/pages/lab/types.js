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

/** @typedef {{game: string, agent: string, parameters: Values, settings: Values, seed: number}} Card */
/** @typedef {[steps: number, score: number][]} Curve */

/**
 * A frame carries its last four fields only when they have changed.
 * @typedef {object} LabFrame
 * @property {"warming" | "training" | "paused" | "finished" | "stopped"} status
 * @property {string | null} error
 * @property {number | null} pace
 * @property {number} steps
 * @property {Card} [card]
 * @property {Curve} [curve]
 * @property {Scene & {score: number}} [scene]
 * @property {Thought | null} [thought]
 */

export {};
