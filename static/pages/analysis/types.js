// The contract between the analysis board and a game's `editor.js`. Types only.

/** @import { Point, Scene } from "../../types.js" */
/** @import { Field, Values } from "../../net/protocol.js" */

/** @typedef {{id: string, label?: string, face?: string, ink?: string}} Chip A button, and its colours. */

/**
 * A position that is being set up, which need not be legal.
 * @template [P=any]
 * @typedef {{position: P, tool: string, cursor: Point}} Draft
 */

/**
 * No function changes what it is given.
 * @template [P=any]
 * @typedef {object} Editor
 * @property {string} guide How to set a position up, in a line.
 * @property {string} forms What may be pasted besides JSON, to follow "Paste JSON, or".
 * @property {string} example
 * @property {(position: P) => Point[]} cells Those that can be edited, in reading order.
 * @property {(draft: Draft<P>, path: Point[]) => Partial<Draft<P>>} stroke A tap, or a drag through cells.
 * @property {(position: P) => P} cleared
 * @property {(position: P) => Chip[]} [tools] One of them is always chosen.
 * @property {Chip[]} [pad] Keys that act when they are tapped, or when their id is typed.
 * @property {(draft: Draft<P>, id: string) => Partial<Draft<P>>} [press]
 * @property {boolean} [showsCursor] Whether the pad writes at the cursor.
 * @property {{fields: Field[], read: (position: P) => Values, write: (position: P, values: Values) => P}} [form]
 * @property {(scene: Scene, key: string) => {view?: object, action?: any}} [steer] Where a key is not the
 *   name of a move: what the key does to the scene's `view`, or the move that it completes.
 */

export {};
