// What the server says of a race. Types only.

/** @import { Frame } from "../../net/protocol.js" */

/** @typedef {Frame & {run: number, best: number, used: number, fault: string | null}} LaneState */

/**
 * @typedef {object} Card
 * @property {string | number} id
 * @property {string[]} lanes SPECs, or "person".
 * @property {number} seed
 * @property {number | null} budget
 */

/**
 * A frame carries a lane, or the card, only when it has changed.
 * @typedef {object} RaceFrame
 * @property {number} n
 * @property {"warming" | "ready" | "running" | "paused" | "over"} status
 * @property {number} moves
 * @property {number} input The number of the person's last key that was dealt with.
 * @property {(number | null)[]} places Null for a lane with a fault.
 * @property {Card} [card]
 */

export {};
