// One agent of a ladder: a plot of its versions, and its games.

/** @import { Standing } from "./follow.js" */
import { request, withQuery } from "../../net/http.js";
import { createChart } from "../../ui/chart.js";
import { byId, fill, h, setText } from "../../ui/dom.js";
import { counted, formatMoment, formatNumber } from "../../ui/format.js";
import { messageOf, toastError } from "../../ui/toast.js";
import { address } from "./follow.js";

/**
 * @typedef {{number: number, entered: string, standing: Standing | null}} Version
 * @typedef {object} Played
 * @property {string} replay
 * @property {number} version
 * @property {string | null} opponent
 * @property {string} outcome
 * @property {number | null} score
 * @property {number} moves
 * @typedef {{versions: Version[], games: Played[], more: number | null}} History
 */

const older = byId("older", HTMLButtonElement);
/** @type {ReturnType<typeof createChart> | undefined} */
let chart;
let shown = "";
let newest = "";
let isPaging = false;

/** @param {string} agent */
export async function showAgent(agent) {
  if (agent !== shown) [shown, newest, isPaging] = [agent, "", false];
  const url = `${address}/agents/${encodeURIComponent(agent)}`;
  /** @type {History} */
  let history = { versions: [], games: [], more: null };
  let summary;
  try {
    history = await request(url);
    const { number, entered } = /** @type {Version} */ (history.versions.at(-1));
    summary = `Version ${number}, entered ${formatMoment(entered)}.`;
  } catch (error) {
    summary = messageOf(error);
  }
  if (agent !== shown) return;
  byId("agent").hidden = false;
  setText(byId("agent-name"), agent);
  setText(byId("agent-summary"), summary);
  plot(history.versions);
  // A list that is being read stays as it is.
  if (isPaging || history.games[0]?.replay === newest) return;
  newest = history.games[0]?.replay;
  fill(byId("games"));
  addGames(url, history);
}

/** @param {Version[]} versions */
function plot(versions) {
  const measure = byId("ladder").dataset.measure ?? "";
  const edge = {
    colour: /** @type {const} */ ("muted"),
    width: 1,
    spanGaps: true,
    points: { show: true, size: 4 },
  };
  chart ??= createChart(byId("history"), {
    label: `${measure} of each version, with its 95% interval`,
    x: "Version",
    lines: [
      { label: measure, colour: "ai", spanGaps: true, points: { show: true, size: 9 } },
      { label: "Low", ...edge },
      { label: "High", ...edge },
    ],
    height: 190,
    more: {
      scales: { x: { time: false, range: (_plot, first, last) => [first - 0.4, last + 0.4] } },
      bands: [{ series: [3, 2], fill: "#56b4e922" }],
      hooks: { init: [(built) => (built.axes[0].incrs = () => [1, 2, 5, 10, 20, 50, 100, 200, 500])] },
    },
  });
  const figures = /** @type {const} */ (["value", "low", "high"]);
  chart.setData([
    versions.map(({ number }) => number),
    ...figures.map((name) => versions.map(({ standing }) => standing?.[name] ?? null)),
  ]);
}

/**
 * @param {string} url
 * @param {History} history
 */
function addGames(url, { games, more }) {
  byId("games").append(...games.map(entry));
  older.hidden = more === null;
  older.disabled = false;
  older.onclick = async () => {
    const agent = shown;
    isPaging = older.disabled = true;
    const page = await request(withQuery(url, { before: more })).catch((error) => void toastError(error));
    older.disabled = false;
    if (page && agent === shown) addGames(url, page);
  };
}

/** @param {Played} played */
function entry({ replay, version, opponent, outcome, score, moves }) {
  const what =
    score === null
      ? [h("b", {}, outcome), ` against ${opponent}`]
      : [h("b", {}, formatNumber(score)), ` ${outcome}`];
  const link = h(
    "a",
    { href: `/replay/${replay}`, "data-testid": "ladder-game" },
    h("span", {}, what),
    h("small", {}, `v${version} · ${counted(moves, "move")}`),
  );
  return h("li", {}, link);
}
