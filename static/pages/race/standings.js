// The table of places, the tally over rematches, and the score chart.

/** @import { LaneState } from "./types.js" */
/** @import { Colour } from "../../ui/chart.js" */
import { createChart } from "../../ui/chart.js";
import { byId, fill, h } from "../../ui/dom.js";
import { formatNumber } from "../../ui/format.js";

const MAX_POINTS = 600;
const REFRESH_MS = 200;

/**
 * @param {{name: string, colour: Colour}[]} entrants
 * @param {number[]} wins Each lane's races won, which `finish` adds to.
 */
export function createStandings(entrants, wins) {
  const chart = createChart(byId("chart"), {
    label: "Each lane's score, move by move",
    x: "Moves",
    lines: entrants.map(({ name, colour }) => ({ label: name, colour })),
    height: 140,
    more: { legend: { show: false } },
  });
  /** @type {number[][]} */
  let points = [];
  let spacing = 1;
  let refreshed = -Infinity;

  /**
   * @param {LaneState[]} lanes
   * @param {number[]} places
   */
  function refresh(lanes, places) {
    refreshed = performance.now();
    const order = [...entrants.keys()].sort((one, other) => places[one] - places[other]);
    const rows = order.map((lane) => {
      const name = h("th", { scope: "row", class: "lane-name" }, entrants[lane].name);
      name.style.setProperty("--lane", `var(--${entrants[lane].colour})`);
      const figures = [lanes[lane].best, wins[lane]].map((figure) =>
        h("td", { class: "number" }, formatNumber(figure)),
      );
      return h("tr", {}, h("td", {}, places[lane]), name, figures);
    });
    fill(byId("standings"), rows);
    chart.setData(
      Array.from({ length: lanes.length + 1 }, (_, column) => points.map((point) => point[column])),
    );
  }

  return {
    destroy: chart.destroy,

    /**
     * @param {number} moves
     * @param {LaneState[]} lanes
     * @param {number[]} places
     * @param {boolean} atOnce
     */
    show(moves, lanes, places, atOnce) {
      if (moves >= (points.at(-1)?.[0] ?? -Infinity) + spacing) {
        points.push([moves, ...lanes.map(({ score }) => score)]);
      }
      if (points.length > MAX_POINTS) {
        points = points.filter((_, index) => index % 2 === 0);
        spacing *= 2;
      }
      if (atOnce || performance.now() - refreshed > REFRESH_MS) refresh(lanes, places);
    },

    /**
     * Counts the result.
     * @param {LaneState[]} lanes
     * @param {number[]} places
     * @returns {string} The result, in a sentence.
     */
    finish(lanes, places) {
      const first = [...places.keys()].filter((lane) => places[lane] === 1);
      const best = formatNumber(lanes[first[0]].best);
      if (first.length > 1) return `A dead heat at ${best}.`;
      wins[first[0]] += 1;
      const { name } = entrants[first[0]];
      const level = lanes.filter((lane) => lane.best === lanes[first[0]].best).length > 1;
      return `${name} won with ${best}${level ? ", by getting there in fewer moves" : ""}.`;
    },
  };
}
