// A placed mark. The answer to it, and any ending, are the server's.

/** @import { Prediction } from "../../types.js" */
import { marked, other } from "./lines.js";

/** @type {Prediction<undefined, {cells: string, player: string}>} */
export const prediction = {
  play: (position, action) => ({
    position: {
      ...position,
      cells: marked(position.cells, action, position.player),
      player: other(position.player),
    },
    effects: {},
    awaitsServer: true,
  }),
};
