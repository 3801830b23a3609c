// Real buttons over a board's cells: one stop for Tab, and direction keys between them.

/** @import { Locate, Place, Scene, Target } from "../types.js" */
import { h } from "../ui/dom.js";

/** @type {Record<string, [number, number]>} */
export const CELL_STEPS = {
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  KeyW: [0, -1],
  KeyS: [0, 1],
  KeyA: [-1, 0],
  KeyD: [1, 0],
};

/** A gamepad is no keyboard, so the browser would not ring the cell by itself. */
const WITH_RING = /** @type {FocusOptions} */ ({ focusVisible: true });

/**
 * @param {(position: any) => Target[]} targetsOf
 * @param {(action: any) => void} onAction
 * @param {(action: any) => void} onPoint Hears which playable action is pointed at, or null.
 */
export function createTargets(targetsOf, onAction, onPoint) {
  const element = h("div", { role: "group", "aria-label": "Cells. Arrow keys move, and Enter plays." });
  /** @type {Target[]} */
  let targets = [];
  /** @type {HTMLButtonElement[]} */
  let buttons = [];
  /** @type {Place[]} */
  let places = [];
  let current = -1;
  let pointed = -1;

  const isOpen = (/** @type {number} */ index) => buttons[index]?.ariaDisabled === "false";

  /** @param {number} index */
  function point(index) {
    pointed = index;
    onPoint(isOpen(index) ? targets[index].action : null);
  }

  /** @param {number} index */
  function makeCurrent(index) {
    if (buttons[current]) buttons[current].tabIndex = -1;
    current = index;
    buttons[current].tabIndex = 0;
  }

  /** @param {number} index */
  function createButton(index) {
    const button = h("button", { type: "button", class: "target", tabindex: -1 });
    button.onclick = () => isOpen(index) && onAction(targets[index].action);
    button.onpointerenter = () => point(index);
    button.onpointerleave = button.onblur = () => point(-1);
    button.onfocus = () => {
      makeCurrent(index);
      if (button.matches(":focus-visible")) point(index);
    };
    return button;
  }

  element.onkeydown = (event) => {
    const step = CELL_STEPS[event.code];
    if (!step || event.ctrlKey || event.altKey || event.metaKey) return;
    event.preventDefault();
    buttons[neighbour(places, current, step)].focus(WITH_RING);
  };

  return {
    element,

    /**
     * @param {Scene} scene
     * @param {boolean} playable
     */
    show(scene, playable) {
      targets = targetsOf(scene.position);
      if (buttons.length !== targets.length) {
        buttons = targets.map((_, index) => createButton(index));
        element.replaceChildren(...buttons);
        makeCurrent(0);
      }
      const legal = new Set(playable ? scene.actions?.map((action) => JSON.stringify(action)) : []);
      for (const [index, { action, label }] of targets.entries()) {
        const disabled = `${!legal.has(JSON.stringify(action))}`;
        if (buttons[index].ariaLabel !== label) buttons[index].ariaLabel = label;
        if (buttons[index].ariaDisabled !== disabled) buttons[index].ariaDisabled = disabled;
      }
      const open = buttons.map((_, index) => index).filter(isOpen);
      // The keyboard enters the board among the playable cells. Focus that is already there stays put.
      if (open.length > 0 && !isOpen(current) && !element.contains(document.activeElement)) {
        makeCurrent(open[open.length >> 1]);
      }
      point(pointed);
    },

    /** @param {Locate} locate */
    place(locate) {
      places = targets.map(({ at }) => locate(at));
      for (const [index, { x, y, size }] of places.entries()) {
        const side = `${size}px`;
        Object.assign(buttons[index].style, { left: `${x}px`, top: `${y}px`, width: side, height: side });
      }
    },

    focus() {
      buttons[current]?.focus(WITH_RING);
    },
  };
}

/**
 * The nearest cell in line with this one in that direction, or at the edge the cell itself.
 * @param {Place[]} places
 * @param {number} from
 * @param {[number, number]} step
 */
export function neighbour(places, from, [stepX, stepY]) {
  const origin = places[from];
  let [nearest, least] = [from, Infinity];
  for (const [index, { x, y }] of places.entries()) {
    const along = (x - origin.x) * stepX + (y - origin.y) * stepY;
    const across = Math.abs((x - origin.x) * stepY + (y - origin.y) * stepX);
    if (along > 1 && along < least && across < origin.size / 2) [nearest, least] = [index, along];
  }
  return nearest;
}
