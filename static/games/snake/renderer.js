/** @import { Point, Renderer, Scene, Surface } from "../../types.js" */
/** @import { Spine } from "./motion.js" */
import { OFFSETS } from "../../board/directions.js";
import { overshoot, progress } from "../../board/easing.js";
import { createLayer } from "../../board/layer.js";
import { createParticles } from "../../board/particles.js";
import { drawBody } from "./body.js";
import { createMotion, headAngle, pointAt } from "./motion.js";
import { appleColour, fieldColours, skinOf } from "./palette.js";
import { drawApple, drawHead } from "./sprites.js";

/** Room around the cells, so that a head at the wall is not clipped. In cells. */
const MARGIN = 0.3;
const POP_MS = 200;
const BUMP_MS = 240;
const ENDING_MS = 600;
const TONGUE_REACH = 3.5;
const MEALS_REMEMBERED = 4;
/** Quicker than this, a tick for each turn would be a buzz. */
const QUICKEST_HEARD_TURN_MS = 100;

/** @returns {Renderer} */
export function createRenderer() {
  /** @type {Scene | undefined} */
  let scene;
  /** @type {number[]} The indices of the last moves that ate. */
  let meals = [];
  let appleBorn = -Infinity;
  let endedAt = -Infinity;
  let sparkColour = "#ffffff";
  const motion = createMotion();
  const paintField = createLayer();
  const sparks = createParticles(locate);

  const columns = () => (scene?.position.width ?? 1) + 2 * MARGIN;
  const rows = () => (scene?.position.height ?? 1) + 2 * MARGIN;

  /** @type {Renderer["locate"]} */
  function locate([row, column], width, height) {
    const size = Math.min(width / columns(), height / rows());
    return {
      x: (width - size * columns()) / 2 + (column + MARGIN + 0.5) * size,
      y: (height - size * rows()) / 2 + (row + MARGIN + 0.5) * size,
      size,
    };
  }

  /** @type {Renderer["show"]} */
  function show(next, change, now) {
    const last = scene;
    scene = next;
    const { body, crash } = next.position;
    if (change === "jump") reset(body);
    if (change === "correction") {
      motion.correct(body);
      meals = meals.filter((meal) => meal <= next.index);
    }
    if (change !== "move") return [];
    if (next.outcome) endedAt = now;
    if (crash) {
      sparks.burst(ahead(body[0], crash, 0.5), "#9aa3c4", now, { count: 14, reach: 1.8 });
      return ["crash"];
    }
    motion.slide(next, now);
    if (next.outcome) return celebrate(body, now);
    if (next.effects.ate) return eat(next, now);
    return next.action !== last?.action && next.pace >= QUICKEST_HEARD_TURN_MS ? ["turn"] : [];
  }

  /**
   * Pops the new apple in. The meal itself is played only once, however early it was foreseen.
   * @param {Scene} meal
   * @param {number} now
   */
  function eat({ index, position, pace }, now) {
    appleBorn = now;
    if (meals.includes(index)) return [];
    meals = [...meals.slice(1 - MEALS_REMEMBERED), index];
    sparks.burst(position.body[0], sparkColour, now + Math.min(pace, POP_MS) / 2);
    return ["eat"];
  }

  /** @type {NonNullable<Renderer["confirm"]>} */
  function confirm(known, now) {
    if (known.outcome) return show(known, "move", now);
    return known.effects.ate ? eat(known, now) : [];
  }

  /** @param {Point[]} body */
  function reset(body) {
    motion.jump(body);
    sparks.clear();
    meals = [];
    appleBorn = endedAt = -Infinity;
  }

  /**
   * @param {Point[]} body
   * @param {number} now
   */
  function celebrate(body, now) {
    const bursts = 12;
    for (let burst = 0; burst < bursts; burst++) {
      const at = body[Math.floor((burst / bursts) * body.length)];
      sparks.burst(at, "#fff3c4", now + burst * 70, { count: 16, reach: columns() / 6 });
    }
    return ["win"];
  }

  /** @type {Renderer["draw"]} */
  function draw(surface) {
    if (!scene) return false;
    const { context, width, height, now, reducedMotion } = surface;
    const { x, y, size } = locate([0, 0], width, height);
    /** @type {(start: number, duration: number) => number} */
    const since = (start, duration) => (reducedMotion ? 1 : progress(now, start, duration));
    sparkColour = appleColour(surface);
    paintField(surface, `${columns()} ${rows()}`, (layer) => drawField(layer, surface, scene?.position));

    context.save();
    context.translate(x, y);
    context.scale(size, size);
    const spine = motion.spine(now, reducedMotion);
    const { index, position } = scene;
    // The apple just eaten stays until the head has covered it.
    if (meals.at(-1) === index) placeApple(surface, position.body[0], Math.min(1, spine.head * 1.5));
    if (position.apple) placeApple(surface, position.apple, overshoot(since(appleBorn, POP_MS)));
    const skin = skinOf(surface, scene.outcome, since(endedAt, ENDING_MS));
    drawBody(context, spine, skin, { size, swallowed: meals.map((meal) => index - meal) });
    placeHead(context, scene, spine, skin(0), since(endedAt, BUMP_MS));
    context.restore();

    const moving = spine.head > 0 || since(appleBorn, POP_MS) < 1 || since(endedAt, ENDING_MS) < 1;
    return sparks.draw(surface) || moving;
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Surface} surface
   * @param {{width: number, height: number}} board
   */
  function drawField(context, surface, board) {
    const { x, y, size } = locate([-0.5, -0.5], surface.width, surface.height);
    const [plain, chequer] = fieldColours(surface);
    context.fillStyle = plain;
    context.beginPath();
    context.roundRect(x, y, board.width * size, board.height * size, size * MARGIN);
    context.fill();
    context.clip();
    context.fillStyle = chequer;
    for (let row = 0; row < board.height; row++) {
      for (let column = row % 2; column < board.width; column += 2) {
        context.fillRect(x + column * size, y + row * size, size, size);
      }
    }
  }

  return { show, confirm, draw, locate, aspect: () => columns() / rows() };
}

/**
 * @param {Point} cell
 * @param {string} direction
 * @param {number} distance
 * @returns {Point}
 */
function ahead([row, column], direction, distance) {
  return [row + OFFSETS[direction][0] * distance, column + OFFSETS[direction][1] * distance];
}

/** @param {string} direction */
const angleOf = (direction) => Math.atan2(...OFFSETS[direction]);

/**
 * @param {Surface} surface
 * @param {Point} at
 * @param {number} scale
 */
function placeApple(surface, [row, column], scale) {
  const { context } = surface;
  if (scale <= 0) return;
  context.save();
  context.translate(column, row);
  context.scale(scale, scale);
  drawApple(context, appleColour(surface));
  context.restore();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Scene} scene
 * @param {Spine} spine
 * @param {string} colour
 * @param {number} bump How far along the jolt of a crash is.
 */
function placeHead(context, { position: { apple, crash }, view }, spine, colour, bump) {
  const resting = pointAt(spine.cells, spine.head);
  const [row, column] = crash ? ahead(resting, crash, 0.08 + 0.25 * Math.sin(bump * Math.PI)) : resting;
  const angle = crash ? angleOf(crash) : headAngle(spine);
  const [down, right] = apple ? [apple[0] - row, apple[1] - column] : [0, 0];
  // The eyes answer a key at once, before the snake reaches the cell where it can turn.
  const lookingAt = view?.turn ? angleOf(view.turn) : apple ? Math.atan2(down, right) : angle;
  const tongue = apple && !crash ? Math.min(1, TONGUE_REACH - Math.hypot(down, right)) : 0;
  context.translate(column, row);
  context.rotate(angle);
  drawHead(context, { colour, gaze: lookingAt - angle, tongue, dead: Boolean(crash) });
}
