// Asks which tile, piece or apple really came, or where the ghosts went.

/** @import { Point } from "../../types.js" */
/** @import { CellPicker } from "./cell-picker.js" */
/** @import { AnalysisSession } from "./session.js" */
import { isSameCell } from "../../board/cells.js";
import { byId, setText } from "../../ui/dom.js";
import { showChips } from "./chips.js";

/** @typedef {{index: number, label: string, cells: Point[]}} Result One thing that chance could do. */

/** More marks than this would only hide the board. */
const MAX_CELLS_MARKED = 32;

/**
 * @param {AnalysisSession} session
 * @param {CellPicker} picker
 */
export function mountQuestion(session, picker) {
  /** @type {((result: number | undefined) => void) | null} */
  let settle = null;

  /** @param {number} [result] */
  function close(result) {
    if (!settle) return;
    const answer = settle;
    settle = null;
    showBar(false);
    picker.show(null);
    answer(result);
  }

  /**
   * Offers the labels, and the cells in which the results with the chosen label first differ.
   * @param {Result[]} results
   * @param {string} label
   * @param {number} [cursor]
   */
  function narrow(results, label, cursor = 0) {
    const labels = [...new Set(results.map((each) => each.label))].filter(Boolean);
    const alike = results.filter((each) => each.label === label);
    const step = alike[0].cells.findIndex((cell, at) =>
      alike.some((each) => !isSameCell(cell, each.cells[at])),
    );
    const needsCell = results[0].cells.length > 0;
    const cells = needsCell ? distinct(alike.map((each) => each.cells[Math.max(step, 0)])) : [];

    /** @param {string} chosen */
    function chooseLabel(chosen) {
      if (needsCell) narrow(results, chosen, cursor);
      else close(results.find((each) => each.label === chosen)?.index);
    }

    /** @param {Point} cell */
    function chooseCell(cell) {
      const left = alike.filter((each) => isSameCell(cell, each.cells[Math.max(step, 0)]));
      if (left.every((each) => `${each.cells}` === `${left[0].cells}`)) close(left[0].index);
      else narrow(left, label);
    }

    const chips = labels.map((id) => session.editor?.pad?.find((chip) => chip.id === id) ?? { id });
    showChips(byId("answers"), chips, chooseLabel, needsCell ? label : undefined);
    picker.show({
      cells,
      cursor: cells[cursor],
      marks: cells.length > MAX_CELLS_MARKED ? [] : cells.map((cell) => [cell, "option"]),
      onCursor: (cell) => narrow(results, label, cells.indexOf(cell)),
      onStroke: (path, isFinished) => isFinished && path.length > 0 && chooseCell(path[path.length - 1]),
      onKey(key) {
        if (key === "Escape") close();
        else if (labels.includes(key.toUpperCase())) chooseLabel(key.toUpperCase());
        else return false;
        return true;
      },
    });
  }

  byId("withdraw").onclick = () => close();
  return {
    withdraw: () => close(),
    /**
     * Covers the board, which is left for the caller to uncover once the move has been made.
     * @param {{results: Omit<Result, "index">[], question: string, position: any}} chance
     * @returns {Promise<number | undefined>} The index of the result, unless the move was taken back.
     */
    ask({ results, question, position }) {
      session.setCover({ position, isLegal: false });
      setText(byId("question-text"), question);
      showBar(true);
      narrow(
        results.map((result, index) => ({ ...result, index })),
        results[0].label,
      );
      return new Promise((resolve) => (settle = resolve));
    },
  };
}

/** @param {boolean} isAsking */
function showBar(isAsking) {
  byId("question").hidden = !isAsking;
  byId("advice").hidden = isAsking;
  byId("play").toggleAttribute("data-asking", isAsking);
}

/** @param {Point[]} cells */
function distinct(cells) {
  const byName = new Map(cells.map((cell) => [`${cell}`, cell]));
  return [...byName.values()].sort((one, other) => one[0] - other[0] || one[1] - other[1]);
}
