// What this browser remembers. It still works, for one page, where storage is blocked or full.

const PREFIX = "pentacade.v1.";

/** @type {Map<string, unknown>} */
const known = new Map();
/** @type {Set<(name: string) => void>} */
const listeners = new Set();

/**
 * The remembered value, unless there is none or it is of another type than the fallback.
 * @template Value
 * @param {string} name
 * @param {Value} fallback
 * @returns {Value}
 */
export function preference(name, fallback) {
  if (!known.has(name)) known.set(name, read(name));
  const value = known.get(name);
  return value !== null && typeof value === typeof fallback ? /** @type {Value} */ (value) : fallback;
}

/**
 * @param {string} name
 * @param {unknown} value
 */
export function remember(name, value) {
  known.set(name, value);
  try {
    localStorage.setItem(PREFIX + name, JSON.stringify(value));
  } catch {
    // The value lasts as long as this page.
  }
  announce(name);
}

/**
 * Hears of every change, other tabs' too.
 * @param {(name: string) => void} listener
 */
export function onPreference(listener) {
  listeners.add(listener);
}

/** @param {string} name */
function read(name) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + name) ?? "null");
  } catch {
    return null;
  }
}

/** @param {string} name */
function announce(name) {
  for (const listener of listeners) listener(name);
}

addEventListener("storage", ({ key }) => {
  if (!key?.startsWith(PREFIX)) return;
  const name = key.slice(PREFIX.length);
  known.delete(name);
  announce(name);
});
