// The learning curve of the open run, beside those of the runs that it is compared with.

/** @import { Colour } from "../../ui/chart.js" */
/** @import { Curve, Learner } from "./types.js" */
import { createChart } from "../../ui/chart.js";
import { byId } from "../../ui/dom.js";
import { labelOf } from "../../ui/format.js";
import uPlot from "../../vendor/uplot/uPlot.esm.js";

/** @typedef {{label: string, colour: Colour, curve: Curve}} Line */

const LOGARITHMIC = 3;

export function createCurves() {
  /** @type {Curve} */
  let newest = [];
  /** @type {Line[]} */
  let compared = [];
  /** @type {ReturnType<typeof createChart> | null} */
  let chart = null;

  function redraw() {
    const curves = [newest, ...compared.map(({ curve }) => curve)];
    const tables = curves.map((curve) => [curve.map(([steps]) => steps), curve.map(([, score]) => score)]);
    if (curves.some((curve) => curve.length > 0)) {
      chart?.setData(
        /** @type {(number | null)[][]} */ (uPlot.join(/** @type {uPlot.AlignedData[]} */ (tables))),
      );
    }
  }

  return {
    /**
     * @param {Learner} learner
     * @param {Line[]} lines
     */
    compare(learner, lines) {
      compared = lines;
      chart?.destroy();
      chart = createChart(byId("chart"), {
        label: `Mean ${learner.score_unit} a game, against ${learner.step_unit} of training`,
        x: labelOf(learner.step_unit),
        lines: [
          { label: "This run", colour: "ai", area: true, spanGaps: true },
          ...lines.map(({ label, colour }) => ({ label, colour, spanGaps: true })),
        ],
        height: 220,
        more: { scales: { x: { time: false, distr: LOGARITHMIC } }, legend: { show: false } },
      });
      redraw();
    },

    /** @param {Curve} curve */
    show(curve) {
      newest = curve;
      redraw();
    },
  };
}
