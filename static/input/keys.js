// Decides whether a key press is for the game or for the control that has the focus.

/** @import { Control } from "../types.js" */
import { boundControls } from "./bindings.js";
import { onGamepad } from "./gamepad.js";

/** @typedef {(key: string, down: boolean, timeStamp: number) => void} OnKey On the clock of DOM events. */

const MAX_EARLY_EVENTS = 64;
const TYPED_IN = "textarea, input:not([type=range], [type=checkbox], [type=radio], [type=file])";
/** The keys that each kind of control needs, for someone who works by keyboard alone. */
const NEEDS = /** @type {const} */ ([
  ["select", /./],
  ["[type=range], [type=radio]", /^(Arrow|Home|End|Page)/],
  ["button, summary, input", /^(Space|Enter|NumpadEnter)$/],
  ["a", /Enter$/],
  ["[data-scrolls]", /^(Arrow(Up|Down)|Page)/],
  [":not(body)", /^Shift/], // For Shift+Tab.
]);

// A clicked control keeps the focus, yet its user means the next key for the game. Only Tab says otherwise.
let focusCameByPointer = false;
addEventListener("pointerdown", () => (focusCameByPointer = true), true);
addEventListener("keydown", ({ key }) => key === "Tab" && (focusCameByPointer = false), true);

/** @param {KeyboardEvent} event */
export function isForGame(event) {
  const { target, code } = event;
  if (event.ctrlKey || event.altKey || event.metaKey || event.defaultPrevented) return false;
  if (document.querySelector("dialog[open]")) return false;
  if (!(target instanceof Element)) return true;
  if (target.matches(TYPED_IN)) return false;
  return focusCameByPointer || !NEEDS.some(([kind, keys]) => target.matches(kind) && keys.test(code));
}

/**
 * Keeps what is pressed while a page is still loading its game.
 * @returns {() => KeyboardEvent[]} Stops, and gives the events.
 */
export function keepEarlyKeys() {
  /** @type {KeyboardEvent[]} */
  const events = [];
  const listening = new AbortController();
  /** @param {KeyboardEvent} event */
  function keep(event) {
    const pressed = event.type === "keydown";
    if (!pressed || (!event.repeat && isForGame(event) && events.length < MAX_EARLY_EVENTS)) {
      events.push(event);
    }
  }
  addEventListener("keydown", keep, { signal: listening.signal });
  addEventListener("keyup", keep, { signal: listening.signal });
  return () => {
    listening.abort();
    return events;
  };
}

/**
 * Turns physical keys and gamepad buttons into a game's keys. All are let go when the window loses the focus.
 * @param {string} game
 * @param {{controls: Control[], repeats?: boolean}} module
 * @param {OnKey} onKey
 * @param {KeyboardEvent[]} [early] From `keepEarlyKeys`.
 */
export function listenForKeys(game, module, onKey, early = []) {
  /** @type {Map<string, string>} The game's key for each physical key or button that is down. */
  const held = new Map();
  /** @type {{code: string, key: string} | null} A Shift that is down, and may yet be for typing "?". */
  let undecided = null;

  /**
   * @param {string} code
   * @param {string} key
   * @param {number} timeStamp
   */
  function hold(code, key, timeStamp) {
    held.set(code, key);
    onKey(key, true, timeStamp);
  }

  /** @param {number} timeStamp */
  function giveShiftToGame(timeStamp) {
    if (undecided) hold(undecided.code, undecided.key, timeStamp);
    undecided = null;
  }

  /** @param {KeyboardEvent} event */
  function press(event) {
    const { code, timeStamp } = event;
    const control = boundControls(game, module.controls).find(({ codes }) => codes.includes(code));
    if (!control || event.key === "?") {
      undecided = null;
      return;
    }
    event.preventDefault();
    // Or the first key after a click would ring that control as focused for the rest of the game.
    if (focusCameByPointer && event.target instanceof HTMLElement) event.target.blur();
    if (event.repeat && !module.repeats) return;
    giveShiftToGame(timeStamp);
    // Shift waits for the next key, or to be lifted. Whoever made it a control's only key wants it at once.
    if (code.startsWith("Shift") && control.codes.length > 1) undecided = { code, key: control.key };
    else hold(code, control.key, timeStamp);
  }

  /**
   * @param {string} code
   * @param {number} timeStamp
   */
  function lift(code, timeStamp) {
    if (undecided?.code === code) giveShiftToGame(timeStamp);
    const key = held.get(code);
    held.delete(code);
    if (key !== undefined && ![...held.values()].includes(key)) onKey(key, false, timeStamp);
  }

  /** @param {Event} event */
  function liftAll({ timeStamp }) {
    undecided = null;
    for (const code of [...held.keys()]) lift(code, timeStamp);
  }

  for (const event of early) {
    if (event.type === "keydown") press(event);
    else lift(event.code, event.timeStamp);
  }

  /** @param {KeyboardEvent} event */
  function onDown(event) {
    // macOS reports no key as lifted while Command is down.
    if (event.key === "Meta") liftAll(event);
    else if (isForGame(event)) press(event);
    else undecided = null;
  }

  /** @param {KeyboardEvent} event */
  function onUp(event) {
    // Firefox clicks a focused button when Space comes up.
    if (held.has(event.code)) event.preventDefault();
    lift(event.code, event.timeStamp);
  }

  addEventListener("keydown", onDown, true);
  addEventListener("keyup", onUp, true);
  addEventListener("blur", liftAll);
  onGamepad((code, down, timeStamp) => {
    // Changing the keys leaves the pad as it was.
    const control = module.controls.find(({ codes }) => codes.includes(code));
    if (!down) lift(`pad ${code}`, timeStamp);
    else if (control) hold(`pad ${code}`, control.key, timeStamp);
  });
}
