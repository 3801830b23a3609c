import { agentName } from "../../ui/players.js";

export const PERSON = "person";

/**
 * A short name for each lane. Lanes that would share one show their parameters, or else a number.
 * @param {string[]} specs
 */
export function laneNames(specs) {
  const short = specs.map((spec) => (spec === PERSON ? "You" : agentName(spec)));
  const shared = (/** @type {string[]} */ names, /** @type {string} */ name) =>
    names.indexOf(name) !== names.lastIndexOf(name);
  const longer = short.map((name, lane) => (shared(short, name) ? specs[lane] : name));
  return longer.map((name, lane) => (shared(longer, name) ? `${name} (${lane + 1})` : name));
}
