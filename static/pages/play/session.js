// This tab's place in a room: what the server last said, and the way to answer.

/** @import { GameModule } from "../../types.js" */
/** @import { Connection, Link } from "../../net/connection.js" */
/** @import { Frame, GameInfo, Room, Thought } from "../../net/protocol.js" */
import { connect, FULL } from "../../net/connection.js";
import { Predictor } from "../../net/predictor.js";
import { toast, toastError } from "../../ui/toast.js";

/** @typedef {{room: string, token?: string}} RoomAccess */
/** @typedef {{room: Room, frame: Frame, thought: Thought | null}} RoomState */

/** The opponents that are not agents, with their labels. */
export const PEOPLE = { person: "A friend at this screen", friend: "A friend, by invitation" };

export class Session {
  /** @type {RoomState | null} Null until the first frame. */
  now = null;
  /** @type {Link | {state: "connecting"}} */
  link = { state: "connecting" };
  /** @type {Connection | undefined} */
  #connection;
  #events = new EventTarget();
  #predictor;

  /**
   * @param {GameInfo} game
   * @param {GameModule} module
   */
  constructor(game, module) {
    this.game = game;
    this.module = module;
    this.#predictor = new Predictor(
      module.prediction,
      (...message) => this.#connection?.send(...message),
      (frame) => this.#emit("scene", frame),
    );
  }

  /**
   * Leaves the present room, if any, for this one.
   * @param {RoomAccess} access
   * @returns {Promise<RoomState>} Its first moment. Rejects if the server will not have us.
   */
  enter(access) {
    this.#connection?.close();
    /** @type {Room} */
    let room;
    let joining = true;
    this.now = null;
    this.link = { state: "connecting" };
    this.#predictor.reset();

    return new Promise((resolve, reject) => {
      /** @type {Record<string, (message: any) => void>} */
      const handlers = {
        room: (sent) => {
          room = sent;
          if (!this.now || joining) return;
          this.now = { ...this.now, room };
          this.#change();
        },
        frame: (sent) => {
          this.now = withFrame(this.now, room, sent);
          this.link = { state: "open" };
          if (joining) this.#emit("join");
          joining = false;
          this.#change();
          resolve(this.now);
        },
        printed: (output) => this.#emit("printed", output),
        agents: () => this.#emit("agents"),
        refused: ({ error }) => {
          this.#predictor.forget();
          toastError(error);
        },
        displaced: () => toast("This game went on in another tab, so this one only watches."),
        closed: () => {
          this.#connection?.close();
          this.#showLink({
            state: "refused",
            message: "This game was deleted from History.",
            code: "closed",
          });
        },
      };
      this.#connection = connect(access, handlers, (link) => {
        // The link counts as open only from its first frame, when there is a game to act on.
        if (link.state === "open") return;
        joining = true;
        if (link.state === "refused" && link.code !== FULL && !this.now) reject(new Error(link.message));
        else this.#showLink(link);
      });
    });
  }

  /**
   * A "scene" is what the board shows: the latest frame, or one that is played ahead of it.
   * @param {"join" | "link" | "scene" | "printed" | "agents"} event
   * @param {(message: any) => void} listener
   */
  on(event, listener) {
    this.#events.addEventListener(event, (sent) => listener(/** @type {CustomEvent} */ (sent).detail));
  }

  /** @param {(now: RoomState) => void} view Called whenever the room, the frame or the link changes. */
  watch(view) {
    this.#events.addEventListener("change", () => this.now && view(this.now));
  }

  /** Whether this tab may act on the game. */
  get inControl() {
    return this.link.state === "open" && this.now?.room.role === "player";
  }

  /** Whether the game is waiting for the network. */
  get isLinkPoor() {
    return this.#predictor.isPoor;
  }

  /** The status of the scene on show, which a key changes before the server has answered. */
  get status() {
    return this.#predictor.frame?.status;
  }

  /**
   * @param {string} event
   * @param {object} [message]
   */
  send(event, message) {
    if (this.inControl) this.#connection?.send(event, message, this.#predictor.interrupt());
  }

  /**
   * Sends a key or a move, and shows what it does at once.
   * @param {"key" | "act"} event
   * @param {object} message
   * @param {number} [timeStamp] That of the DOM event.
   */
  input(event, message, timeStamp) {
    if (this.inControl) this.#predictor.input(event, message, timeStamp);
  }

  /**
   * @param {string} event
   * @param {object} [message]
   * @returns {Promise<any>}
   */
  async ask(event, message) {
    const resume = this.#predictor.interrupt();
    return this.#connection?.ask(event, message).finally(resume);
  }

  /** Has the board shown again, after a change that the server has no part in. */
  redraw() {
    if (this.#predictor.frame) this.#emit("scene", this.#predictor.frame);
  }

  /** @param {boolean} on Whether anyone here can see the agent's thinking. */
  explain(on) {
    this.#connection?.send("explain", { on });
  }

  /** @param {string} message Why there is none yet. */
  waitForPlace(message) {
    this.#showLink({ state: "refused", message, code: FULL });
  }

  /** @param {Link} link */
  #showLink(link) {
    this.link = link;
    this.#emit("link");
    this.#change();
    this.#predictor.forget();
  }

  #change() {
    if (!this.now) return;
    const maxMoves = this.now.room.origin === "puzzle" ? 1 - this.now.frame.index : Infinity;
    this.#predictor.receive(this.now.frame, this.inControl && isOurMove(this.now) ? maxMoves : 0);
    this.#emit("change");
  }

  /**
   * @param {string} event
   * @param {unknown} [detail]
   */
  #emit(event, detail) {
    this.#events.dispatchEvent(new CustomEvent(event, { detail }));
  }
}

/** @param {string | null} opponent */
export function isPerson(opponent) {
  return Object.hasOwn(PEOPLE, opponent ?? "");
}

/**
 * Whether the next move is one for the hands at this screen.
 * @param {RoomState} now
 */
export function isOurMove({ room, frame }) {
  const byHand = room.seats.includes(frame.mover) && !room.controllers[frame.mover];
  return byHand && !frame.outcome && frame.status !== "waiting";
}

/**
 * Returns the state after a frame, which leaves out a position or a thought that has not changed.
 * @param {RoomState | null} before
 * @param {Room} room
 * @param {Frame & {thought?: Thought | null}} sent
 * @returns {RoomState}
 */
function withFrame(before, room, { thought, ...sent }) {
  const { seat, record } = room;
  // Where seats move at once, it is always this seat's move.
  const own = sent.seats && { seat, mover: seat, view: sent.seats[seat].view, ...sent.timings?.[seat] };
  const frame = { ...sent, ...own, position: sent.position ?? before?.frame.position, record };
  if (!thought) return { room, frame, thought: thought === undefined ? (before?.thought ?? null) : null };
  const about =
    [frame, before?.thought, before?.frame].find((each) => each?.index === thought.index) ?? frame;
  return { room, frame, thought: { ...thought, position: about.position } };
}
