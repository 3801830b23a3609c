// Sets up the marks of nine boards, and the board that is to be played in.

import { markEditor, PLAYER } from "../tictactoe/editor.js";
import { PLACES } from "../tictactoe/lines.js";
import { gridPointOf } from "./boards.js";

const ANY = "any";

/** @type {import("../../pages/analysis/types.js").Editor} */
export default {
  ...markEditor(Array.from({ length: 81 }, (_, action) => gridPointOf(action))),
  forms: "nine rows of X, O and dots. A line “board: 4” names the board to play in, from 0 to 8",
  example: `. . . | . . . | . . .\n. . . | . X . | . . .\n(nine rows in all)\nboard: 4`,
  form: {
    fields: [
      PLAYER,
      { name: "board", label: "In board", type: "str", default: ANY, choices: [ANY, ...PLACES], help: "" },
    ],
    read: ({ player, board }) => ({ player, board: PLACES[board] ?? ANY }),
    write: (position, { player, board }) => ({
      ...position,
      player,
      board: board === ANY ? null : PLACES.indexOf(`${board}`),
    }),
  },
};
