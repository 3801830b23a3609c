// Shows a person's moves before the server has answered them, and keeps the server told of the page's clock.

/** @import { Prediction } from "../types.js" */
/** @import { Forecast, Input } from "./play-ahead.js" */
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
  /** @type {Frame | null} The server's latest. */
  #basis = null;
  #maxMoves = 0;
  /** @type {(Input & {seq: number})[]} */
  #unanswered = [];
  #seq = 0;
  #lastStamp = 0;
  /** When the first message since the server's last was sent. */
  #askedAt = Infinity;
  /** @type {number | null} The time at which the picture stands still, while the connection is poor. */
  #stalledAt = null;
  #isProbing = false;
  #timer = 0;
  #rules;
  #send;
  #show;

  /**
   * @param {Prediction | undefined} rules Without them, frames are shown as they come, and keys have no time.
   * @param {(event: string, message: object, onHandled?: () => void) => void} send
   * @param {(frame: Frame) => void} show Gets every move once, and the latest frame again after any change.
   */
  constructor(rules, send, show) {
    this.#rules = rules;
    this.#send = send;
    this.#show = show;
  }

  /** Whether the game is waiting for the network. */
  get isPoor() {
    return this.#stalledAt !== null;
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
    if (isNews && this.#isTimed() && frame.at === null) this.#sendClock();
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
    this.#stalledAt = null;
    this.#isProbing = false;
    this.#askedAt = Infinity;
    this.#update();
  }

  /** Leaves the game on show for another. */
  reset() {
    this.#basis = this.frame = null;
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

  /** @param {() => void} [onHandled] */
  #sendClock(onHandled) {
    this.#send("clock", { at: this.#stamp(now()) }, onHandled);
    this.#askedAt = Math.min(this.#askedAt, now());
  }

  /** The frames that end a stall are old ones, so the game stands still until a new message has got through. */
  #probe() {
    this.#isProbing = true;
    this.#sendClock(() => {
      this.#isProbing = false;
      this.#askedAt = Infinity;
      if (!this.#basis?.late) this.#stalledAt = null;
      this.#update();
    });
  }

  #update() {
    clearTimeout(this.#timer);
    const [rules, basis, time] = [this.#rules, this.#basis, now()];
    if (!basis) return;
    const isSilent = time >= this.#askedAt + PATIENCE_MS;
    if (isSilent || basis.late) this.#stalledAt ??= Math.min(time, this.#askedAt + PATIENCE_MS);
    else if (!this.#isTimed()) this.#stalledAt = null;
    if (this.isPoor && !isSilent && !this.#isProbing && this.#isTimed()) this.#probe();

    const until = this.#stalledAt ?? time;
    const forecast =
      rules && this.#isOurs() && playAhead(rules, basis, this.#unanswered, until, this.#maxMoves);
    const nextReport = forecast && rules.clock && !this.isPoor ? this.#reportTime(forecast, time) : Infinity;
    const wakeAt = Math.min(nextReport, isSilent ? Infinity : this.#askedAt + PATIENCE_MS);
    if (wakeAt < Infinity)
      this.#timer = setTimeout(() => this.#update(), Math.ceil(wakeAt - performance.now()));

    const { moves, frame: latest } = forecast || { moves: [], frame: basis };
    const shown = this.frame?.index ?? Infinity;
    // Where seats move at once, the other seat's moves raise the index, and would bring old frames back.
    const unseen = (basis.seats ? [] : [basis, ...moves]).filter(
      (each) => each.index > shown && each !== latest,
    );
    for (const frame of [...unseen, latest]) this.#show((this.frame = frame));
  }

  /**
   * Sends the time if the server needs it, and returns when it next will.
   * @param {Forecast} forecast
   * @param {number} time
   */
  #reportTime({ lastDue, nextDue, stopped }, time) {
    if (lastDue > this.#lastStamp || (stopped && time >= this.#lastStamp + HEARTBEAT_MS)) this.#sendClock();
    return stopped ? this.#lastStamp + HEARTBEAT_MS : nextDue;
  }
}
