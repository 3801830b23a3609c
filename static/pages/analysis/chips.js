// Small buttons in a row: tools, tiles and pieces.

/** @import { Chip } from "./types.js" */
import { fill, h } from "../../ui/dom.js";

/**
 * Leaves the same chips in place, so that the focus is not lost.
 * @param {HTMLElement} row
 * @param {Chip[]} chips
 * @param {(id: string) => void} onPress
 * @param {string} [chosen] In a row of which one is always chosen.
 */
export function showChips(row, chips, onPress, chosen) {
  if (row.dataset.chips !== JSON.stringify(chips)) {
    row.dataset.chips = JSON.stringify(chips);
    fill(
      row,
      chips.map(({ id, label = id }) => h("button", { type: "button", class: "button" }, label)),
    );
  }
  for (const [index, { id, face = "", ink = "" }] of chips.entries()) {
    const chip = /** @type {HTMLElement} */ (row.children[index]);
    Object.assign(chip.style, { background: face, color: ink });
    chip.ariaPressed = chosen === undefined ? null : `${id === chosen}`;
    chip.onclick = () => onPress(id);
  }
}
