// The nine boards in words, for the thinking panel and for screen readers.

/** @import { Scene, Target } from "../../types.js" */
/** @import { Position } from "./boards.js" */
import { labelOf } from "../../ui/format.js";
import { EMPTY, NINE, other, PLACES, TIED, winningLines } from "../tictactoe/lines.js";
import { nameMark, describeEnding } from "../tictactoe/text.js";
import { boardOf, gridPointOf, playableBoards, preview, resultsOf } from "./boards.js";

const ACTIONS = Array.from({ length: 81 }, (_, action) => action);
const COMPASS = ["NW", "N", "NE", "W", "C", "E", "SW", "S", "SE"];

/**
 * The board, then the cell.
 * @param {number} action
 */
export const nameAction = (action) => `${COMPASS[boardOf(action)]}/${COMPASS[action % 9].toLowerCase()}`;

/** @param {number} action */
const namePlace = (action) => `${PLACES[boardOf(action)]} board, ${PLACES[action % 9]} cell`;

/** @param {number[]} boards */
const nameChoice = (boards) => (boards.length > 1 ? "any open board" : `the ${PLACES[boards[0]]} board`);

/** @param {string} result */
const nameResult = (result) => (result === TIED ? "tied" : `won by ${result}`);

/**
 * @param {Position} position
 * @param {number} action A legal one.
 */
function describeEffect(position, action) {
  const { result, next } = preview(position, action);
  const closing = result === EMPTY ? "" : `${result === TIED ? "Ties" : "Wins"} this board. `;
  const sending = () => `Sends ${other(position.player)} to ${nameChoice(next)}`;
  return closing + (next.length > 0 ? sending() : "Ends the game");
}

/**
 * @param {Position} position
 * @returns {Target[]}
 */
export function targets(position) {
  const results = resultsOf(position.cells);
  const playable = playableBoards(results, position.board);
  return ACTIONS.map((action) => {
    const [board, mark] = [boardOf(action), position.cells[action]];
    const sentences = [`${labelOf(namePlace(action))}: ${nameMark(mark)}`];
    if (results[board] !== EMPTY) sentences.push(`Board ${nameResult(results[board])}`);
    else if (mark === EMPTY && playable.includes(board)) sentences.push(describeEffect(position, action));
    return { action, at: gridPointOf(action), label: sentences.join(". ") };
  });
}

/**
 * The large board as a table, in which an open board lists its marks.
 * @param {Position} position
 */
export function readBoard({ cells }) {
  const summaries = [...resultsOf(cells)].map((result, board) => {
    if (result !== EMPTY) return nameResult(result);
    const taken = NINE.filter((cell) => cells[9 * board + cell] !== EMPTY);
    return taken.map((cell) => `${cells[9 * board + cell]} ${PLACES[cell]}`).join(", ") || "empty";
  });
  return [0, 3, 6].map((first) => summaries.slice(first, first + 3));
}

/** @param {Scene} scene */
export function explainEnding({ position, outcome }) {
  const results = resultsOf(position.cells);
  if (outcome === "draw" || winningLines(results).length > 0) return null;
  const [x, o] = [..."XO"].map((mark) => [...results].filter((result) => result === mark).length);
  return `Nobody has three boards in a row, so the most boards win: X has ${x} and O has ${o}.`;
}

/** @param {Scene} scene */
export function announce(scene) {
  const { action, position } = scene;
  const results = resultsOf(position.cells);
  const sentences = [];
  if (typeof action === "number") {
    const result = results[boardOf(action)];
    sentences.push(`${other(position.player)} took the ${namePlace(action)}.`);
    if (result !== EMPTY) sentences.push(`That board is ${nameResult(result)}.`);
  }
  const turn = () => `${position.player} to play in ${nameChoice(playableBoards(results, position.board))}.`;
  return [...sentences, scene.outcome ? describeEnding(scene, results) : turn()].join(" ");
}
