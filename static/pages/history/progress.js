// The visitor's best, and their scores and accuracy over time, for one game and its settings at a time.

/** @import { GameInfo, Values } from "../../net/protocol.js" */
import { createChart } from "../../ui/chart.js";
import { button, byId, fill, h } from "../../ui/dom.js";
import { counted, describeSettings, formatNumber } from "../../ui/format.js";
import { fetchReview } from "../../ui/judgement.js";
import { toastError } from "../../ui/toast.js";

/**
 * A game that the visitor played from its start to its end.
 * @typedef {object} Result
 * @property {string} id
 * @property {number} line
 * @property {string} game
 * @property {number} seat
 * @property {Values} settings
 * @property {number} finished In seconds.
 * @property {number} score
 * @property {boolean} by_time If so, a win's score is minus its milliseconds.
 * @property {"win" | "loss" | "draw"} outcome
 * @property {boolean} unaided
 * @property {boolean} reviewed
 * @property {number | null} accuracy
 */

const CHART_HEIGHT = 150;
const RECENT_GAMES = 10;
const POINTS = { win: 100, draw: 50, loss: 0 };
const DOTS = { show: true, size: 7, width: 4 };
const DAY = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });

const choice = byId("progress-choice", HTMLSelectElement);
/** @type {{destroy: () => void}[]} */
let charts = [];

/** @param {number[]} values */
const mean = (values) => values.reduce((sum, each) => sum + each, 0) / values.length;

/**
 * @param {Result[]} results Oldest first.
 * @param {GameInfo[]} games
 */
export function showProgress(results, games) {
  /** @param {Result} result */
  const gameOf = (result) => /** @type {GameInfo} */ (games.find(({ name }) => name === result.game));
  /** @param {Result} result */
  const nameOf = (result) =>
    [gameOf(result).title, describeSettings(result.settings, gameOf(result))].filter(Boolean).join(" · ");
  const names = [...new Set(results.map(nameOf).reverse())];

  function show() {
    const chosen = results.filter((result) => nameOf(result) === choice.value);
    for (const chart of charts) chart.destroy();
    charts = chosen.length > 0 ? draw(chosen, gameOf(chosen[0]), show) : [];
  }

  byId("progress").hidden = false;
  const kept = choice.value;
  fill(
    choice,
    names.map((name) => h("option", { selected: name === kept }, name)),
  );
  choice.onchange = show;
  show();
}

/**
 * @param {Result[]} results
 * @param {GameInfo} game
 * @param {() => void} redraw
 */
function draw(results, game, redraw) {
  const isSolo = game.seats.length === 1;
  const unaided = results.filter((result) => result.unaided);
  const accuracies = results.flatMap(({ accuracy }) => accuracy ?? []);
  const byTime = results[0].by_time;
  const bestOf = byTime ? Math.min : Math.max;
  const best = bestOf(...unaided.flatMap((result) => valueOf(result, isSolo) ?? []));
  const wins = unaided.filter(({ outcome }) => outcome === "win").length;
  const figures = [
    ["Games", formatNumber(results.length)],
    isSolo
      ? ["Best, unaided", Number.isFinite(best) ? formatNumber(best) + (byTime ? " s" : "") : "–"]
      : ["Wins, unaided", formatNumber(wins)],
    ["Recent accuracy", accuracies.length > 0 ? `${Math.round(mean(accuracies.slice(-RECENT_GAMES)))}` : "–"],
  ];
  fill(
    byId("progress-figures"),
    figures.map(([name, value]) => h("div", {}, h("dt", { class: "caption" }, name), h("dd", {}, value))),
  );
  offerReviews(results, redraw);

  const numbers = results.map((_, index) => index + 1);
  const shared = {
    x: "Game",
    height: CHART_HEIGHT,
    counted: true,
    nameX: (/** @type {number} */ number) => {
      const result = results[number - 1];
      return result ? `#${number} ${DAY.format(1000 * result.finished)}` : "";
    },
    onPick: (/** @type {number} */ number) => location.assign(`/replay/${results[number - 1].id}`),
  };
  const scores = createChart(byId("score-chart"), {
    ...shared,
    label: isSolo ? "Your scores over time" : "Your results over time",
    percent: !isSolo,
    lines: [
      { label: isSolo ? "Best" : `Mean of the last ${RECENT_GAMES}`, colour: "good" },
      { label: byTime ? "Seconds" : isSolo ? "Score" : "Result", colour: "person", width: 0, points: DOTS },
      { label: "Assisted", colour: "muted", width: 0, points: DOTS },
    ],
  });
  const values = results.map((result) => valueOf(result, isSolo));
  const own = values.map((value, index) => (results[index].unaided ? value : null));
  const trend = numbers.map((number) => {
    const soFar = own.slice(0, number).flatMap((value) => value ?? []);
    if (soFar.length === 0) return null;
    return isSolo ? bestOf(...soFar) : mean(soFar.slice(-RECENT_GAMES));
  });
  scores.setData([numbers, trend, own, values.map((value, index) => (own[index] === null ? value : null))]);

  const accuracy = createChart(byId("accuracy-chart"), {
    ...shared,
    label: "Your accuracy over time",
    percent: true,
    lines: [{ label: "Accuracy", colour: "ai", spanGaps: true, points: DOTS }],
  });
  accuracy.setData([numbers, results.map((result) => result.accuracy)]);
  return [scores, accuracy];
}

/**
 * Returns what is plotted: a score, the seconds of a finished game against the clock, or a result.
 * @param {Result} result
 * @param {boolean} isSolo
 */
function valueOf({ score, by_time, outcome }, isSolo) {
  if (by_time) return score < 0 ? -score / 1000 : null;
  return isSolo ? score : POINTS[outcome];
}

/**
 * A game has an accuracy once it is reviewed, so the latest that are not can be reviewed from here.
 * @param {Result[]} results
 * @param {() => void} redraw
 */
function offerReviews(results, redraw) {
  const waiting = results.filter(({ reviewed }) => !reviewed).slice(-RECENT_GAMES);
  const progress = h("progress", { "aria-label": "Reviews", max: waiting.length, value: 0 });

  async function reviewAll() {
    fill(byId("progress-action"), progress);
    for (const [done, result] of waiting.entries()) {
      const report = await fetchReview(
        result.id,
        result.line,
        (share) => ((progress.value = done + share), true),
      );
      Object.assign(result, { reviewed: true, accuracy: report?.sides[result.seat].accuracy });
    }
  }

  const start = () => reviewAll().catch(toastError).finally(redraw);
  fill(
    byId("progress-action"),
    waiting.length > 0 && button(`Review ${counted(waiting.length, "game")}`, start),
  );
}
