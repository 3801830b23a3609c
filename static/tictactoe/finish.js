// The end of a game, on a board of nine plates: the losers fade, and the line is struck through.

/** @import { Place, Renderer, Scene, Surface } from "../types.js" */
import { createParticles } from "../drawing/particles.js";
import { colourOf, drawStrike } from "./ink.js";
import { NINE, pointOf, winningLines } from "./lines.js";
import { fillPlate } from "./plates.js";

export const STRIKE_MS = 380;

/** @param {Scene} scene */
export const winnerOf = ({ outcome }) => (outcome === "win" ? "X" : outcome === "loss" ? "O" : null);

/** @param {(plate: number, width: number) => Place} plateAt */
export function createFinish(plateAt) {
  /** @type {Renderer["locate"]} */
  const locate = ([row, column], width) => plateAt(3 * row + column, width);
  const sparks = createParticles(locate);
  let sparksDue = false;

  return {
    /**
     * @param {Surface} surface
     * @param {Scene} scene
     * @param {string} plates What each of the nine holds.
     * @param {number} drawn How far the ending has come, from 0 to 1.
     * @returns {boolean} Whether sparks still fly.
     */
    draw(surface, scene, plates, drawn) {
      if (!scene.outcome) {
        sparks.clear();
        sparksDue = false;
        return false;
      }
      const { context, width, theme, now } = surface;
      const [lines, winner] = [winningLines(plates), winnerOf(scene)];
      // With no line, a winner has won on the count of boards.
      const decisive = lines.length > 0 ? lines.flat() : NINE.filter((plate) => plates[plate] === winner);
      for (const plate of NINE.filter((each) => !decisive.includes(each))) {
        fillPlate(context, plateAt(plate, width), theme.panel, drawn * (winner ? 0.6 : 0.35));
      }
      for (const [first, , last] of lines) {
        drawStrike(surface, plateAt(first, width), plateAt(last, width), drawn);
      }
      if (winner && sparksDue && drawn === 1) {
        for (const plate of decisive) {
          sparks.burst(pointOf(plate), colourOf(surface, winner), now, { count: 18, reach: 0.9 });
        }
      }
      sparksDue = drawn < 1;
      return sparks.draw(surface);
    },
  };
}
