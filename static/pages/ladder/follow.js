// Keeps up with a ladder's table, and says how it is doing.

import { request } from "../../net/http.js";
import { byId, setText } from "../../ui/dom.js";
import { counted } from "../../ui/format.js";

/**
 * @typedef {{value: number, low: number, high: number, games: number, faults: number}} Standing
 * @typedef {Standing & {agent: string, rank: number, version: number, yardstick: boolean}} Place
 * @typedef {{agents: Place[], waiting: string[], broken: string[], settled: boolean}} Table
 */

const POLL_MS = 2000;
const NAMED_AGENTS = 3;

export const game = byId("ladder").dataset.game ?? "";
export const address = `/app/ladders/${game}`;

/** @param {(table: Table) => void} onChange */
export async function followLadder(onChange) {
  for (let shown = ""; ;) {
    if (!document.hidden || !shown) {
      /** @type {Table | null} */
      const table = await request(address).catch(() => null);
      setText(byId("state"), table ? describe(table) : "The server does not answer. Trying again…");
      if (table && JSON.stringify(table) !== shown) {
        shown = JSON.stringify(table);
        onChange(table);
      }
    }
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

/** @param {Table} table */
function describe({ agents, waiting, settled }) {
  if (settled)
    return agents.length ? "Settled. It plays again when an agent changes." : "No agent has entered.";
  const who = waiting.length > NAMED_AGENTS ? counted(waiting.length, "agent") : waiting.join(", ");
  return who ? `Playing. Still to be placed: ${who}.` : "Playing the games that say most about the order…";
}

/**
 * Returns a function that gives a value's place on the table's scale, as a CSS percentage.
 * @param {Place[]} places
 */
export function scaleOf(places) {
  const least = Math.min(...places.map(({ low }) => low));
  const span = Math.max(...places.map(({ high }) => high)) - least || 1;
  return (/** @type {number} */ value) => `${(100 * (value - least)) / span}%`;
}
