/** @import { Point, Renderer, Scene } from "../../types.js" */
import { isPredicted } from "../../board/change.js";
import { createLayer } from "../../board/layer.js";
import { createBrushes } from "./blocks.js";
import { paintPlayfield, paintStack } from "./playfield.js";
import { createEffects } from "./effects.js";
import { createFalling } from "./falling.js";
import { drawKeys } from "./keys.js";
import { layoutOf, place } from "./layout.js";
import { soundsOf, soundsOfReward } from "./sounds.js";

/** @returns {Renderer} */
export function createRenderer() {
  /** @type {Scene | null} */
  let scene = null;
  let layout = layoutOf({ rules: "guideline", height: 20, previews: 0 });
  let picture = "";

  /** @type {Renderer["locate"]} */
  const locate = (point, width, height) => place(layout, point, width, height);
  const still = createLayer();
  const brushFor = createBrushes();
  const falling = createFalling();
  const effects = createEffects(locate);

  /** @type {NonNullable<Renderer["confirm"]>} */
  function confirm(known, now) {
    if (!known.effects.held) effects.reward(known, now);
    return soundsOfReward(known);
  }

  return {
    locate,
    confirm,
    aspect: () => layout.columns / layout.rows,

    show(next, change, now) {
      const isSamePiece = change === "same" || (change === "correction" && next.index === scene?.index);
      [scene, picture, layout] = [next, JSON.stringify(next.position), layoutOf(next.position)];
      const motion = falling.show(next, isSamePiece, now);
      if (isSamePiece) return motion && !next.view?.keys ? [motion] : [];
      if (change !== "move") {
        effects.clear();
        return [];
      }
      if (!next.effects.held) effects.lock(next, now);
      return [...soundsOf(next), ...(isPredicted(next) ? [] : confirm(next, now))];
    },

    draw(surface) {
      if (!scene) return false;
      const shown = scene;
      const { position, view, outcome } = shown;
      const at = (/** @type {Point} */ point) => locate(point, surface.width, surface.height);
      const lift = surface.reducedMotion ? null : effects.lift(surface.now);
      still(surface, `${Boolean(lift)}${picture}`, (context) => {
        const layerBrush = brushFor(surface, context, at);
        paintPlayfield(layerBrush, layout, shown);
        if (!lift) paintStack(layerBrush, position.rows, outcome === "loss");
      });
      const brush = brushFor(surface, surface.context, at);
      surface.context.save();
      if (lift) paintStack(brush, position.rows, outcome === "loss", lift);
      const pieceMoves = falling.draw(brush);
      const effectsMove = effects.draw(brush);
      if (view?.keys) drawKeys(brush, layout, view);
      surface.context.restore();
      return pieceMoves || effectsMove;
    },
  };
}
