// Picks cells of the board by tap, drag or keys, and marks those that matter.

/** @import { Board } from "../../board/board.js" */
/** @import { Point } from "../../types.js" */
import { isSameCell } from "../../board/cells.js";
import { lerp } from "../../board/easing.js";
import { isForGame } from "../../input/keys.js";
import { CELL_STEPS, neighbour } from "../../input/targets.js";
import { fill, h } from "../../ui/dom.js";

/**
 * @typedef {object} Task
 * @property {Point[]} cells In reading order.
 * @property {Point | undefined} cursor
 * @property {[Point, "option" | "cursor" | "fault"][]} marks
 * @property {(path: Point[], isFinished: boolean) => void} onStroke Hears the whole path each time it grows.
 *   It is empty if the stroke was called off.
 * @property {(cursor: Point) => void} onCursor
 * @property {(key: string) => boolean} onKey Returns whether it had a use for the key.
 */

/** @typedef {ReturnType<typeof createCellPicker>} CellPicker */

/** A finger may miss a cell's centre by this many cells, or by this many pixels. */
const [REACH_CELLS, REACH_PIXELS] = [0.75, 22];

/** @param {Board} board */
export function createCellPicker(board) {
  const { element } = board;
  const layer = h("div", { class: "cell-marks", "aria-hidden": "true" });
  element.append(layer);
  /** @type {Task | null} */
  let task = null;
  /** @type {{id: number, x: number, y: number, path: Point[]} | null} */
  let stroke = null;
  let usesKeys = false;

  /** @param {Task | null} next */
  function show(next) {
    task = next;
    if (!task) stroke = null;
    element.toggleAttribute("data-picking", task !== null);
    const cursor = usesKeys && task?.cursor && markAt(task.cursor, "cursor");
    fill(layer, task?.marks.map(([cell, kind]) => markAt(cell, kind)) ?? [], cursor);
  }

  /** @type {(cell: Point, kind: string) => HTMLElement} */
  function markAt(cell, kind) {
    const { x, y, size } = board.locateIn(100, cell);
    const mark = h("span", { class: kind });
    Object.assign(mark.style, { left: `${x}%`, top: `${y * board.aspect()}%`, width: `${size}%` });
    return mark;
  }

  /**
   * Adds the cells on the way to the pointer, since a quick drag reports only a few of them.
   * @param {PointerEvent} event
   */
  function follow({ clientX, clientY }) {
    if (!task || !stroke || task.cells.length === 0) return;
    const { left, top, width } = element.getBoundingClientRect();
    const places = task.cells.map((cell) => board.locateIn(width, cell));
    const side = places[0].size;
    const { x: fromX, y: fromY, path } = stroke;
    const [length, steps] = [
      path.length,
      Math.ceil((2 * Math.hypot(clientX - fromX, clientY - fromY)) / side) || 1,
    ];
    for (let step = 1; step <= steps; step++) {
      const [x, y] = [lerp(fromX, clientX, step / steps) - left, lerp(fromY, clientY, step / steps) - top];
      const gaps = places.map((place) => Math.hypot(place.x - x, place.y - y));
      const least = Math.min(...gaps);
      const cell = task.cells[gaps.indexOf(least)];
      if (least <= Math.max(REACH_CELLS * side, REACH_PIXELS) && !isSameCell(cell, path.at(-1)))
        path.push(cell);
    }
    Object.assign(stroke, { x: clientX, y: clientY });
    if (path.length > length) task.onStroke(path, false);
  }

  /** @param {PointerEvent} event */
  function lift({ pointerId }) {
    if (stroke?.id !== pointerId) return;
    const { path } = stroke;
    stroke = null;
    if (path.length > 0) task?.onStroke(path, true);
  }

  element.addEventListener("pointerdown", (event) => {
    if (!task || stroke || event.button !== 0) return;
    event.stopPropagation(); // Or it would begin a swipe.
    element.setPointerCapture(event.pointerId);
    usesKeys = false;
    stroke = { id: event.pointerId, x: event.clientX, y: event.clientY, path: [] };
    follow(event);
  });
  element.addEventListener("pointermove", (event) => stroke?.id === event.pointerId && follow(event));
  element.addEventListener("pointerup", lift);
  element.addEventListener("pointercancel", () => {
    // A second finger has begun to zoom, so the first was no tap.
    stroke = null;
    task?.onStroke([], true);
  });
  // Or the browser takes a drag for a fling, and spends the next tap on stopping it.
  element.addEventListener("touchmove", (event) => {
    if (stroke && event.cancelable && event.touches.length === 1) event.preventDefault();
  });

  /**
   * @param {Task} open
   * @param {KeyboardEvent} event
   */
  function takeKey({ cells, cursor, onCursor, onStroke, onKey }, { key, code }) {
    if (onKey(key)) return true;
    const step = CELL_STEPS[code];
    if (!cursor || !(step || key === "Enter" || key === " ")) return false;
    usesKeys = true;
    const from = cells.findIndex((cell) => isSameCell(cell, cursor));
    if (!step) {
      onStroke([cursor], true);
      return true;
    }
    const places = cells.map((cell) => board.locateIn(element.clientWidth, cell));
    const inLine = neighbour(places, from, step);
    // Scattered cells may have none in line, so left and right go on in reading order.
    onCursor(cells[inLine === from ? (from + step[0] + cells.length) % cells.length : inLine]);
    return true;
  }

  addEventListener(
    "keydown",
    (event) => {
      if (!task || !isForGame(event)) return;
      event.stopImmediatePropagation(); // The game's keys and the page's shortcuts wait meanwhile.
      if (takeKey(task, event)) event.preventDefault();
    },
    true,
  );
  return { show };
}
