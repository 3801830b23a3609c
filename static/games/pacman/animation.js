// What is going on in the picture: who glides where, and which moments are still being played out.

/** @import { Point, Scene } from "../../types.js" */
import { OFFSETS } from "../../board/directions.js";
import { progress } from "../../board/easing.js";
import { Glide, placeOf } from "./motion.js";
import { isCleared } from "./prediction.js";

const USUAL_STRIDE_MS = 150;
const FINALE_MS = 1700;
export const POPUP_MS = 1000;

export class MazeAnimation {
  /** @type {{at: Point, points: number, born: number}[]} */
  popups = [];
  /** When Pac-Man reaches the cell that the scene has him on. */
  arrival = 0;
  /** How long a death or a cleared maze is played out for; 0 if it is only shown. */
  #finale = 0;
  /** @type {{at: Point}[]} The ghosts as the server last had them. */
  #knownGhosts;

  /** @param {Scene} scene It is shown at rest. */
  constructor(scene) {
    const { maze, pacman } = scene.position;
    this.scene = scene;
    /** @type {Point} */
    this.span = [maze.length, maze[0].length];
    this.wallsKey = maze.join().replace(/[^%,-]/g, " ");
    this.pacman = new Glide(pacman);
    this.ghosts = placesOf(scene).map((place) => new Glide(place));
    this.#knownGhosts = scene.position.ghosts;
  }

  /**
   * Plays Pac-Man's part of the move that leads to the next scene.
   * @param {Scene} scene
   * @param {number} now
   */
  movePacman(scene, now) {
    this.scene = scene;
    this.arrival = now + strideOf(scene);
    this.pacman.moveTo(scene.position.pacman, [], this.span, now, strideOf(scene));
  }

  /**
   * Takes another scene in place of this one. If it has Pac-Man where this one does, he glides on.
   * @param {Scene} scene
   */
  replace(scene) {
    const stays = `${scene.position.pacman}` === `${this.scene.position.pacman}`;
    if (!stays) this.pacman = new Glide(scene.position.pacman);
    this.scene = { ...scene, effects: stays ? this.scene.effects : undefined };
  }

  /**
   * Plays the ghosts' part of a move, and any ending.
   * @param {Scene} scene One that the server has sent.
   * @param {number} now
   */
  moveGhosts(scene, now) {
    const { position, effects, pace, outcome } = scene;
    const [before, stride] = [this.#knownGhosts, strideOf(scene)];
    this.#knownGhosts = position.ghosts;
    this.#finale = outcome ? FINALE_MS : ends(position) ? Math.min(FINALE_MS, pace - stride) : 0;
    if (this.#finale > 0) this.arrival = Math.max(this.arrival, now);

    placesOf(scene).forEach((place, index) => {
      const [old, { at, heading }] = [before[index], position.ghosts[index]];
      const [down, across] = OFFSETS[heading] ?? [0, 0];
      const respawned = position.rules === "classroom" && effects.ghosts.length > 0 && wasEaten(old, at);
      if (respawned) this.ghosts[index] = new Glide(place);
      else
        this.ghosts[index].moveTo(
          place,
          [old.at, at, [at[0] - down, at[1] - across]],
          this.span,
          now,
          stride,
        );
    });

    this.popups = this.popups.filter(({ born }) => now - born < POPUP_MS);
    const points = effects.ghosts.reduce(
      (/** @type {number} */ sum, /** @type {number} */ each) => sum + each,
      0,
    );
    if (points || effects.fruit) {
      this.popups.push({ at: position.pacman, points: points + (effects.fruit ?? 0), born: now });
    }
  }

  /**
   * How far the death or the celebration has got, or null if there is none to play.
   * @param {number} now
   */
  finale(now) {
    return this.#finale > 0 ? progress(now, this.arrival, this.#finale) : null;
  }

  /** @param {number} now */
  isMoving(now) {
    const glides = [this.pacman, ...this.ghosts].some((glide) => glide.sample(now).ahead.length > 0);
    return (
      glides || now < this.arrival + this.#finale || this.popups.some(({ born }) => now - born < POPUP_MS)
    );
  }
}

/** @param {any} position */
const ends = (position) => position.caught || isCleared(position);

/**
 * Returns how long the step that led to a scene takes.
 * @param {Scene} scene
 */
const strideOf = ({ position, pace, view, outcome }) =>
  outcome || (!view && ends(position)) ? USUAL_STRIDE_MS : pace * (view?.stride ?? 1);

/**
 * @param {Scene} scene
 * @returns {Point[]}
 */
function placesOf({ position, view }) {
  return position.ghosts.map((/** @type {any} */ ghost, /** @type {number} */ index) =>
    placeOf(ghost, view?.ghosts?.[index].next),
  );
}

/**
 * Only being sent home takes a classroom ghost farther than a cell.
 * @param {{at: Point}} old
 * @param {Point} at
 */
const wasEaten = (old, at) => Math.abs(old.at[0] - at[0]) + Math.abs(old.at[1] - at[1]) > 1;
