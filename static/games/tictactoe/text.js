// The board in words, for the thinking panel and for screen readers.

/** @import { Scene } from "../../types.js" */
import { winnerOf } from "./ending.js";
import { EMPTY, PLACES, winningLines } from "./lines.js";

/** @param {string} mark */
export const nameMark = (mark) => (mark === EMPTY ? "empty" : mark);

/**
 * @param {Scene} scene One whose game is over.
 * @param {string} squares What each of the nine large squares holds.
 */
export function describeEnding(scene, squares) {
  const [[line], winner] = [winningLines(squares), winnerOf(scene)];
  if (!winner) return "The game is drawn.";
  if (!line) return `${winner} wins with more boards.`;
  return `${winner} wins, from ${PLACES[line[0]]} to ${PLACES[line[2]]}.`;
}
