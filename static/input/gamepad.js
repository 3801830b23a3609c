// Gamepads, read once a frame while one is connected.
//
// The cross and the left stick have the arrow keys' codes. Other buttons are named as on an Xbox pad.
// A page's control is pressed by the button that its `data-gamepad` names.

/** @typedef {(code: string, down: boolean, timeStamp: number) => void} OnButton */

/** In the order of the standard mapping. */
const BUTTONS = [
  ...["A", "B", "X", "Y", "LB", "RB", "LT", "RT", "Select", "Start", "L3", "R3"].map(
    (name) => `Gamepad${name}`,
  ),
  ...["ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"],
];
const PUSHED_TILT = 0.6;
/** Lower, so that a stick at the threshold or on a diagonal does not chatter. */
const RELEASED_TILT = 0.4;

/** @type {Set<OnButton>} */
const listeners = new Set();
/** @type {Set<string>} */
let held = new Set();
/** @type {Map<number, string | undefined>} The direction in which each pad's stick is held. */
const sticks = new Map();
let polling = false;

/** @param {OnButton} listener */
export function onGamepad(listener) {
  listeners.add(listener);
}

/** @param {string} code */
export function isGamepadCode(code) {
  return code.startsWith("Gamepad");
}

function poll() {
  const pads = navigator.getGamepads().filter((pad) => pad !== null);
  const before = held;
  held = new Set(document.hidden ? [] : pads.flatMap(pressedOn));
  const timeStamp = performance.now();
  for (const code of before) if (!held.has(code)) listeners.forEach((hear) => hear(code, false, timeStamp));
  for (const code of held) if (!before.has(code)) press(code, timeStamp);
  polling = pads.length > 0;
  if (polling) requestAnimationFrame(poll);
}

/** @param {Gamepad} pad */
function pressedOn({ index, buttons, axes: [across = 0, down = 0] }) {
  const tilts = Object.entries({ ArrowLeft: -across, ArrowRight: across, ArrowUp: -down, ArrowDown: down });
  const kept = tilts.find(([code, tilt]) => code === sticks.get(index) && tilt > RELEASED_TILT);
  const furthest = tilts.reduce((most, each) => (each[1] > most[1] ? each : most));
  const direction = kept?.[0] ?? (furthest[1] > PUSHED_TILT ? furthest[0] : undefined);
  sticks.set(index, direction);
  return [...BUTTONS.filter((_, button) => buttons[button]?.pressed), ...(direction ? [direction] : [])];
}

/**
 * @param {string} code
 * @param {number} timeStamp
 */
function press(code, timeStamp) {
  const dialog = /** @type {HTMLDialogElement | null} */ (document.querySelector("dialog[open]"));
  if (dialog) {
    if (code === "GamepadB") dialog.close();
    return;
  }
  const named = document.querySelectorAll(`[data-gamepad="${code.replace("Gamepad", "")}"]:enabled`);
  const control = [...named].find((each) => each.checkVisibility({ visibilityProperty: true }));
  if (control instanceof HTMLElement) control.click();
  else listeners.forEach((hear) => hear(code, true, timeStamp));
}

// A browser that keeps gamepads from a plain HTTP page never sends this.
addEventListener("gamepadconnected", () => polling || poll());
