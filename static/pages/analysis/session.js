// A place in an analysis room, and what this page lays over the server's picture.

/** @import { GameModule, Scene } from "../../types.js" */
/** @import { GameInfo, Thought } from "../../net/protocol.js" */
/** @import { Picture } from "../play/board.js" */
/** @import { Editor } from "./types.js" */
import { toastError } from "../../ui/toast.js";
import { Session } from "../play/session.js";

/**
 * A position that is on the board in place of the room's.
 * @typedef {object} Cover
 * @property {any} position
 * @property {boolean} isLegal Whether it can be analysed.
 */

export class AnalysisSession extends Session {
  /** @type {Cover | null} */
  cover = null;
  /** @type {Thought | null} The champion's view of the position on show. */
  advice = null;
  /** @type {object | null} A move that is being made with keys, such as a piece on its way. */
  view = null;
  /** @type {(message: {key?: string, down?: boolean, action?: any}) => void} */
  onInput = () => {};
  /** @type {(() => void)[]} */
  #coverListeners = [];
  /** The tasks of `inTurn` that have not finished. */
  waiting = 0;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /**
   * @param {GameInfo} game
   * @param {GameModule} module
   * @param {Editor | undefined} editor
   */
  constructor(game, module, editor) {
    // Nothing runs against a clock here, so nothing is predicted, and a held key is one move.
    super(
      { ...game, realtime: false },
      { ...module, prediction: undefined, preferences: undefined, repeats: false },
    );
    this.editor = editor;
  }

  /**
   * Keys and clicks become whole moves before the server hears of them.
   * @override
   * @param {"key" | "act"} _event
   * @param {object} message
   */
  input(_event, message) {
    if (this.inControl && !this.cover) this.onInput(message);
  }

  /**
   * A step along the timeline must not overtake the moves that were made before it.
   * @override
   * @param {string} event
   * @param {object} [message]
   */
  send(event, message) {
    if (this.cover) super.send(event, message);
    else this.inTurn(() => this.inControl && this.ask(event, message));
  }

  /**
   * Runs a task after all earlier ones, since which keys are legal is known only once those are answered.
   * @param {() => unknown} task
   */
  inTurn(task) {
    this.waiting += 1;
    this.#queue = this.#queue
      .then(task)
      .catch(toastError)
      .finally(() => (this.waiting -= 1));
  }

  /** @param {Cover | null} cover */
  setCover(cover) {
    this.cover = cover;
    for (const listener of this.#coverListeners) listener();
    this.redraw();
  }

  /** @param {() => void} listener */
  onCover(listener) {
    this.#coverListeners.push(listener);
  }

  /**
   * @param {Picture} picture
   * @returns {Picture}
   */
  present({ scene, thought, playable }) {
    if (this.cover) {
      /** @type {Scene} */
      const still = { position: this.cover.position, record: "cover", index: 0, pace: 0, outcome: null };
      return { scene: still, thought: null, playable: false };
    }
    const advice = this.advice && { ...this.advice, index: scene.index, seat: this.now?.frame.mover ?? 0 };
    return { scene: this.view ? { ...scene, view: this.view } : scene, thought: advice ?? thought, playable };
  }
}
