// The table of places, the tally over rematches, and the score chart.

/** @import { LaneState, RaceFrame } from "./types.js" */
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
   * @param {RaceFrame["places"]} places
   */
  function refresh(lanes, places) {
    refreshed = performance.now();
    const last = entrants.length + 1;
    const order = [...entrants.keys()].sort((one, other) => (places[one] ?? last) - (places[other] ?? last));
    const rows = order.map((lane) => {
      const name = h("th", { scope: "row", class: "lane-name" }, entrants[lane].name);
      name.style.setProperty("--lane", `var(--${entrants[lane].colour})`);
      const best = lanes[lane].fault
        ? h("span", { class: "error" }, "Fault")
        : formatNumber(lanes[lane].best);
      const figures = [best, wins[lane]].map((figure) => h("td", { class: "number" }, figure));
      return h("tr", {}, h("td", {}, places[lane] ?? "–"), name, figures);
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
     * @param {RaceFrame["places"]} places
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
     * @param {RaceFrame["places"]} places
     * @returns {string} The result, in a sentence.
     */
    finish(lanes, places) {
      const failed = entrants
        .filter((_, lane) => places[lane] === null)
        .map(({ name }) => ` ${name} failed.`)
        .join("");
      const first = [...places.keys()].filter((lane) => places[lane] === 1);
      if (first.length === 0) return `No result.${failed}`;
      const { best } = lanes[first[0]];
      if (first.length > 1) return `A dead heat at ${formatNumber(best)}.${failed}`;
      wins[first[0]] += 1;
      const level = lanes.filter((lane) => !lane.fault && lane.best === best).length > 1;
      const how = level ? ", by getting there in fewer moves" : "";
      return `${entrants[first[0]].name} won with ${formatNumber(best)}${how}.${failed}`;
    },
  };
}
