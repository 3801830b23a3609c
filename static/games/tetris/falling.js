// The piece in play, gliding between its poses, and its ghost.

/** @import { Scene } from "../../types.js" */
/** @import { Brush } from "./blocks.js" */
/** @import { Pose } from "./pieces.js" */
import { easeOut, lerp, progress } from "../../board/easing.js";
import { colourOf, outline } from "./blocks.js";
import { cellsOf } from "./pieces.js";

const GLIDE_MS = 55;
const LOCK_DELAY_MS = 500;

export function createFalling() {
  /** @type {{piece: string, from: Pose, to: Pose, since: number, fall?: number} | null} */
  let shown = null;

  /**
   * @param {NonNullable<typeof shown>} falling
   * @param {number} now
   * @returns {Pose}
   */
  function poseAt({ from, to, since }, now) {
    const part = easeOut(progress(now, since, GLIDE_MS));
    const turn = ((((to.rotation - from.rotation) % 4) + 6) % 4) - 2;
    return {
      x: lerp(from.x, to.x, part),
      y: lerp(from.y, to.y, part),
      rotation: to.rotation - turn * (1 - part),
    };
  }

  return {
    /**
     * @param {Scene} scene
     * @param {boolean} isSamePiece
     * @param {number} now
     * @returns {"turn" | "shift" | null} What the piece did, apart from falling.
     */
    show({ position, view, outcome }, isSamePiece, now) {
      const to = view?.pose ?? position.active ?? { x: 3, y: position.height, rotation: 0 };
      const before = isSamePiece ? shown : null;
      if (outcome || !position.piece) {
        shown = null;
        return null;
      }
      const [turned, shifted] = [before?.to.rotation !== to.rotation, before?.to.x !== to.x];
      if (before && !turned && !shifted && before.to.y === to.y) return null;
      const from = before ? poseAt(before, now) : to;
      shown = { piece: position.piece, from, to, since: now, fall: view?.fall };
      if (!before) return null;
      return turned ? "turn" : shifted ? "shift" : null;
    },

    /**
     * @param {Brush} brush
     * @returns {boolean} Whether it still moves.
     */
    draw(brush) {
      if (!shown) return false;
      const { context, surface, size, block } = brush;
      const { piece, to, since, fall } = shown;
      if (fall) {
        context.fillStyle = colourOf(piece, surface.colourBlind);
        // Yellow and cyan lines vanish on a light well.
        context.strokeStyle = surface.theme.dark ? context.fillStyle : surface.theme.muted;
        context.lineWidth = Math.max(1, size * 0.07);
        for (const [x, y] of cellsOf(piece, { ...to, y: to.y - fall })) {
          outline(brush, [x - 0.41, y + 0.41], [x + 0.41, y - 0.41], 0.1);
          context.globalAlpha = surface.theme.dark ? 0.16 : 0.3;
          context.fill();
          context.globalAlpha = 0.7;
          context.stroke();
        }
      }
      // A resting piece dims as its lock delay runs out.
      const locking = fall === 0 ? progress(surface.now, since, LOCK_DELAY_MS) : 0;
      context.globalAlpha = 1 - 0.35 * locking;
      const pose = surface.reducedMotion ? to : poseAt(shown, surface.now);
      for (const cell of cellsOf(piece, pose)) block(piece, cell);
      context.globalAlpha = 1;
      return surface.now - since < (fall === 0 ? LOCK_DELAY_MS : GLIDE_MS);
    },
  };
}
