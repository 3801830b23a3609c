// What a lock looks like: the drop's trail, cleared rows, the stack closing up, and the call-out.

/** @import { Point, Renderer, Scene } from "../../types.js" */
/** @import { Brush } from "./blocks.js" */
import { easeInOut, easeOut, overshoot, progress } from "../../board/easing.js";
import { createParticles } from "../../board/particles.js";
import { colourOf, outline, write } from "./blocks.js";
import { WIDTH } from "./layout.js";
import { centreOf } from "./pieces.js";
import { nameClear } from "./text.js";

const TRAIL_MS = 220;
const SWEEP_MS = 200;
const CLOSE_DELAY_MS = 70;
const CLOSE_MS = 130;
const SWIRL_MS = 450;
const CALL_MS = 1200;
const BETWEEN_FLASHES_MS = 340;
const MIDDLE = (WIDTH - 1) / 2;

/**
 * @typedef {object} Lock
 * @property {number} at
 * @property {string} piece
 * @property {Point[]} cells
 * @property {number} dropped
 * @property {number[]} cleared From the floor up.
 * @property {boolean} spun
 * @property {boolean} flashes
 */

/** @param {Renderer["locate"]} locate */
export function createEffects(locate) {
  const particles = createParticles(locate);
  /** @type {Lock | null} */
  let lock = null;
  /** @type {{at: number, piece: string, y: number, title: string, notes: string[]} | null} */
  let call = null;
  let lastFlash = -Infinity;
  let colourBlind = false;

  return {
    clear() {
      lock = call = null;
      particles.clear();
    },

    /**
     * @param {Scene} scene One whose move was a placement.
     * @param {number} now
     */
    lock({ action, effects, position }, now) {
      const { piece } = effects;
      /** @type {number[]} */
      const cleared = effects.cleared.toReversed();
      const flashes = cleared.length > 0 && now - lastFlash > BETWEEN_FLASHES_MS;
      if (flashes) lastFlash = now;
      const dropped = action.hard_rows ?? position.height - centreOf(action.cells)[1];
      lock = { at: now, piece, cells: action.cells, dropped, cleared, spun: Boolean(action.spin), flashes };

      const isBig = lock.spun || cleared.length === 4;
      for (const y of cleared) {
        for (let x = 0.5; x < WIDTH; x += 2) {
          const look = { count: isBig ? 7 : 4, reach: isBig ? 2.4 : 1.3 };
          particles.burst([x, y], colourOf(piece, colourBlind), now + Math.abs(x - MIDDLE) * 18, look);
        }
      }
    },

    /**
     * Calls out what a placement earned.
     * @param {Scene} scene One that the server has sent.
     * @param {number} now
     */
    reward({ action, effects, position }, now) {
      const { piece, cleared } = effects;
      const isBig = Boolean(action.spin) || cleared.length === 4;
      if (lock && action.spin && `${lock.cells}` === `${action.cells}`) lock.spun = true;
      const notes = [
        effects.back_to_back && "back to back",
        effects.combo > 0 && `combo ${effects.combo}`,
        effects.level_up && "level up",
        effects.attack > effects.sent && `cancels ${effects.attack - effects.sent}`,
        effects.sent > 0 && `sends ${effects.sent}`,
      ].filter(Boolean);
      if (position.rules === "guideline" && (isBig || effects.perfect || notes.length)) {
        const title = effects.perfect ? "perfect clear" : nameClear(action.spin, cleared.length);
        const y = Math.min(position.height - 3, Math.max(position.rows.length + 4, position.height * 0.6));
        const points = `+${effects.points.toLocaleString("en")}`;
        call = { at: now, piece, y, title, notes: position.mode ? notes : [...notes, points] };
      }
    },

    /**
     * While the stack closes up, how far each of its rows still is above its place.
     * @param {number} now
     * @returns {((y: number) => number) | null}
     */
    lift(now) {
      const left = lock?.cleared.length ? 1 - progress(now, lock.at + CLOSE_DELAY_MS, CLOSE_MS) : 0;
      if (!lock || left === 0) return null;
      const { cleared } = lock;
      return (y) => (cleared.reduce((was, row) => was + Number(was >= row), y) - y) * easeInOut(left);
    },

    /**
     * @param {Brush} brush
     * @returns {boolean} Whether anything still moves.
     */
    draw(brush) {
      const { now, reducedMotion } = brush.surface;
      colourBlind = brush.surface.colourBlind;
      if (lock && (reducedMotion || now - lock.at > SWIRL_MS)) lock = null;
      if (call && now - call.at > CALL_MS) call = null;
      if (lock) {
        drawTrail(brush, lock);
        drawSweep(brush, lock);
        if (lock.spun) drawSwirl(brush, lock);
      }
      const sparksFly = particles.draw(brush.surface);
      if (call) drawCall(brush, call);
      brush.context.globalAlpha = 1;
      return Boolean(sparksFly || lock || call);
    },
  };
}

/**
 * @param {Brush} brush
 * @param {Lock} lock
 */
function drawTrail(brush, { at, piece, cells, dropped, cleared }) {
  const { context, surface } = brush;
  const left = 1 - progress(surface.now, at, TRAIL_MS);
  if (left === 0) return;
  const colour = colourOf(piece, surface.colourBlind);
  // Cells are sorted, so the last of each column is its highest.
  for (const [x, y] of dropped > 0 ? new Map(cells) : []) {
    const [foot, head] = [y + 0.5, y + 0.5 + dropped * left];
    const fade = context.createLinearGradient(0, brush.at([x, foot]).y, 0, brush.at([x, head]).y);
    fade.addColorStop(0, colour);
    fade.addColorStop(1, `${colour}00`);
    context.fillStyle = fade;
    context.globalAlpha = 0.35 * left;
    outline(brush, [x - 0.5, head], [x + 0.5, foot]);
    context.fill();
  }
  context.fillStyle = "#fff";
  context.globalAlpha = 0.4 * left;
  for (const [x, y] of cleared.length ? [] : cells) {
    outline(brush, [x - 0.48, y + 0.48], [x + 0.48, y - 0.48], 0.11);
    context.fill();
  }
}

/**
 * A cleared row turns to light, and thins away.
 * @param {Brush} brush
 * @param {Lock} lock
 */
function drawSweep(brush, { at, piece, cleared, flashes }) {
  const { context, surface } = brush;
  const left = 1 - progress(surface.now, at, SWEEP_MS);
  if (left === 0 || !flashes) return;
  context.fillStyle = surface.theme.dark ? "#fff" : colourOf(piece, surface.colourBlind);
  context.globalAlpha = 0.95 * easeOut(left);
  for (const y of cleared) {
    outline(brush, [-0.5, y + 0.48 * left], [WIDTH - 0.5, y - 0.48 * left], 0.1);
    context.fill();
  }
}

/**
 * @param {Brush} brush
 * @param {Lock} lock
 */
function drawSwirl({ context, surface, at, size }, lock) {
  const age = easeOut(progress(surface.now, lock.at, SWIRL_MS));
  const { x, y } = at(centreOf(lock.cells));
  context.strokeStyle = colourOf(lock.piece, surface.colourBlind);
  context.lineWidth = size * 0.3 * (1 - age) + 1;
  context.lineCap = "round";
  context.globalAlpha = 1 - age;
  for (let arm = 0; arm < 3; arm++) {
    const angle = (arm / 3 + age / 2) * 2 * Math.PI;
    context.beginPath();
    context.arc(x, y, size * (1 + 2 * age), angle, angle + 1.3);
    context.stroke();
  }
}

/**
 * @param {Brush} brush
 * @param {{at: number, piece: string, y: number, title: string, notes: string[]}} call
 */
function drawCall(brush, { at, piece, y, title, notes }) {
  const { now, theme, reducedMotion, colourBlind } = brush.surface;
  const age = progress(now, at, CALL_MS);
  const [rise, scale] = reducedMotion
    ? [0, 1]
    : [easeOut(age), 0.6 + 0.4 * overshoot(progress(now, at, 200))];
  brush.context.globalAlpha = Math.min(1, 4 * (1 - age));
  write(brush, title.toUpperCase(), [MIDDLE, y + rise], {
    height: Math.min(1, 8.8 / title.length) * scale,
    colour: theme.dark ? colourOf(piece, colourBlind) : theme.text,
    font: theme.titleFont,
    halo: theme.background,
  });
  const style = { height: 0.62, colour: theme.text, halo: theme.background };
  notes.forEach((note, line) => write(brush, note, [MIDDLE, y + rise - 1.1 - 0.8 * line], style));
}
