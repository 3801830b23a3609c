// The end of a game, on a board of nine squares: the losers fade, and the line is struck through.

/** @import { Place, Renderer, Scene, Surface } from "../../types.js" */
import { createParticles } from "../../board/particles.js";
import { colourOf, drawStrike } from "./marks.js";
import { NINE, pointOf, winningLines } from "./lines.js";
import { fillSquare } from "./squares.js";

export const STRIKE_MS = 380;

/** @param {Scene} scene */
export const winnerOf = ({ outcome }) => (outcome === "win" ? "X" : outcome === "loss" ? "O" : null);

/** @param {(square: number, width: number) => Place} squareAt */
export function createEnding(squareAt) {
  /** @type {Renderer["locate"]} */
  const locate = ([row, column], width) => squareAt(3 * row + column, width);
  const sparks = createParticles(locate);
  let sparksDue = false;

  return {
    /**
     * @param {Surface} surface
     * @param {Scene} scene
     * @param {string} squares What each of the nine holds.
     * @param {number} drawn How far the ending has come, from 0 to 1.
     * @returns {boolean} Whether sparks still fly.
     */
    draw(surface, scene, squares, drawn) {
      if (!scene.outcome) {
        sparks.clear();
        sparksDue = false;
        return false;
      }
      const { context, width, theme, now } = surface;
      const [lines, winner] = [winningLines(squares), winnerOf(scene)];
      // With no line, a winner has won on the count of boards.
      const decisive = lines.length > 0 ? lines.flat() : NINE.filter((square) => squares[square] === winner);
      for (const square of NINE.filter((each) => !decisive.includes(each))) {
        fillSquare(context, squareAt(square, width), theme.panel, drawn * (winner ? 0.6 : 0.35));
      }
      for (const [first, , last] of lines) {
        drawStrike(surface, squareAt(first, width), squareAt(last, width), drawn);
      }
      if (winner && sparksDue && drawn === 1) {
        for (const square of decisive) {
          sparks.burst(pointOf(square), colourOf(surface, winner), now, { count: 18, reach: 0.9 });
        }
      }
      sparksDue = drawn < 1;
      return sparks.draw(surface);
    },
  };
}
