// What the server says of a race. Types only.

/** @import { Scene } from "../../types.js" */

/** @typedef {Scene & {score: number, run: number, best: number, used: number, fault: string | null}} LaneState */

/**
 * @typedef {object} Card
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
 * @property {number[]} places
 * @property {Card} [card]
 */

export {};
