// Plays a person's unanswered inputs, and the time since, on top of the server's frame, as games/engine would.

/** @import { Prediction } from "../types.js" */
/** @import { Frame } from "./protocol.js" */

/**
 * A key, a whole action or, with neither, a command whose result only the server knows.
 * @typedef {{at: number, key?: string, down?: boolean, action?: any}} Input
 */

/**
 * @typedef {object} Forecast
 * @property {Frame[]} moves The frame after each move that was played.
 * @property {Frame} frame The game as it now is.
 * @property {number} lastDue When the driver last had something to do.
 * @property {number} nextDue
 * @property {boolean} stopped Whether it met chance, an ending or a command, and went no further.
 */

/**
 * @param {Prediction} rules
 * @param {Frame} frame
 * @param {Input[]} inputs In order. Their times, like `until`, are on the page's clock.
 * @param {number} until
 * @param {number} [maxMoves]
 * @returns {Forecast}
 */
export function playAhead(rules, frame, inputs, until, maxMoves = Infinity) {
  const game = new Simulation(rules, frame, maxMoves);
  for (const input of inputs.filter(({ at }) => at <= until)) {
    game.advance(input.at);
    if (!game.stopped) game.apply(input);
  }
  game.advance(until);
  const { moves, lastDue, stopped } = game;
  return { moves, frame: game.frame, lastDue, nextDue: game.nextDue(), stopped };
}

class Simulation {
  /** @type {Frame[]} */
  moves = [];
  lastDue = -Infinity;
  stopped = false;
  #rules;
  #basis;
  #movesLeft;
  /** @type {number | null} The time that the driver has reached, while its clock runs. */
  #reached;

  /**
   * @param {Prediction} rules
   * @param {Frame} frame
   * @param {number} maxMoves
   */
  constructor(rules, frame, maxMoves) {
    this.frame = this.#basis = frame;
    if (rules.withMover)
      this.frame = { ...frame, position: rules.withMover(frame.position, frame.seat ?? 0) };
    this.#rules = rules;
    this.#movesLeft = maxMoves;
    this.#reached = frame.at ?? null;
  }

  nextDue() {
    if (this.#reached === null || this.stopped || this.#movesLeft === 0) return Infinity;
    return this.#reached + (this.#rules.clock?.dueIn(this.frame.driver, this.frame.position) ?? Infinity);
  }

  /** @param {number} time */
  advance(time) {
    while (this.nextDue() <= time) {
      this.lastDue = this.nextDue();
      this.#tickTo(this.lastDue);
    }
  }

  /** @param {Input} input */
  apply({ at, key, down = false, action }) {
    const { clock, key: press } = this.#rules;
    if (this.#movesLeft === 0) return;
    if (key === undefined || !press) return this.#take([this.frame.driver, action], action === undefined);
    const isRunning = this.#reached !== null && this.#reached <= at;
    if (!isRunning && this.#basis.waits) return;
    if (!down && !(isRunning && clock?.holdable.includes(key))) return;
    if (clock && !isRunning) this.#reached = at;
    if (this.#reached !== null && this.#reached < at && this.nextDue() < Infinity) this.#tickTo(at);
    if (clock) this.#reached = at;
    if (!this.stopped) this.#take(press(this.frame.driver, this.frame.position, key, down));
  }

  /** @param {number} time */
  #tickTo(time) {
    const ticks = time - (this.#reached ?? time);
    this.#reached = time;
    if (this.#rules.clock) this.#take(this.#rules.clock.tick(this.frame.driver, this.frame.position, ticks));
  }

  /**
   * Takes what the driver gave, unless its action is one that only the server may show.
   * @param {[driver: any, action: any]} step
   * @param {boolean} [isUnknown]
   */
  #take([driver, action], isUnknown = false) {
    const move = action === null || isUnknown ? null : this.#rules.play(this.frame.position, action);
    this.stopped = isUnknown || (action !== null && (!move || Boolean(move.awaitsServer)));
    if (this.stopped && !move) return;
    const [{ clock }, basis] = [this.#rules, this.#basis];
    const position = move?.position ?? this.frame.position;
    const view = clock && !this.stopped ? clock.view(driver, position, basis.view) : {};
    this.frame = { ...this.frame, basis, driver, position, view, status: /** @type {const} */ ("running") };
    if (!move) return;
    const pace = (!this.stopped && clock?.dueIn(driver, position)) || basis.pace;
    const index = this.frame.index + 1;
    this.frame = { ...this.frame, index, action, actions: [], effects: move.effects, pace };
    this.moves.push(this.frame);
    this.#movesLeft -= 1;
  }
}
