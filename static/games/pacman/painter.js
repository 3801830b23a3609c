// One frame of everything but the walls. The context is scaled to cells, with a cell's centre on whole numbers.

/** @import { Point, Surface } from "../../types.js" */
/** @import { Palette } from "./palette.js" */
/** @import { MazeAnimation } from "./animation.js" */
import { OFFSETS } from "../../board/directions.js";
import { clamp, easeInOut, easeOut, lerp, progress } from "../../board/easing.js";
import { drawFruit } from "./fruit.js";
import { copiesOf } from "./motion.js";
import { drawBadge, drawEyes, drawPacman, drawScaredFace, drawSheet, drawText, fillDisc } from "./sprites.js";
import { POPUP_MS } from "./animation.js";

const TURN = 2 * Math.PI;
const PELLET_RADIUS = 0.125;
const RESTING_GAPE = 0.6;
/** Classroom ghosts follow one cell behind for long, and should not seem to touch. */
const CLASSROOM_GIRTH = 0.8;
const FLASH_MS = 200;
const USUAL_WARNING = 14;
const MAX_LIVES_SHOWN = 5;
const MAX_FRUITS_SHOWN = 4;
/** The parts of a death: a frozen moment, and then he folds away. */
const [FROZEN_UNTIL, GONE_AT] = [0.2, 0.75];

export class Painter {
  /**
   * @param {Surface} surface
   * @param {Palette} palette
   * @param {MazeAnimation} animation
   */
  constructor(surface, palette, animation) {
    this.surface = surface;
    this.context = surface.context;
    this.palette = palette;
    this.animation = animation;
    this.position = animation.scene.position;
    this.view = animation.scene.view ?? {};
    this.finale = animation.finale(surface.now);
    this.girth = this.position.rules === "classroom" ? CLASSROOM_GIRTH : 1;
    /** The clock of everything that moves only for show. */
    this.time = surface.reducedMotion ? 0 : surface.now;
  }

  paint() {
    this.context.lineCap = this.context.lineJoin = "round";
    this.#food();
    if (this.surface.overlay && this.finale === null) this.#targets();
    this.#pacman();
    this.#ghosts();
    this.#words();
    if (this.position.rules === "arcade") this.#tally();
  }

  #food() {
    const { context, palette, position, animation } = this;
    const pulse = 0.38 + 0.06 * Math.sin(this.time / 130);
    context.beginPath();
    const add = (/** @type {number} */ row, /** @type {number} */ column, /** @type {number} */ radius) => {
      context.moveTo(column + radius, row);
      context.arc(column, row, radius, 0, TURN);
    };
    position.maze.forEach((/** @type {string} */ text, /** @type {number} */ row) => {
      for (let column = 0; column < text.length; column++) {
        if (text[column] === ".") add(row, column, PELLET_RADIUS);
        else if (text[column] === "o") add(row, column, pulse);
      }
    });
    // What this move eats stays until his mouth is round it.
    const ate = animation.scene.effects?.ate;
    if (ate && this.surface.now < animation.arrival - 30) {
      add(position.pacman[0], position.pacman[1], ate === "pellet" ? PELLET_RADIUS : pulse);
    }
    context.fillStyle = palette.food;
    context.fill();
    if (position.fruit && this.view.fruit_at)
      this.#at(this.view.fruit_at, () => drawFruit(context, position.level));
  }

  /** A ring where each arcade ghost is aiming, kept inside the picture. */
  #targets() {
    const { context, palette, animation, surface } = this;
    animation.ghosts.forEach((glide, index) => {
      const target = this.view.ghosts?.[index].target;
      if (!target) return;
      const [row, column] = animation.span.map((size, axis) => clamp(target[axis], 0, size - 1));
      const [[fromRow, fromColumn]] = copiesOf(glide.sample(surface.now).at, animation.span);
      context.save();
      context.strokeStyle = palette.ghosts[index];
      context.lineWidth = 0.09;
      context.beginPath();
      context.arc(column, row, 0.36, 0, TURN);
      context.stroke();
      context.globalAlpha = 0.3;
      context.lineWidth = 0.06;
      context.setLineDash([0.1, 0.3]);
      context.beginPath();
      context.moveTo(column, row);
      context.lineTo(fromColumn, fromRow);
      context.stroke();
      context.restore();
      if (surface.colourBlind)
        this.#at([row, column], () => drawBadge(context, index, palette.ghosts[index], 0));
      else fillDisc(context, column, row, 0.11, palette.ghosts[index]);
    });
  }

  #pacman() {
    const { context, palette, position, finale } = this;
    const { at, ahead, covered } = this.animation.pacman.sample(this.surface.now);
    let facing = OFFSETS[position.heading ?? "left"];
    let gape =
      ahead.length > 0 ? 0.05 + 0.85 * Math.abs(Math.cos((covered * Math.PI) / 2 + 0.7)) : RESTING_GAPE;
    if (position.caught && finale !== null && finale > FROZEN_UNTIL) {
      facing = OFFSETS.up;
      gape = lerp(RESTING_GAPE, Math.PI, easeInOut(progress(finale, FROZEN_UNTIL, GONE_AT - FROZEN_UNTIL)));
      if (finale > GONE_AT) this.#at(at, () => this.#pop(progress(finale, GONE_AT, 1 - GONE_AT)));
    }
    this.#at(at, () => {
      context.scale(this.girth, this.girth);
      drawPacman(context, palette, facing, gape);
      if (this.view.turn && this.view.turn !== position.heading && finale === null)
        this.#option(this.view.turn);
    });
  }

  /**
   * The turn that he will take when he can.
   * @param {string} direction
   */
  #option(direction) {
    const { context } = this;
    context.rotate(Math.atan2(...OFFSETS[direction]));
    context.beginPath();
    context.moveTo(0.86, -0.2);
    context.lineTo(1.06, 0);
    context.lineTo(0.86, 0.2);
    context.strokeStyle = this.surface.theme.person;
    context.lineWidth = 0.12;
    context.stroke();
  }

  /** @param {number} age */
  #pop(age) {
    const { context } = this;
    context.globalAlpha = 1 - age;
    context.beginPath();
    for (let ray = 0; ray < 10; ray++) {
      context.rotate(TURN / 10);
      context.moveTo(0.1 + 0.7 * easeOut(age), 0);
      context.lineTo(0.35 + 0.8 * easeOut(age), 0);
    }
    context.strokeStyle = this.palette.pacman;
    context.lineWidth = 0.1;
    context.stroke();
  }

  #ghosts() {
    const { context, finale } = this;
    context.save();
    context.globalAlpha = 1 - 0.85 * progress(finale ?? 0, FROZEN_UNTIL / 2, FROZEN_UNTIL);
    this.animation.ghosts.forEach((glide, index) => {
      const [row, column] = glide.sample(this.surface.now).at;
      const bob = this.position.ghosts[index].waiting ? 0.25 * Math.sin(this.time / 170 + 3 * index) : 0;
      this.#at([row + bob, column], () => this.#ghost(index));
    });
    context.restore();
  }

  /** @param {number} index */
  #ghost(index) {
    const { context, palette, surface } = this;
    const { scared, eyes, heading } = this.position.ghosts[index];
    const ripple = this.time / 70;
    context.scale(this.girth, this.girth);
    if (scared) {
      const isEnding = scared <= (this.view.warning ?? USUAL_WARNING);
      const isPale = isEnding && Math.floor(this.time / FLASH_MS) % 2 === 0;
      drawSheet(context, palette, isPale ? palette.fading : palette.scared, ripple);
      drawScaredFace(context, isPale ? palette.fadingFace : palette.scaredFace);
      return;
    }
    if (!eyes) drawSheet(context, palette, palette.ghosts[index], ripple);
    if (!eyes && surface.colourBlind) drawBadge(context, index, "#10132a", 0.3);
    // The eyes turn before the body does.
    drawEyes(context, palette, OFFSETS[this.view.ghosts?.[index].next ?? heading] ?? [0, 0], eyes);
  }

  #words() {
    const { context, palette, surface } = this;
    const font = surface.theme.titleFont;
    for (const { at, points, born } of this.animation.popups) {
      const age = progress(surface.now, born, POPUP_MS);
      const rise = surface.reducedMotion ? 0 : 0.9 * easeOut(age);
      const column = clamp(at[1], 1, this.animation.span[1] - 2);
      context.globalAlpha = Math.min(1, 3 * (1 - age));
      drawText(context, `${points}`, [at[0] - rise, column], 0.6, font, palette.points, palette.floor);
    }
    context.globalAlpha = 1;
    if (this.view.ready) {
      const colour = surface.theme.dark ? palette.pacman : palette.food;
      const [row, column] = this.view.fruit_at;
      const isUnderPacman = row === this.position.pacman[0];
      drawText(
        context,
        "READY!",
        [isUnderPacman ? row - 1.3 : row, column],
        0.85,
        font,
        colour,
        palette.floor,
      );
    }
  }

  /** Below the maze: the lives in hand, the level, and the latest fruits. */
  #tally() {
    const { context, palette, surface } = this;
    const { lives, level, caught } = this.position;
    const [height, width] = this.animation.span;
    const scale = Math.min(0.85, width / 24);
    const slot = (/** @type {number} */ column, /** @type {() => void} */ draw) =>
      this.#at([0, 0], () => {
        context.translate(column, height + 0.1);
        context.scale(scale, scale);
        draw();
      });
    for (let life = 0; life < Math.min(caught ? lives : lives - 1, MAX_LIVES_SHOWN); life++) {
      slot(scale * (1 + 1.6 * life), () => drawPacman(context, palette, OFFSETS.left, RESTING_GAPE));
    }
    const { titleFont, muted } = surface.theme;
    slot((width - 1) / 2, () => drawText(context, `LEVEL ${level}`, [0.1, 0], 0.75, titleFont, muted));
    for (let back = 0; back < Math.min(level, MAX_FRUITS_SHOWN); back++) {
      slot(width - 1 - scale * (1 + 1.6 * back), () => drawFruit(context, level - back));
    }
  }

  /**
   * @param {Point} point
   * @param {() => void} draw
   */
  #at(point, draw) {
    for (const [row, column] of copiesOf(point, this.animation.span)) {
      this.context.save();
      this.context.translate(column, row);
      draw();
      this.context.restore();
    }
  }
}
