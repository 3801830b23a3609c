// Asks the server for one agent's view of a position, and for deeper ones while the position stays on show.

/** @import { Insight, TreeNode } from "../../types.js" */
import { request } from "../../net/http.js";
import { messageOf } from "../../ui/toast.js";

/**
 * @typedef {object} Advice
 * @property {any} action
 * @property {Insight} insight
 * @property {TreeNode | null} tree
 * @property {number} level
 * @property {number} levels
 * @property {{caption: string, chances: [action: any, chance: number][]} | null} scale
 */

/** @typedef {{advice?: Advice, error?: string}} Finding Empty until the first answer. */

/** A position that is only passed on the way to another is never asked about, and seldom searched deeply. */
const [FIRST_DELAY_MS, DEEPER_DELAY_MS] = [60, 500];
const POSITIONS_REMEMBERED = 300;

/**
 * @param {string} game
 * @param {(finding: Finding) => void} show
 * @returns {(agent: string, position: object | null) => void} Says what is on show. Null ends the asking.
 */
export function createAdviser(game, show) {
  /** @type {Map<string, Advice>} By question, the oldest first. */
  const known = new Map();
  /** @type {Promise<unknown>[]} The latest first look and deeper look, so that one of each is out at a time. */
  const asking = [Promise.resolve(), Promise.resolve()];
  /** @type {{key: string, agent: string, position: object} | null} */
  let wanted = null;

  /** @param {NonNullable<typeof wanted>} question */
  async function deepen(question) {
    const { key, agent, position } = question;
    for (let level = (known.get(key)?.level ?? -1) + 1; level < (known.get(key)?.levels ?? 1); level++) {
      await new Promise((resolve) => setTimeout(resolve, level ? DEEPER_DELAY_MS : FIRST_DELAY_MS));
      await untilVisible();
      const lane = Math.min(level, 1);
      await asking[lane];
      if (wanted !== question) return;
      const reply = request(`/app/games/${game}/advice`, { position, agent, level });
      asking[lane] = reply.catch(() => {});
      const advice = { ...(await reply), level };
      if (level > (known.get(key)?.level ?? -1)) known.set(key, advice);
      if (known.size > POSITIONS_REMEMBERED) known.delete(known.keys().next().value ?? "");
      if (wanted === question) show({ advice });
    }
  }

  return (agent, position) => {
    const key = JSON.stringify([agent, position]);
    if (position ? key === wanted?.key : !wanted) return;
    const question = (wanted = position && { key, agent, position });
    show({ advice: known.get(key) });
    if (!question) return;
    deepen(question).catch((error) => {
      if (wanted === question) show({ advice: known.get(key), error: messageOf(error) });
    });
  };
}

async function untilVisible() {
  if (!document.hidden) return;
  await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
}
