// A uPlot line chart that follows the theme and the width of its box.

/** @import { Look } from "./theme.js" */
import uPlot from "../vendor/uplot/uPlot.esm.js";
import { h } from "./dom.js";
import { formatCompact, formatNumber } from "./format.js";
import { currentLook, onLook } from "./theme.js";

/** @typedef {"ai" | "person" | "good" | "pink" | "violet" | "danger" | "muted"} Colour */
/** @typedef {Omit<uPlot.Series, "stroke" | "fill"> & {label: string, colour?: Colour, area?: boolean}} Line */

/** @type {Colour[]} */
export const SERIES_COLOURS = ["ai", "person", "good", "pink", "violet", "danger", "muted"];
/** Lines differ in more than colour, for those who asked for it. */
const DASHES = [[], [9, 5], [2, 4], [12, 4, 2, 4], [5, 5], [16, 6], [1, 7]];

const WHOLE_STEPS = [1, 10, 100, 1e3, 1e4, 1e5].flatMap((power) => [power, 2 * power, 5 * power]);

/** @type {uPlot.Range.Function} */
const countedRange = (_plot, first, last) => [first - 0.5, last + 0.5];

await new Promise((resolve) => {
  const href = "/static/vendor/uplot/uPlot.min.css";
  document.head.append(h("link", { rel: "stylesheet", href, onload: resolve, onerror: resolve }));
});

/**
 * @param {HTMLElement} box
 * @param {object} options
 * @param {string} options.label What the chart shows, for screen readers.
 * @param {string} options.x The name of the horizontal axis.
 * @param {Line[]} options.lines
 * @param {number} [options.height]
 * @param {boolean} [options.counted] Whether x counts things, so that only whole numbers are labelled.
 * @param {(x: number) => string} [options.nameX]
 * @param {boolean} [options.percent] Whether y runs from 0 to 100.
 * @param {(x: number) => void} [options.onPick] Hears of a click, by the nearest x of the data.
 * @param {Partial<uPlot.Options>} [options.more] Further options for uPlot.
 */
export function createChart(
  box,
  { label, x, lines, height = 220, counted, nameX, percent, onPick, more = {} },
) {
  /** @type {uPlot.AlignedData} */
  let data = [[], ...lines.map(() => [])];
  let plot = build();
  box.classList.add("chart");
  Object.assign(box, { role: "img", ariaLabel: label });

  function build() {
    const look = currentLook();
    /** @type {uPlot.Options} */
    const options = {
      width: box.clientWidth,
      height,
      scales: {
        x: { time: false, ...(counted && { range: countedRange }) },
        y: percent ? { range: [-5, 105] } : {},
      },
      cursor: { y: false, drag: { x: false, y: false } },
      axes: [
        { ...axis(look, 30, nameX), ...(counted && { incrs: WHOLE_STEPS }), space: nameX ? 90 : 50 },
        percent ? { ...axis(look, 36), splits: [0, 50, 100] } : axis(look, 52),
      ],
      series: [{ label: x, value: legendValue }, ...lines.map((line, index) => series(line, index, look))],
      ...more,
    };
    const built = new uPlot(options, data, box);
    built.over.onclick = () => built.cursor.idx != null && onPick?.(data[0][built.cursor.idx]);
    return built;
  }

  // Resizing inside the observer's own call would resize what it observes.
  const observer = new ResizeObserver(() =>
    requestAnimationFrame(
      () => plot.width !== box.clientWidth && plot.setSize({ width: box.clientWidth, height }),
    ),
  );
  observer.observe(box);
  const stopWatchingLook = onLook(() => {
    plot.destroy();
    plot = build();
  });

  return {
    /** @param {(number | null)[][]} columns The x values, then each line's, with null for a gap. */
    setData(columns) {
      data = /** @type {uPlot.AlignedData} */ (columns);
      plot.setData(data);
    },

    destroy() {
      observer.disconnect();
      stopWatchingLook();
      plot.destroy();
    },
  };
}

/**
 * @param {uPlot} _plot
 * @param {number | null} value
 */
function legendValue(_plot, value) {
  return value == null ? "–" : formatNumber(value);
}

/**
 * @param {Look} look
 * @param {number} size
 * @param {(mark: number) => string} [name]
 * @returns {uPlot.Axis}
 */
function axis({ theme }, size, name = formatCompact) {
  return {
    size,
    stroke: theme.muted,
    font: `12px ${theme.font}`,
    grid: { stroke: theme.line, width: 1 },
    ticks: { show: false },
    values: (_plot, marks) => marks.map((mark) => (mark == null ? "" : name(mark))),
  };
}

/**
 * @param {Line} line
 * @param {number} index
 * @param {Look} look
 * @returns {uPlot.Series}
 */
function series({ colour, area, ...rest }, index, { theme, colourBlind }) {
  const stroke = theme[colour ?? SERIES_COLOURS[index % SERIES_COLOURS.length]];
  return {
    stroke,
    fill: area ? `${stroke}22` : undefined,
    width: 2,
    dash: colourBlind ? DASHES[index % DASHES.length] : undefined,
    points: { show: false },
    value: legendValue,
    ...rest,
  };
}
