/** @import { Point, Renderer, Surface } from "../types.js" */
import { easeOut, progress } from "./easing.js";

const MAX_SPARKS = 240;
const LIFE_MS = 550;

/**
 * Sparks that fly from a cell. They live in board coordinates, so they survive a resize.
 * @param {Renderer["locate"]} locate
 */
export function createParticles(locate) {
  /** @type {{at: Point, colour: string, born: number, angle: number, reach: number}[]} */
  let sparks = [];

  return {
    /**
     * @param {Point} at
     * @param {string} colour
     * @param {number} now
     * @param {{count?: number, reach?: number}} [options] The reach is in cells.
     */
    burst(at, colour, now, { count = 10, reach = 1.5 } = {}) {
      for (let spark = 0; spark < count; spark++) {
        const angle = ((spark + Math.random()) / count) * 2 * Math.PI;
        sparks.push({ at, colour, born: now, angle, reach: reach * (0.5 + Math.random() / 2) });
      }
      sparks = sparks.slice(-MAX_SPARKS);
    },

    clear() {
      sparks = [];
    },

    /**
     * @param {Surface} surface
     * @returns {boolean} Whether any spark still flies.
     */
    draw({ context, width, height, now, reducedMotion }) {
      sparks = reducedMotion ? [] : sparks.filter(({ born }) => now - born < LIFE_MS);
      context.save();
      for (const { at, colour, born, angle, reach } of sparks) {
        if (now < born) continue;
        const { x, y, size } = locate(at, width, height);
        const age = progress(now, born, LIFE_MS);
        const distance = easeOut(age) * reach * size;
        const side = Math.min(8, size * 0.22) * (1 - age / 2);
        context.globalAlpha = 1 - age;
        context.fillStyle = colour;
        context.fillRect(
          x + Math.cos(angle) * distance - side / 2,
          y + Math.sin(angle) * distance - side / 2,
          side,
          side,
        );
      }
      context.restore();
      return sparks.length > 0;
    },
  };
}
