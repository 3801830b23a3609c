// The page's own keys. They go by their letter, and give way to a game's key.

/** @import { Session } from "./session.js" */
import { boundControls } from "../../input/bindings.js";
import { keyFace } from "../../input/layout.js";
import { CELL_STEPS } from "../../input/targets.js";
import { byId } from "../../ui/dom.js";

/** Each shortcut clicks a control, so it can do nothing that the control cannot. */
export const SHORTCUTS = [
  { key: "M", label: "AI on or off", control: "switch", common: true },
  { key: "P", label: "Pause", control: "pause", common: true },
  { key: "I", label: "Hint", control: "hint" },
  { key: "R", label: "Restart", control: "restart" },
  { key: "B", label: "Play the best move", control: "play-best", common: true },
  { key: "E", label: "Set up a position", control: "open-editor" },
  { key: "O", label: "Overlay", control: "overlay" },
  { key: ",", label: "One move back", control: "step-back", repeats: true },
  { key: ".", label: "One move forward", control: "step-forward", repeats: true },
  { key: "?", label: "Help", control: "open-help", common: true },
].filter(({ control }) => document.getElementById(control));

/**
 * Returns the shortcuts whose keys the game leaves free, on this keyboard.
 * @param {Session} session
 */
export function freeShortcuts({ game, module }) {
  const codes = boundControls(game.name, module.controls).flatMap((control) => control.codes);
  const taken = [...codes, ...(module.targets ? Object.keys(CELL_STEPS) : [])].map(keyFace);
  return SHORTCUTS.filter(({ key }) => !taken.includes(key));
}

/** @param {KeyboardEvent} event */
export function takeShortcut(event) {
  // By its letter, or by its place on a keyboard that has no Latin letters.
  const typed = /^[ -~]$/.test(event.key) ? event.key.toUpperCase() : event.code.replace("Key", "");
  // A question mark needs no Shift, which a game may be using.
  const shortcut = SHORTCUTS.find(({ key }) => key === typed.replace("/", "?"));
  if (!shortcut || (event.repeat && !shortcut.repeats)) return;
  event.preventDefault();
  byId(shortcut.control).click();
}
