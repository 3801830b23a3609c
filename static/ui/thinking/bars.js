// Candidates and features, as rows of bars.

/** @import { Insight } from "../../types.js" */
/** @import { Child } from "../dom.js" */
import { h } from "../dom.js";
import { formatCompact, formatNumber, labelOf } from "../format.js";

/** @typedef {NonNullable<Insight["candidates"]>[number]} Candidate */

const MAX_CANDIDATES = 5;
const MAX_FEATURES = 12;
/** Values within this share of each other look alike, so the others are shown as gaps to the first. */
const CLOSE = 0.2;
const SHORTEST_BAR = 0.12;

/**
 * The chosen move, then the best of the rest. `gaps` says that the rest are measured from the first.
 * @param {Candidate[]} candidates
 * @param {any} chosen
 * @param {(action: any) => string} nameAction
 */
export function candidateRows(candidates, chosen, nameAction) {
  const chosenText = JSON.stringify(chosen);
  const picked = candidates.find(({ action }) => JSON.stringify(action) === chosenText);
  const byVisits = candidates.every(({ visits }) => visits != null);
  const merit = (/** @type {Candidate} */ { value, visits }) => (byVisits ? visits : value) ?? NaN;
  const rank = (/** @type {Candidate} */ each) =>
    Number.isNaN(merit(each)) ? -Number.MAX_VALUE : merit(each);
  const others = candidates.filter((each) => each !== picked).sort((one, other) => rank(other) - rank(one));
  const shown = (picked ? [picked, ...others] : others).slice(0, MAX_CANDIDATES);

  const merits = shown.map(merit).filter(Number.isFinite);
  const [least, most] = [byVisits ? 0 : Math.min(...merits), Math.max(...merits)];
  const top = shown[0]?.value ?? 0;
  const gaps = Math.abs(top) >= 100 && Math.abs(top - (shown[1]?.value ?? 0)) < CLOSE * Math.abs(top);

  const rows = shown.map((candidate, index) => {
    const { action, value, visits, risk } = candidate;
    const share = most > least ? (merit(candidate) - least) / (most - least) : 1;
    const length = Number.isNaN(merit(candidate)) ? 0 : SHORTEST_BAR + (1 - SHORTEST_BAR) * share;
    const figure = value == null ? "" : gaps && index > 0 ? signed(value - top) : formatNumber(value);
    const notes = [
      candidate === picked && "chosen ",
      visits != null && `${formatCompact(visits)}× `,
      risk != null && risk >= 0.005 && h("span", { class: "risk" }, `${Math.round(100 * risk)}% risk`),
    ];
    return barRow(candidate === picked ? "chosen" : "", nameAction(action), [0, length], figure, notes);
  });
  return { rows, gaps: gaps && rows.length > 1 };
}

/**
 * Bars that grow left or right from the middle, by sign.
 * @param {Record<string, number>} features
 */
export function featureRows(features) {
  const entries = Object.entries(features).slice(0, MAX_FEATURES);
  const largest = Math.max(...entries.map(([, value]) => Math.abs(value))) || 1;
  return entries.map(([name, value]) => {
    const length = Math.abs(value) / largest / 2;
    const start = value < 0 ? 0.5 - length : 0.5;
    return barRow(value < 0 ? "negative" : "", labelOf(name), [start, length], signed(value), []);
  });
}

/** @param {number} value */
function signed(value) {
  const text = formatNumber(value);
  return value > 0 && text !== "0" ? `+${text}` : text;
}

/**
 * @param {string} style
 * @param {string} name
 * @param {[number, number]} extent The bar's start and length, as shares of its track.
 * @param {string} figure
 * @param {Child[]} notes
 */
function barRow(style, name, [start, length], figure, notes) {
  const bar = h("span");
  bar.style.left = `${100 * start}%`;
  bar.style.width = `${100 * length}%`;
  return h(
    "li",
    { class: style },
    h("span", { class: "bar-name", title: name }, name),
    h("span", { class: "bar-track" }, bar),
    h("span", { class: "bar-value" }, figure),
    h("span", { class: "bar-note" }, notes),
  );
}
