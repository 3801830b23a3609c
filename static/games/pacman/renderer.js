/** @import { Renderer } from "../../types.js" */
import { isPredicted } from "../../board/change.js";
import { createLayer } from "../../board/layer.js";
import { createParticles } from "../../board/particles.js";
import { Painter } from "./painter.js";
import { paletteOf } from "./palette.js";
import { soundsOfEating, soundsOfMeeting } from "./sounds.js";
import { MazeAnimation } from "./animation.js";
import { paintWalls } from "./walls.js";

/** Below an arcade maze, in cells. */
const TALLY_HEIGHT = 1.4;
const VICTORY_FLASHES = 3;
const SPARK_COLOUR = "#5f8bff";

/** @returns {Renderer} */
export function createRenderer() {
  /** @type {MazeAnimation} */
  let animation;
  const walls = createLayer();
  const litWalls = createLayer();

  /** @type {Renderer["locate"]} */
  function locate([row, column], width) {
    const size = width / animation.span[1];
    return { x: (column + 0.5) * size, y: (row + 0.5) * size, size };
  }
  const sparks = createParticles(locate);

  /** @type {NonNullable<Renderer["confirm"]>} */
  function confirm(scene, now) {
    if (scene.effects.set_up) return [];
    animation.moveGhosts(scene, now);
    if (scene.effects.ghosts.length > 0) {
      sparks.burst(scene.position.pacman, SPARK_COLOUR, now, { count: 16, reach: 2.4 });
    }
    return soundsOfMeeting(scene);
  }

  return {
    locate,
    confirm,

    show(scene, change, now) {
      if (change === "same" || change === "correction") {
        animation.replace(scene);
        return [];
      }
      const { effects } = scene;
      const follows = change === "move";
      if (follows && !effects.set_up && (scene.pace > 0 || scene.outcome)) {
        animation.movePacman(scene, now);
        return [...soundsOfEating(scene), ...(isPredicted(scene) ? [] : confirm(scene, now))];
      }
      animation = new MazeAnimation(scene);
      sparks.clear();
      return follows && effects.set_up ? ["ready"] : [];
    },

    aspect() {
      const [height, width] = animation.span;
      return width / (height + (animation.scene.position.rules === "arcade" ? TALLY_HEIGHT : 0));
    },

    draw(surface) {
      const { context, width, height, now, reducedMotion } = surface;
      const { maze, caught } = animation.scene.position;
      const palette = paletteOf(surface);
      const { x, y, size } = locate([0, 0], width, height);
      const victory = caught ? 0 : (animation.finale(now) ?? 0);
      const lit = victory > 0 && victory < 1 && (reducedMotion || (victory * VICTORY_FLASHES) % 1 < 0.5);
      (lit ? litWalls : walls)(surface, animation.wallsKey, (layer) => {
        layer.fillStyle = palette.floor;
        layer.fillRect(0, 0, width, height);
        paintWalls(layer, maze, size, palette, lit);
      });

      context.save();
      context.translate(x, y);
      context.scale(size, size);
      new Painter(surface, palette, animation).paint();
      context.restore();
      return sparks.draw(surface) || animation.isMoving(now);
    },
  };
}
