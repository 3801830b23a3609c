// After a game: how the person stood over time, and their costliest moves.

/** @import { RoomState, Session } from "./session.js" */
import { button, byId, fill, h } from "../../ui/dom.js";
import { formatNumber } from "../../ui/format.js";
import { playerNames } from "../../ui/players.js";
import { messageOf, toast } from "../../ui/toast.js";
import { openSheet } from "./sheet.js";

/** @typedef {{index: number, played: any, better: any, cost: number, why: string | null, position: any}} Mistake */
/** @typedef {{progress: number, error?: string, line?: number, unit?: string | null, standing?: [number, number][], mistakes?: Mistake[]}} Review */

const CHART_HEIGHT = 130;

/** @param {Session} session */
export function mountReview(session) {
  const [panel, body, open] = [byId("review"), byId("review-body"), byId("open-review")];
  const progress = h("progress", { "aria-label": "Review", value: 0 });
  /** @type {{destroy: () => void} | undefined} */
  let chart;
  /** @type {RoomState["frame"] | undefined} The frame at which the review was asked for. */
  let reviewed;

  /** @param {boolean} shown */
  function setShown(shown) {
    chart?.destroy();
    chart = undefined;
    panel.hidden = !shown;
    byId("thinking").hidden = shown;
  }

  /** @param {unknown} error */
  const showError = (error) => fill(body, h("p", { class: "error", role: "alert" }, messageOf(error)));

  open.onclick = () => {
    setShown(true);
    openSheet(true);
    reviewed = session.now?.frame;
    progress.value = 0;
    fill(body, h("p", { class: "muted" }, "The champion is going through the moves."), progress);
    byId("review-title").focus();
    session.ask("review").catch(showError);
  };
  byId("close-review").onclick = () => setShown(false);

  session.on("review", async (/** @type {Review} */ review) => {
    if (panel.hidden) return;
    if (review.error) return showError(review.error);
    progress.value = review.progress;
    if (!review.standing) return;
    if (review.standing.length === 0) return fill(body, h("p", {}, "This side had no choice to review."));
    const box = h("div");
    const { mistakes = [], standing } = review;
    const unit = review.unit ?? "value";
    const list = h(
      "ol",
      { class: "mistakes" },
      mistakes.map((mistake) => mistakeItem(session, mistake, unit)),
    );
    const verdict = mistakes.length > 0 ? "Costliest moves" : "The champion finds no move to improve on";
    const { createChart } = await import("../../ui/chart.js");
    fill(body, box, h("h3", { class: "caption" }, verdict), list);
    chart?.destroy();
    chart = plotStanding(createChart, box, session, standing, mistakes, unit);
    // The chart takes its height only after this turn.
    requestAnimationFrame(() => panel.scrollIntoView({ block: "nearest" }));
  });

  session.watch(({ room, frame }) => {
    open.hidden = room.replay === null || frame.length === 0;
    if (!panel.hidden && (frame.record !== reviewed?.record || frame.line !== reviewed?.line))
      setShown(false);
  });
}

/**
 * @param {typeof import("../../ui/chart.js").createChart} createChart
 * @param {HTMLElement} box
 * @param {Session} session
 * @param {[number, number][]} standing
 * @param {Mistake[]} mistakes
 * @param {string} unit
 */
function plotStanding(createChart, box, session, standing, mistakes, unit) {
  const { players = [], seat = 0 } = session.now?.room ?? {};
  const who = playerNames(players, session.game.seats)[seat].replace(/^You/, "you");
  const costly = new Set(mistakes.map(({ index }) => index));
  const chart = createChart(box, {
    label: `How ${who} stood at each move, in ${unit}`,
    x: "Move",
    height: CHART_HEIGHT,
    lines: [
      { label: "Standing", colour: "person" },
      { label: "Costly", colour: "danger", width: 0, points: { show: true, size: 8, width: 4 } },
    ],
    more: { legend: { show: false } },
    onPick: (move) => session.send("seek", { index: move - 1 }),
  });
  box.before(h("small", {}, `How ${who} stood before each move (${unit})`));
  chart.setData([
    standing.map(([index]) => index + 1),
    standing.map(([, value]) => value),
    standing.map(([index, value]) => (costly.has(index) ? value : null)),
  ]);
  return chart;
}

/**
 * @param {Session} session
 * @param {Mistake} mistake
 * @param {string} unit
 */
function mistakeItem(session, { index, played, better, cost, why, position }, unit) {
  const name = (/** @type {any} */ action) => session.module.nameAction(action, position);

  function goThere() {
    if (session.now?.room.ai) session.send("switch", { on: false });
    session.send("seek", { index });
  }

  function show() {
    goThere();
    session.send("hint");
    for (const other of item.parentElement?.children ?? []) other.classList.toggle("shown", other === item);
  }

  function tryAgain() {
    goThere();
    openSheet(false);
    toast("Your move. It starts a new line, and the old one is kept.");
  }

  const summary = h(
    "button",
    {
      type: "button",
      class: "mistake",
      title: `Show this position. The move cost ${formatNumber(cost)} (${unit}).`,
      onclick: show,
    },
    h("strong", {}, `Move ${index + 1}`),
    h("span", { class: "mistake-cost" }, formatNumber(-cost)),
    h("span", {}, `Played ${name(played)}; better was `, h("strong", {}, name(better))),
  );
  const retry = button("Try again", tryAgain);
  retry.ariaLabel = `Try again from here: move ${index + 1}`;
  const item = h("li", {}, summary, retry, why && h("small", {}, why));
  return item;
}
