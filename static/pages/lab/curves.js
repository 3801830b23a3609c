// The learning curve, beside those of earlier runs, which this browser remembers.

/** @import { Curve, Learner } from "./types.js" */
import { createChart, SERIES_COLOURS } from "../../ui/chart.js";
import { byId, fill, h, iconButton } from "../../ui/dom.js";
import { formatCompact, formatNumber, labelOf } from "../../ui/format.js";
import { preference, remember } from "../../ui/preferences.js";
import uPlot from "../../vendor/uplot/uPlot.esm.js";

/** @typedef {{id: string, axes: string, label: string, curve: Curve, hidden?: boolean}} Run */

const STORED = "lab.runs";
const MAX_RUNS = 12;
const EARLIER_COLOURS = SERIES_COLOURS.slice(1);
const LOGARITHMIC = 3;

/** Curves can share a chart when they count the same things. @param {Learner} learner */
const axesOf = ({ game, step_unit, score_unit }) => [game, step_unit, score_unit].join();

export function createCurves() {
  /** @type {Run[]} */
  let runs = preference(STORED, /** @type {Run[]} */ ([]));
  /** @type {Run | null} */
  let current = null;
  /** @type {Run[]} */
  let drawn = [];
  /** @type {ReturnType<typeof createChart> | null} */
  let chart = null;
  /** @type {Learner} */
  let learner;

  function store() {
    remember(STORED, runs.filter(({ curve }) => curve.length > 0).slice(0, MAX_RUNS));
  }

  function rebuild() {
    const earlier = runs
      .filter((run) => run !== current && run.axes === axesOf(learner) && run.curve.length > 0)
      .slice(0, EARLIER_COLOURS.length);
    const colourOf = (/** @type {Run} */ run) =>
      run === current ? "ai" : EARLIER_COLOURS[earlier.indexOf(run)];
    drawn = [...(current ? [current] : []), ...earlier.filter(({ hidden }) => !hidden)];
    chart?.destroy();
    chart = createChart(byId("chart"), {
      label: `Mean ${learner.score_unit} a game, against ${learner.step_unit} of training`,
      x: labelOf(learner.step_unit),
      lines: drawn.map((run) => ({
        label: run.label,
        colour: colourOf(run),
        area: run === current,
        spanGaps: true,
      })),
      height: 270,
      more: { scales: { x: { time: false, distr: LOGARITHMIC } }, legend: { show: false } },
    });
    const rows = earlier.map((run) => listed(run, colourOf(run)));
    fill(
      byId("runs"),
      rows.length > 0 ? rows : h("li", { class: "muted" }, "Train again to compare curves."),
    );
    redraw();
  }

  function redraw() {
    const tables = drawn.map(({ curve }) => [curve.map(([steps]) => steps), curve.map(([, score]) => score)]);
    if (drawn.some(({ curve }) => curve.length > 0)) {
      chart?.setData(
        /** @type {(number | null)[][]} */ (uPlot.join(/** @type {uPlot.AlignedData[]} */ (tables))),
      );
    }
  }

  /**
   * @param {Run} run
   * @param {string} colour
   */
  function listed(run, colour) {
    const edit = (/** @type {() => unknown} */ change) => () => {
      change();
      store();
      rebuild();
    };
    const [steps, score] = run.curve[run.curve.length - 1];
    const box = h("input", {
      type: "checkbox",
      checked: !run.hidden,
      onchange: edit(() => (run.hidden = !run.hidden)),
    });
    box.style.accentColor = `var(--${colour})`;
    const forget = edit(() => (runs = runs.filter((each) => each !== run)));
    return h(
      "li",
      {},
      h("label", {}, box, run.label),
      h("span", { class: "muted" }, `${formatNumber(score)} after ${formatCompact(steps)}`),
      iconButton("close", `Forget ${run.label}`, forget),
    );
  }

  addEventListener("pagehide", store);
  return {
    store,

    /**
     * @param {Learner} shown
     * @param {{id: string, label: string}} [run] The run under way, if there is one.
     */
    open(shown, run) {
      learner = shown;
      current = run ? { ...run, axes: axesOf(shown), curve: [] } : null;
      if (current) runs = [current, ...runs.filter(({ id }) => id !== run?.id)];
      rebuild();
    },

    /** @param {Curve} curve */
    show(curve) {
      if (current) current.curve = curve;
      redraw();
    },
  };
}
