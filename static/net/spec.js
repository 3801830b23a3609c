// A SPEC names an agent and its parameters: "name" or "name:key=value,key=value".

/** @import { Values } from "./protocol.js" */

/** @param {string} spec */
export function parseSpec(spec) {
  const [name, pairs] = splitOnce(spec, ":");
  const entries = pairs.split(",").map((pair) => splitOnce(pair, "="));
  return { name, values: Object.fromEntries(entries.filter(([key]) => key)) };
}

/**
 * @param {string} name
 * @param {Values} values
 */
export function writeSpec(name, values) {
  const pairs = Object.entries(values).map(([key, value]) => `${key}=${value}`);
  return pairs.length > 0 ? `${name}:${pairs.join(",")}` : name;
}

/**
 * @param {string} text
 * @param {string} separator
 */
function splitOnce(text, separator) {
  const [first, ...rest] = text.split(separator);
  return [first.trim(), rest.join(separator).trim()];
}
