/** @import { Surface } from "../types.js" */

/**
 * A picture that is painted once, and again only when its key, the size or the theme changes.
 * @returns {(surface: Surface, key: unknown, paint: (context: CanvasRenderingContext2D) => void) => void}
 */
export function createLayer() {
  const canvas = document.createElement("canvas");
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  /** @type {unknown[]} */
  let painted = [];

  return (surface, key, paint) => {
    const { width, height, pixelRatio, theme, colourBlind } = surface;
    const wanted = [key, width, height, pixelRatio, theme.dark, colourBlind, document.fonts.status];
    if (wanted.some((part, index) => part !== painted[index])) {
      canvas.width = Math.max(1, Math.round(width * pixelRatio));
      canvas.height = Math.max(1, Math.round(height * pixelRatio));
      context.scale(pixelRatio, pixelRatio);
      paint(context);
      painted = wanted;
    }
    surface.context.drawImage(canvas, 0, 0, width, height);
  };
}
