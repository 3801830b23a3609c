// Shows a person's moves before the server has answered them, and keeps the server told of the page's clock.

/** @import { Prediction } from "../types.js" */
/** @import { Input } from "./play-ahead.js" */
/** @import { Frame } from "./protocol.js" */
import { playAhead } from "./play-ahead.js";

/** Once an answer is this overdue, the game stands still and the connection is called poor. */
const PATIENCE_MS = 600;
/** How often the time is sent while the page cannot tell when the server next needs it. */
const HEARTBEAT_MS = 50;
/** A key that waited longer, as while the page loaded, counts as pressed this long ago. */
const MAX_KEY_AGE_MS = 200;

const now = () => Math.floor(performance.now());

export class Predictor {
  /** @type {Frame | null} What is on show. */
  frame = null;
  /** Whether the game is waiting for the network. */
  isPoor = false;
  /** @type {Frame | null} The server's latest. */
  #basis = null;
  #maxMoves = 0;
  /** @type {(Input & {seq: number})[]} */
  #unanswered = [];
  #seq = 0;
  #lastStamp = 0;
  /** When the first message since the server's last was sent. */
  #askedAt = Infinity;
  #timer = 0;
  #rules;
  #send;
  #show;

  /**
   * @param {Prediction | undefined} rules Without them, frames are shown as they come, and keys have no time.
   * @param {(event: string, message: object) => void} send
   * @param {(frame: Frame) => void} show Gets every move once, and the latest frame again after any change.
   */
  constructor(rules, send, show) {
    this.#rules = rules;
    this.#send = send;
    this.#show = show;
  }

  /**
   * @param {Frame} frame
   * @param {number} maxMoves How many the hands at this screen may make from it: 0 if the move is not theirs.
   */
  receive(frame, maxMoves) {
    const isNews = frame !== this.#basis;
    this.#basis = frame;
    this.#maxMoves = maxMoves;
    this.#askedAt = Infinity;
    this.#unanswered = this.#unanswered.filter(({ seq }) => seq > (frame.input ?? 0));
    if (isNews && this.#isTimed() && (frame.at === null || frame.late)) this.#sendClock();
    this.#update();
  }

  /**
   * Sends a key or a move, and shows what it does.
   * @param {"key" | "act"} event
   * @param {{key?: string, down?: boolean, action?: any}} message
   * @param {number} [timeStamp] That of the DOM event.
   */
  input(event, message, timeStamp = Infinity) {
    const at = this.#stamp(Math.min(now(), Math.max(Math.floor(timeStamp), now() - MAX_KEY_AGE_MS)));
    const [seq, isStamped] = [++this.#seq, Boolean(this.#rules?.clock)];
    this.#send(event, isStamped ? { ...message, seq, at } : { ...message, seq });
    if (message.down === false && !isStamped) return;
    this.#unanswered.push({ ...message, seq, at });
    this.#askedAt = Math.min(this.#askedAt, now());
    this.#update();
  }

  /**
   * Brings the server's game up to this moment, and plays no further, since a command is about to be sent.
   * @returns {() => void} Call it when the server has answered the command.
   */
  interrupt() {
    if (this.#isTimed()) this.#sendClock();
    // Its number lies between those of the inputs, so that no frame for an earlier one answers it.
    const command = { at: this.#stamp(now()), seq: this.#seq + 0.5 };
    this.#unanswered.push(command);
    return () => {
      this.#unanswered = this.#unanswered.slice(this.#unanswered.indexOf(command) + 1);
      this.#askedAt = Infinity;
      this.#update();
    };
  }

  /** Takes back what the server has not answered, since it was refused or the connection is gone. */
  forget() {
    this.#unanswered = [];
    this.#askedAt = Infinity;
    this.#update();
  }

  /** Leaves the game on show for another. */
  reset() {
    this.#basis = this.frame = null;
    this.isPoor = false;
    this.forget();
  }

  /** A real-time game that is played back, or by an agent, has no driver in its frames. */
  #isOurs() {
    return this.#maxMoves > 0 && !this.#basis?.outcome && (!this.#rules?.clock || this.#basis?.driver);
  }

  #isTimed() {
    const status = this.#basis?.status;
    return this.#isOurs() && this.#rules?.clock && (status === "running" || status === "countdown");
  }

  /** @param {number} time */
  #stamp(time) {
    return (this.#lastStamp = Math.max(this.#lastStamp, time));
  }

  #sendClock() {
    this.#send("clock", { at: this.#stamp(now()) });
    this.#askedAt = Math.min(this.#askedAt, now());
  }

  #update() {
    clearTimeout(this.#timer);
    const [basis, time] = [this.#basis, now()];
    if (!basis) return;
    const isSilent = time >= this.#askedAt + PATIENCE_MS;
    const until = Math.min(time, this.#askedAt + PATIENCE_MS);
    const isOurs = this.#isOurs();
    const forecast =
      this.#rules && isOurs && !basis.late
        ? playAhead(this.#rules, basis, this.#unanswered, until, this.#maxMoves)
        : { moves: [], frame: basis, lastDue: -Infinity, nextDue: Infinity, stopped: Boolean(basis.late) };

    let wakeAt = Infinity;
    if (!isSilent) {
      const beats = forecast.stopped && isOurs && this.#rules?.clock;
      if (forecast.lastDue > this.#lastStamp || (beats && time >= this.#lastStamp + HEARTBEAT_MS)) {
        this.#sendClock();
      }
      const next = beats ? this.#lastStamp + HEARTBEAT_MS : forecast.nextDue;
      wakeAt = Math.min(next, this.#askedAt + PATIENCE_MS);
    }
    if (wakeAt < Infinity)
      this.#timer = setTimeout(() => this.#update(), Math.ceil(wakeAt - performance.now()));

    this.isPoor = isSilent || Boolean(basis.late);
    const shown = this.frame?.index ?? Infinity;
    const unseen = [basis, ...forecast.moves].filter((each) => each.index > shown && each !== forecast.frame);
    for (const frame of [...unseen, forecast.frame]) this.#show((this.frame = frame));
  }
}
