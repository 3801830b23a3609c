// Swipes and thumb buttons, as the same calls that a keyboard makes.

/** @import { Control } from "../types.js" */
/** @import { OnKey } from "./keys.js" */
import { h } from "../ui/dom.js";

const SWIPE_PIXELS = 22;
const LIFTS = /** @type {const} */ (["pointerup", "pointercancel"]);

/**
 * A swipe presses its direction as soon as it is clear, and holds it until the finger lifts.
 * @param {HTMLElement} element
 * @param {OnKey} onKey
 * @param {boolean} steers Whether a finger that turns without lifting presses a second direction.
 */
export function listenForSwipes(element, onKey, steers) {
  /** @type {{id: number, x: number, y: number, key: string | null} | null} */
  let finger = null;
  element.style.touchAction = "none";
  // Or the browser takes a swipe for a fling, and spends the next tap on stopping it.
  element.addEventListener("touchmove", (event) => finger && event.cancelable && event.preventDefault(), {
    passive: false,
  });

  /** @param {PointerEvent} event */
  function lift({ pointerId, timeStamp }) {
    if (finger?.id !== pointerId) return;
    if (finger.key) onKey(finger.key, false, timeStamp);
    finger = null;
    for (const name of LIFTS) removeEventListener(name, lift);
  }

  element.addEventListener("pointerdown", (event) => {
    if (event.target instanceof Element && event.target.closest("button, a, input")) return;
    if (finger?.key) onKey(finger.key, false, event.timeStamp);
    finger = { id: event.pointerId, x: event.clientX, y: event.clientY, key: null };
    // A mouse may come up anywhere. Listening only meanwhile lets a race's old boards be freed.
    for (const name of LIFTS) addEventListener(name, lift);
  });
  element.addEventListener("pointermove", ({ pointerId, clientX, clientY, timeStamp }) => {
    if (finger?.id !== pointerId || (finger.key && !steers)) return;
    const [across, down] = [clientX - finger.x, clientY - finger.y];
    if (Math.hypot(across, down) < SWIPE_PIXELS) return;
    const sideways = Math.abs(across) > Math.abs(down);
    const key = sideways ? (across > 0 ? "right" : "left") : down > 0 ? "down" : "up";
    if (key !== finger.key) {
      if (finger.key) onKey(finger.key, false, timeStamp);
      onKey(key, true, timeStamp);
    }
    finger = { id: pointerId, x: clientX, y: clientY, key };
  });
}

/**
 * Buttons for each thumb. A group with none is empty, and takes no room.
 * @param {Control[]} controls
 * @param {OnKey} onKey
 */
export function createThumbs(controls, onKey) {
  /** @param {Control["thumb"]} side */
  const buttonsFor = (side) =>
    controls
      .filter(({ glyph, thumb = "right" }) => glyph && thumb === side)
      .map((control) => thumbButton(control, onKey));
  const pad = buttonsFor("pad");
  return {
    left: h(
      "div",
      { class: "thumbs left" },
      pad.length > 0 && h("div", { class: "pad" }, pad),
      buttonsFor("left"),
    ),
    right: h("div", { class: "thumbs right" }, buttonsFor("right")),
  };
}

/**
 * @param {Control} control
 * @param {OnKey} onKey
 */
function thumbButton({ key, label, glyph, thumb, advanced }, onKey) {
  const button = h("button", { type: "button", class: "button", "aria-label": label }, glyph);
  button.classList.toggle("advanced", advanced === true);
  if (thumb === "pad") button.style.gridArea = key;

  /**
   * @param {boolean} down
   * @param {Event} event
   */
  function set(down, { timeStamp }) {
    if (button.hasAttribute("data-down") === down) return;
    button.toggleAttribute("data-down", down);
    onKey(key, down, timeStamp);
  }

  button.onpointerdown = (event) => set(true, event);
  button.onpointerup = button.onpointercancel = button.onpointerleave = (event) => set(false, event);
  button.oncontextmenu = (event) => event.preventDefault();
  // A keyboard or a screen reader clicks with no pointer.
  button.onclick = (event) => event.detail === 0 && [true, false].forEach((down) => set(down, event));
  return button;
}
