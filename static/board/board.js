// A game's picture: a canvas that fits its box, and a loop that rests when nothing moves.

/** @import { GameModule, Point, Scene, Shape } from "../types.js" */
/** @import { Thought } from "../net/protocol.js" */
import { h } from "../ui/dom.js";
import { basisOf, changeBetween, confirms } from "./change.js";
import { drawShapes } from "./shapes.js";
import { createTargets } from "../input/targets.js";
import { currentLook, onLook } from "../ui/theme.js";

/** Shapes outlast their move by this long, so that they do not blink while the next ones are on their way. */
const LINGER_MS = 260;
/** The picture of predicted moves that the server did not make fades for this long. */
const TAKE_BACK_MS = 140;

export class Board {
  /** @type {Scene | null} */
  #scene = null;
  /** @type {Shape[]} */
  #shapes = [];
  #shapesEnd = Infinity;
  /** @type {Shape[]} */
  #marks = [];
  /** @type {number | undefined} */
  #shapesSeat;
  /** @type {{picture: HTMLCanvasElement, since: number} | null} */
  #takenBack = null;
  #overlay = true;
  /** @type {any} */
  #pointed = null;
  #box = { width: 0, height: 0 };
  #size = { width: 0, height: 0 };
  #request = 0;
  #renderer;
  #context;
  #targets;
  #observer;
  #stopWatchingLook;

  /**
   * @param {HTMLElement} box An element that the page gives a size.
   * @param {GameModule} module
   * @param {{label: string, onAction?: (action: any) => void}} options With `onAction`, cells are buttons.
   */
  constructor(box, module, { label, onAction }) {
    const canvas = h("canvas", { role: "img", "aria-label": label });
    this.element = h("div", { class: "board", hidden: true }, canvas);
    this.#renderer = module.createRenderer();
    this.#context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    if (module.targets && onAction) {
      this.#targets = createTargets(module.targets, onAction, (action) => {
        this.#pointed = action;
        this.#wake();
      });
      this.element.append(this.#targets.element);
    }
    box.classList.add("board-box");
    box.prepend(this.element);

    this.#observer = new ResizeObserver(([{ contentRect }]) => {
      this.#box = contentRect;
      this.#fit();
      this.#draw();
    });
    this.#observer.observe(box);
    this.#stopWatchingLook = onLook(() => this.#wake());
  }

  /**
   * @param {Scene} scene
   * @param {Thought | null} [thought] Its shapes are drawn while the scene is the one that it explains.
   * @param {boolean} [playable] Whether the legal cells take clicks.
   * @returns {string[]} The names of the sounds that the scene calls for.
   */
  show(scene, thought = null, playable = false) {
    const now = performance.now();
    const last = this.#scene;
    const change = changeBetween(last, scene);
    const sounds = this.#renderer.show(scene, change, now);
    if (last && change !== "jump") {
      if (confirms(last, scene)) sounds.push(...(this.#renderer.confirm?.(basisOf(scene), now) ?? []));
      if (scene.index < last.index) this.#fadeOut(now);
    }
    const age = thought ? scene.index - thought.index : NaN;
    this.#shapes = ((age === 0 || age === 1) && thought?.insight.shapes) || [];
    this.#shapesSeat = thought?.seat;
    if (age === 0) this.#shapesEnd = Infinity;
    else if (change !== "same") this.#shapesEnd = now + LINGER_MS;
    this.#scene = scene;
    this.#targets?.show(scene, playable);
    this.#fit();
    this.#wake();
    return sounds;
  }

  /** Width over height of the last scene's picture. */
  aspect() {
    return this.#renderer.aspect();
  }

  /**
   * Returns where a point lies in a picture of this width.
   * @param {number} width
   * @param {Point} point
   */
  locateIn(width, point) {
    return this.#renderer.locate(point, width, width / this.aspect());
  }

  /** @param {Shape[]} marks Drawn until they are replaced, whether or not the AI's thinking is. */
  setMarks(marks) {
    if (marks.length + this.#marks.length === 0) return;
    this.#marks = marks;
    this.#wake();
  }

  /** @param {boolean} on Whether the AI's thinking is drawn. */
  setOverlay(on) {
    this.#overlay = on;
    this.#wake();
  }

  /** @param {"person" | "ai" | "nobody"} who Colours the frame. */
  setControl(who) {
    if (this.element.dataset.control !== who) this.element.dataset.control = who;
  }

  /** Puts the keyboard's focus on a cell, in a game played by cells. */
  focusCell() {
    this.#targets?.focus();
  }

  destroy() {
    cancelAnimationFrame(this.#request);
    this.#scene = null;
    this.#observer.disconnect();
    this.#stopWatchingLook();
    this.element.remove();
  }

  /** @param {Point} point */
  #locate = (point) => this.#renderer.locate(point, this.#size.width, this.#size.height);

  /** @param {number} now */
  #fadeOut(now) {
    const { canvas } = this.#context;
    const picture = h("canvas", { width: canvas.width, height: canvas.height });
    picture.getContext("2d")?.drawImage(canvas, 0, 0);
    this.#takenBack = { picture, since: now };
  }

  #fit() {
    if (!this.#scene) return;
    const aspect = this.aspect();
    const width = Math.floor(Math.min(this.#box.width, this.#box.height * aspect));
    const height = Math.floor(width / aspect);
    if (width === this.#size.width && height === this.#size.height) return;
    this.#size = { width, height };
    this.element.hidden = false;
    this.element.style.width = `${width}px`;
    this.element.style.height = `${height}px`;
    this.#targets?.place(this.#locate);
  }

  #wake() {
    this.#request ||= requestAnimationFrame(() => {
      this.#request = 0;
      this.#draw();
    });
  }

  #draw() {
    const { width, height } = this.#size;
    if (!this.#scene || !width || !height) return;
    const context = this.#context;
    const look = currentLook();
    const now = performance.now();
    const pixelRatio = devicePixelRatio;
    const [columns, rows] = [Math.round(width * pixelRatio), Math.round(height * pixelRatio)];
    if (context.canvas.width !== columns || context.canvas.height !== rows) {
      Object.assign(context.canvas, { width: columns, height: rows });
    }
    context.setTransform(pixelRatio, 0, 0, pixelRatio, 0, 0);
    context.clearRect(0, 0, width + 1, height + 1);

    context.save();
    const surface = { context, width, height, pixelRatio, now, ...look };
    let moving = this.#renderer.draw({ ...surface, overlay: this.#overlay, pointed: this.#pointed });
    context.restore();

    const opacity = Math.min(1, (this.#shapesEnd - now) / LINGER_MS);
    if (this.#overlay && this.#shapes.length > 0 && opacity > 0) {
      const locate = (/** @type {Point} */ point) =>
        this.#renderer.locate(point, width, height, this.#shapesSeat);
      drawShapes(context, this.#shapes, locate, look, opacity);
      moving ||= this.#shapesEnd < Infinity;
    }
    drawShapes(context, this.#marks, this.#locate, look, 1);
    if (this.#takenBack && now >= this.#takenBack.since + TAKE_BACK_MS) this.#takenBack = null;
    if (this.#takenBack) {
      context.globalAlpha = 1 - (now - this.#takenBack.since) / TAKE_BACK_MS;
      context.drawImage(this.#takenBack.picture, 0, 0, width, height);
      context.globalAlpha = 1;
    }
    if (moving || this.#takenBack) this.#wake();
  }
}
