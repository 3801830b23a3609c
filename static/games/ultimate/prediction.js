// A placed mark, and the board that it sends the opponent to.

/** @import { Prediction } from "../../types.js" */
/** @import { Position } from "./boards.js" */
import { EMPTY, marked, other } from "../tictactoe/lines.js";
import { boardOf, resultsOf } from "./boards.js";

/** @type {Prediction<undefined, Position>} */
export const prediction = {
  play(position, action) {
    const cells = marked(position.cells, action, position.player);
    const sentTo = position.rules === "stay" ? boardOf(action) : action % 9;
    const board = resultsOf(cells)[sentTo] === EMPTY ? sentTo : null;
    return {
      position: { ...position, cells, board, player: other(position.player) },
      effects: {},
      awaitsServer: true,
    };
  },
};
