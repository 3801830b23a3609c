/** @import { Point, Renderer, Surface } from "../../types.js" */
import { easeInOut, lerp, overshoot, progress } from "../../board/easing.js";
import { createLayer } from "../../board/layer.js";
import { createParticles } from "../../board/particles.js";
import { SIZE, locate } from "./geometry.js";
import { drawGoal } from "./goal.js";
import { tileColours } from "./palette.js";
import { soundsOf } from "./sounds.js";
import { createTilePainter, paintTray } from "./tiles.js";

/**
 * What the rules say that a move did.
 * @typedef {object} Effects
 * @property {[number, number, number, number, number][]} slides Row, column, new row, new column, tile.
 * @property {Point[]} merges
 * @property {Point} [spawn] Like `reached_goal`, it is missing from a predicted move.
 * @property {boolean} [reached_goal]
 */

/** @typedef {{effects: Effects, start: number, slide: number, pop: number}} Motion Times in milliseconds. */

const SLIDE_MS = 100;
const POP_MS = 200;
const POP_SWELL = 0.16;
/** Moves that come faster than this would be a blur, so they are shown at rest. */
const QUICKEST_ANIMATED_MS = 40;
const FIRST_SPARKLING_TILE = 128;

/** @returns {Renderer} */
export function createRenderer() {
  const tray = createLayer();
  const drawTile = createTilePainter();
  const sparks = createParticles(locate);
  /** @type {number[][]} */
  let board = [];
  /** @type {Motion | null} */
  let motion = null;
  /** @type {{at: Point, start: number, pop: number} | null} The new tile, which grows in once it is known. */
  let spawn = null;
  let index = 0;
  let goalReachedAt = -Infinity;
  /** @type {{at: Point, tile: number, when: number}[]} Bursts that wait for a theme to take colours from. */
  let bursts = [];

  /**
   * A new move replaces one that still moves, so the picture never lags behind the keys.
   * @type {Renderer["show"]}
   */
  function show(scene, change, now) {
    if (change === "same") return [];
    /** @type {Effects | undefined} */
    const effects = change === "move" ? scene.effects : undefined;
    ({ board } = scene.position);
    if (change === "correction" && scene.index === index) return [];
    ({ index } = scene);
    motion = spawn = null;
    bursts = [];
    if (!effects) {
      sparks.clear();
      goalReachedAt = -Infinity;
      return [];
    }

    const speedFactor = Math.min(1, scene.pace / (2 * SLIDE_MS));
    const slide = SLIDE_MS * speedFactor;
    if (scene.pace >= QUICKEST_ANIMATED_MS)
      motion = { effects, start: now, slide, pop: POP_MS * speedFactor };
    confirm(scene, now);
    bursts = effects.merges
      .map((at) => ({ at, tile: board[at[0]][at[1]], when: now + slide }))
      .filter(({ tile }) => tile >= FIRST_SPARKLING_TILE);
    return soundsOf(scene);
  }

  /** @type {NonNullable<Renderer["confirm"]>} */
  function confirm(scene, now) {
    const { effects, outcome } = scene;
    const landing = Math.max(now, motion ? motion.start + motion.slide : now);
    const isAnimated = scene.index === index && scene.pace >= QUICKEST_ANIMATED_MS;
    if (effects.spawn && isAnimated)
      spawn = { at: effects.spawn, start: landing, pop: motion?.pop ?? POP_MS };
    if (effects.reached_goal) goalReachedAt = landing;
    return outcome || effects.reached_goal ? soundsOf(scene) : [];
  }

  /**
   * @param {Surface} surface
   * @param {Motion} motion
   */
  function drawSliding(surface, { effects, start, slide }) {
    const way = easeInOut(progress(surface.now, start, slide));
    for (const [row, column, newRow, newColumn, tile] of effects.slides) {
      drawTile(surface, tile, [lerp(row, newRow, way), lerp(column, newColumn, way)]);
    }
  }

  /**
   * The board as it now is. Merged tiles swell for a moment, and the new one grows in.
   * @param {Surface} surface
   */
  function drawLanded(surface) {
    /** @type {Map<number, number>} */
    const scales = new Map();
    if (motion) {
      const { merges } = motion.effects;
      const age = progress(surface.now, motion.start + motion.slide, motion.pop);
      for (const [row, column] of merges) {
        scales.set(row * SIZE + column, 1 + POP_SWELL * Math.sin(Math.PI * age));
      }
    }
    if (spawn) {
      scales.set(spawn.at[0] * SIZE + spawn.at[1], overshoot(progress(surface.now, spawn.start, spawn.pop)));
    }
    const tiles = board.flat().map((tile, cell) => ({ tile, cell, scale: scales.get(cell) ?? 1 }));
    for (const { tile, cell, scale } of tiles.sort((one, other) => one.scale - other.scale)) {
      if (tile) drawTile(surface, tile, [Math.floor(cell / SIZE), cell % SIZE], scale);
    }
  }

  /** @param {Surface} surface */
  function draw(surface) {
    const { now, theme, colourBlind } = surface;
    if (motion && (surface.reducedMotion || now >= motion.start + motion.slide + motion.pop)) motion = null;
    if (spawn && (surface.reducedMotion || now >= spawn.start + spawn.pop)) spawn = null;
    for (const { at, tile, when } of bursts.splice(0)) {
      const rank = Math.log2(tile);
      const { face } = tileColours(tile, { dark: theme.dark, colourBlind });
      sparks.burst(at, face, when, { count: 4 * (rank - 4), reach: rank * 0.13 });
    }

    tray(surface, null, (context) => paintTray(context, surface));
    if (motion && now < motion.start + motion.slide) drawSliding(surface, motion);
    else drawLanded(surface);
    const sparkling = sparks.draw(surface);
    return drawGoal(surface, goalReachedAt) || sparkling || motion !== null || spawn !== null;
  }

  return { show, confirm, draw, locate, aspect: () => 1 };
}
