// The page's look, as canvases need it. The style sheet is the one source of colours.

/** @import { Theme } from "../types.js" */
import { onPreference, preference } from "./preferences.js";

/**
 * @typedef {object} Look
 * @property {Theme & Record<"line" | "good" | "danger" | "violet" | "pink", string>} theme
 * @property {boolean} reducedMotion
 * @property {boolean} colourBlind
 */

const systemMotion = matchMedia("(prefers-reduced-motion: reduce)");
/** @type {Set<() => void>} */
const listeners = new Set();
let look = apply();

export function currentLook() {
  return look;
}

/**
 * @param {() => void} listener
 * @returns {() => void} Stops listening.
 */
export function onLook(listener) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** @returns {Look} */
function apply() {
  const root = document.documentElement;
  const dark = !preference("light", false);
  const reducedMotion = preference("reducedMotion", systemMotion.matches);
  root.dataset.theme = dark ? "dark" : "light";
  root.toggleAttribute("data-reduced-motion", reducedMotion);

  const style = getComputedStyle(root);
  const token = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`).trim();
  const theme = {
    dark,
    background: token("background"),
    panel: token("panel"),
    line: token("line"),
    text: token("text"),
    muted: token("muted"),
    person: token("person"),
    ai: token("ai"),
    good: token("good"),
    danger: token("danger"),
    violet: token("violet"),
    pink: token("pink"),
    font: token("font"),
    titleFont: token("title-font"),
  };
  return { theme, reducedMotion, colourBlind: preference("colourBlind", false) };
}

function refresh() {
  look = apply();
  for (const listener of listeners) listener();
}

systemMotion.addEventListener("change", refresh);
onPreference((name) => {
  if (["light", "reducedMotion", "colourBlind"].includes(name)) refresh();
});
