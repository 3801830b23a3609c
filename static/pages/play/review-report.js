// Draws a review in its panel. It is loaded, with the chart library, only when one is opened.

/** @import { Fault, Label, Report, Side } from "../../ui/judgement.js" */
/** @import { Session } from "./session.js" */
import { createChart } from "../../ui/chart.js";
import { button, fill, h } from "../../ui/dom.js";
import { formatNumber, labelOf } from "../../ui/format.js";
import { formatChance, LABELS } from "../../ui/judgement.js";
import { playerNames } from "../../ui/players.js";
import { toast } from "../../ui/toast.js";
import { openSheet } from "./sheet.js";

const CHART_HEIGHT = 110;
const FAULTS_AT_FIRST = 8;
const LABEL_NAMES = /** @type {Label[]} */ (Object.keys(LABELS));

/** @param {Fault} fault */
const lossOf = ({ judgement }) => judgement.best - judgement.played;

/**
 * @param {HTMLElement} body
 * @param {Session} session
 * @param {Report} report
 */
export function showReport(body, session, report) {
  const { players = [], seat = 0, origin } = session.now?.room ?? {};
  // Where a person and an agent shared a seat, only the person's moves are judged.
  const judged = players.map((each) => (each.you || each.people.length > 0 ? { ...each, agents: [] } : each));
  const names = playerNames(judged, session.game.seats);
  const items = new Map(report.faults.map((fault) => [fault.index, faultItem(session, fault, names)]));
  const lesser = report.faults.toSorted((one, other) => lossOf(other) - lossOf(one)).slice(FAULTS_AT_FIRST);
  for (const { index } of lesser) items.get(index)?.classList.add("lesser");
  const list = h("ol", { class: "mistakes" }, [...items.values()]);
  const more = button(
    `Show ${lesser.length} more`,
    () => (list.classList.add("whole"), more.remove()),
    "quiet",
  );
  const title =
    names.length > 1 ? `${report.title} for ${names[seat].replace(/^You\b/, "you")}` : report.title;
  const box = h("div");
  const hasPuzzles = report.faults.some((fault) => players[fault.seat].you && fault.label !== "inaccuracy");
  /** @type {number | null} */
  let selected = null;

  fill(
    body,
    report.sides.map((side, index) => sideSummary(side, names[index])),
    report.chances.length > 0 && h("div", { class: "chances" }, h("small", {}, title), box),
    report.faults.length > 0 ? list : h("p", {}, "The champion finds no move to fault."),
    lesser.length > 0 && more,
    hasPuzzles &&
      origin !== "replay" &&
      h("a", { href: `/puzzles?game=${session.game.name}` }, "Practise these as puzzles"),
  );
  const chart = report.chances.length > 0 ? plotChances(box, title, session, report, seat) : null;

  return {
    /**
     * Marks the fault that is played from this move, and returns it.
     * @param {number | null} index
     */
    select(index) {
      if (index !== selected) {
        items.get(selected ?? -1)?.classList.remove("shown");
        items.get(index ?? -1)?.classList.add("shown");
        items.get(index ?? -1)?.scrollIntoView({ block: "nearest" });
        selected = index;
      }
      return report.faults.find((fault) => fault.index === index);
    },
    destroy: () => chart?.destroy(),
  };
}

/**
 * @param {Side} side
 * @param {string} name
 */
function sideSummary({ accuracy, judged, moves, counts }, name) {
  const tally = LABEL_NAMES.map((label) => {
    const count = counts[label] ?? 0;
    return h(
      "span",
      { class: count ? label : "muted" },
      `${count} ${count === 1 ? label : LABELS[label].plural}`,
    );
  });
  const figure = accuracy === null ? "–" : Math.round(accuracy);
  const meaning = "100 is the champion’s choice every time, and 0 is no better than random moves";
  return h(
    "div",
    { class: "accuracy", "data-testid": "accuracy" },
    h(
      "p",
      { title: accuracy === null ? "Nothing was at stake" : meaning },
      h("strong", {}, figure),
      h("small", {}, "accuracy"),
    ),
    h(
      "bdi",
      {},
      name,
      judged < moves && h("small", {}, ` · ${formatNumber(judged)} of ${formatNumber(moves)} moves`),
    ),
    h("p", { class: "tally" }, tally),
  );
}

/**
 * @param {HTMLElement} box
 * @param {string} label
 * @param {Session} session
 * @param {Report} report
 * @param {number} seat Whose chances are drawn.
 */
function plotChances(box, label, session, { chances: all, faults, is_opposed }, seat) {
  const chances = all.filter(([, mover]) => is_opposed || mover === seat);
  const labels = new Map(faults.map((fault) => [fault.index, fault.label]));
  const percents = chances.map(([, mover, chance]) => 100 * (mover === seat ? chance : 1 - chance));
  const chart = createChart(box, {
    label,
    x: "Move",
    height: CHART_HEIGHT,
    counted: true,
    percent: true,
    lines: [
      { label: "Chance", colour: "ai", area: true },
      ...LABEL_NAMES.map((name, rank) => ({
        label: name,
        colour: LABELS[name].colour,
        width: 0,
        points: { show: true, size: 6 + 2 * rank, width: 3 + rank },
      })),
    ],
    more: { legend: { show: false } },
    onPick: (move) => session.send("seek", { index: move - 1 }),
  });
  chart.setData([
    chances.map(([index]) => index + 1),
    percents,
    ...LABEL_NAMES.map((name) =>
      chances.map(([index], at) => (labels.get(index) === name ? percents[at] : null)),
    ),
  ]);
  return chart;
}

/**
 * @param {Session} session
 * @param {Fault} fault
 * @param {string[]} names
 */
function faultItem(session, { index, seat, label, judgement, position }, names) {
  const { played, better, why } = judgement.advice;
  const name = (/** @type {any} */ action) => session.module.nameAction(action, position);
  const room = session.now?.room;

  function goThere() {
    if (session.now?.room.ai) session.send("switch", { on: false });
    session.send("seek", { index });
  }

  function tryAgain() {
    goThere();
    openSheet(false);
    toast("Your move. It starts a new line, and the old one is kept.");
  }

  const summary = h(
    "button",
    { type: "button", class: "fault", title: "Show both moves on the board", onclick: goThere },
    h(
      "span",
      {},
      h("strong", { class: label }, `${LABELS[label].sign} ${labelOf(label)}`),
      ` · Move ${index + 1}`,
    ),
    h("span", { class: "muted" }, `${formatChance(judgement.best)} → ${formatChance(judgement.played)}`),
    h(
      "span",
      {},
      `${names.length > 1 ? `${names[seat]} played` : "Played"} ${name(played)}; better was `,
      h("strong", { class: "good" }, name(better)),
    ),
  );
  const retry = button("Try again", tryAgain);
  retry.ariaLabel = `Try again from here: move ${index + 1}`;
  const detail = `${judgement.caption}: ${formatChance(judgement.best)} with the green move, ${formatChance(judgement.played)} with the red.`;
  return h(
    "li",
    {},
    summary,
    room?.seats.includes(seat) && !room.sealed && retry,
    h("small", {}, detail, why && ` ${why}`),
  );
}
