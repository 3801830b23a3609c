// One lane: its board, under its name and score.

/** @import { GameModule, Scene } from "../../types.js" */
/** @import { LaneState } from "./types.js" */
import { Board } from "../../board/board.js";
import { h, setText } from "../../ui/dom.js";
import { formatNumber } from "../../ui/format.js";

/**
 * @param {GameModule} module
 * @param {{name: string, colour: string, person: boolean}} entrant
 */
export function createLane(module, { name, colour, person }) {
  const score = h("strong", { "data-testid": "lane-score" }, "0");
  const note = h("span");
  const link = h("a", { title: "Open it" });
  const box = h("div");
  const head = h("header", {}, h("h2", { title: name }, name), score);
  const element = h(
    "section",
    { class: "lane", "data-person": person, "aria-label": name },
    head,
    box,
    h("p", { class: "muted" }, note, " ", link),
  );
  element.style.setProperty("--lane", `var(--${colour})`);
  const board = new Board(box, module, { label: `The board of ${name}` });
  board.setControl(person ? "person" : "ai");

  /** @param {LaneState} lane */
  function remark({ fault, outcome, run, best, record, slowed }) {
    if (fault) return "Failed.";
    if (record) return "";
    if (slowed) return "Slowed down: the arcade is busy";
    if (person && outcome) return "Press a key to start again. Your best run counts.";
    return run > 1 ? `Run ${run} · best ${formatNumber(best)}` : "First run";
  }

  return {
    element,
    box,
    aspect: () => board.aspect(),
    destroy: () => board.destroy(),

    /** @param {Scene} scene */
    showScene: (scene) => board.show(scene),

    /** @param {LaneState} lane */
    showStanding(lane) {
      setText(score, formatNumber(lane.score));
      setText(note, remark(lane));
      note.classList.toggle("error", lane.fault !== null);
      link.hidden = !lane.record;
      if (lane.record) {
        link.href = `/replay/${lane.record}`;
        setText(link, `Best run: ${formatNumber(lane.best)}`);
      }
    },
  };
}

/**
 * Chooses the number of columns that makes the boards largest, and keeps each lane snug around its board.
 * @param {HTMLElement} holder
 * @param {number} count
 * @param {number} aspect
 */
export function arrangeLanes(holder, count, aspect) {
  const [gap, captions] = [20, 62];
  const boardWidth = (/** @type {number} */ columns) => {
    const rows = Math.ceil(count / columns);
    const height = (holder.clientHeight - gap * (rows - 1)) / rows - captions;
    return Math.min((holder.clientWidth - gap * (columns - 1)) / columns, height * aspect);
  };
  const width = Math.floor(Math.max(...Array.from({ length: count }, (_, index) => boardWidth(index + 1))));
  holder.style.setProperty("--board-width", `${width}px`);
  holder.style.setProperty("--aspect", `${aspect}`);
}
