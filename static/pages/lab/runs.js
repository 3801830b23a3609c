// The lists of stored runs: the visitor's own, and for the host everybody else's.

/** @import { Line } from "./curves.js" */
/** @import { Card, Kept, Learner, StoredRun } from "./types.js" */
import { request } from "../../net/http.js";
import { SERIES_COLOURS } from "../../ui/chart.js";
import { confirmDeletion } from "../../ui/confirm.js";
import { button, byId, fill, h, iconButton } from "../../ui/dom.js";
import { formatCompact, formatNumber } from "../../ui/format.js";
import { toastError } from "../../ui/toast.js";

const COLOURS = SERIES_COLOURS.slice(1);

/** Curves can share a chart when they count the same things. @param {Learner} learner */
const axesOf = ({ game, step_unit, score_unit }) => [game, step_unit, score_unit].join();

/**
 * @param {{learnerOf: (card: Card) => Learner, describe: (card: Card) => string}} setup
 * @param {object} handlers
 * @param {(lines: Line[]) => void} handlers.onCompare
 * @param {(id: string) => void} handlers.onOpen
 * @param {() => void} handlers.onChange Called when a run has been stopped or deleted.
 */
export function createRunLists({ learnerOf, describe }, { onCompare, onOpen, onChange }) {
  /** Whether a run is compared, where the visitor has said. @type {Map<string, boolean>} */
  const ticked = new Map();

  /** @param {StoredRun} run */
  function resultOf({ curve, steps }) {
    const score = curve.at(-1)?.[1];
    const text = `${score === undefined ? "No game" : formatNumber(score)} after ${formatCompact(steps)}`;
    return h("span", { class: "muted" }, text);
  }

  /** @param {StoredRun} run */
  function deleteButton(run) {
    return iconButton("trash", `Delete ${describe(run)}`, async () => {
      if (await confirmDeletion(`The run “${describe(run)}” will be gone. Weights saved from it stay.`))
        request(`/app/lab/runs/${run.id}`, undefined, "DELETE").catch(toastError).finally(onChange);
    });
  }

  /** @param {StoredRun} run */
  function othersRow(run) {
    const stop = () => request(`/app/lab/runs/${run.id}/stop`, {}).catch(toastError).finally(onChange);
    const label = h("span", { class: "lab-name" }, `${run.owner ?? "Anonymous"}: ${describe(run)}`);
    return h("li", {}, label, resultOf(run), run.running && button("Stop", stop), deleteButton(run));
  }

  /**
   * @param {Kept} kept
   * @param {Learner} learner The one whose axes the chart has.
   * @param {string} [openId]
   */
  function show(kept, learner, openId) {
    const fits = (/** @type {StoredRun} */ run) =>
      run.id !== openId && axesOf(learnerOf(run)) === axesOf(learner);
    const drawn = kept.runs
      .filter(fits)
      .filter(({ id }, index) => ticked.get(id) ?? index < COLOURS.length)
      .slice(0, COLOURS.length);

    /** @param {StoredRun} run */
    function ownRow(run) {
      const box = h("input", {
        type: "checkbox",
        id: `compare-${run.id}`,
        checked: drawn.includes(run) || run.id === openId,
        disabled: !fits(run) || (!drawn.includes(run) && drawn.length === COLOURS.length),
        onchange() {
          ticked.set(run.id, box.checked);
          show(kept, learner, openId);
          byId(box.id).focus();
        },
      });
      box.style.accentColor = `var(--${COLOURS[drawn.indexOf(run)] ?? "ai"})`;
      const label = h("label", { class: "lab-name" }, box, describe(run));
      const parts =
        run.id === openId
          ? [h("span", { class: "muted" }, "On show")]
          : [resultOf(run), button("Open", () => onOpen(run.id))];
      return h("li", { "data-testid": "lab-run" }, label, parts, deleteButton(run));
    }

    const none = h("li", { class: "muted" }, "Each run is kept here, to compare or to continue.");
    fill(byId("runs"), kept.runs.length > 0 ? kept.runs.map(ownRow) : none);
    byId("hosting").hidden = !kept.host;
    const nobody = h("li", { class: "muted" }, "Nobody else has a run.");
    fill(byId("other-runs"), kept.others.length > 0 ? kept.others.map(othersRow) : nobody);
    onCompare(
      drawn.map((run, index) => ({ label: describe(run), colour: COLOURS[index], curve: run.curve })),
    );
  }

  return { show };
}
