// Reviews as the server sends them, and their words.

/** @import { Shape } from "../types.js" */
import { request } from "../net/http.js";

/** @typedef {"inaccuracy" | "mistake" | "blunder"} Label */
/** @typedef {{played: any, better: any, good: any[], why: string | null, played_shapes: Shape[], better_shapes: Shape[]}} Advice */
/** @typedef {{caption: string, best: number, played: number, advice: Advice}} Judgement Of a move with a label. */
/** @typedef {{index: number, seat: number, label: Label, judgement: Judgement, position: any}} Fault */
/** @typedef {{accuracy: number | null, judged: number, moves: number, counts: Partial<Record<Label, number>>}} Side */

/**
 * @typedef {object} Report
 * @property {number} line
 * @property {number} length
 * @property {string} title
 * @property {boolean} is_opposed Whether one side's chance is what the other's leaves.
 * @property {[index: number, seat: number, chance: number][]} chances
 * @property {Fault[]} faults
 * @property {Side[]} sides
 */

/** @type {Record<Label, {sign: string, plural: string, colour: "violet" | "person" | "danger"}>} */
export const LABELS = {
  inaccuracy: { sign: "?!", plural: "inaccuracies", colour: "violet" },
  mistake: { sign: "?", plural: "mistakes", colour: "person" },
  blunder: { sign: "??", plural: "blunders", colour: "danger" },
};
const POLL_MS = 400;

/** @param {number} chance */
export function formatChance(chance) {
  return `${Math.round(100 * chance)}%`;
}

/**
 * Has a line reviewed, unless that is done, and waits for the report.
 * @param {string} game The id of a finished game.
 * @param {number} line
 * @param {(share: number) => boolean} onProgress Returns false to stop waiting. The review goes on.
 * @returns {Promise<Report | null>}
 */
export async function fetchReview(game, line, onProgress) {
  for (;;) {
    const { report, progress } = await request(`/app/reviews/${game}/${line}`, {});
    if (report || !onProgress(progress)) return report;
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}
