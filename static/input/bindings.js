// The keys and the handling that this person has chosen for each game.

/** @import { Control } from "../types.js" */
/** @import { Values } from "../net/protocol.js" */
import { onPreference, preference, remember } from "../ui/preferences.js";
import { isGamepadCode } from "./gamepad.js";

/** A game whose name is another's and a hyphen is played with that one's keys and handling. */
const familyOf = (/** @type {string} */ game) => game.split("-")[0];
const keysName = (/** @type {string} */ game) => `keys.${familyOf(game)}`;
const handlingName = (/** @type {string} */ game) => `handling.${familyOf(game)}`;

/**
 * The game's controls, on the keys that this person chose.
 * @param {string} game
 * @param {Control[]} controls
 * @returns {Control[]}
 */
export function boundControls(game, controls) {
  const chosen = preference(keysName(game), /** @type {Record<string, string[]>} */ ({}));
  return controls.map((control) => {
    const codes = chosen[control.key];
    return {
      ...control,
      codes: Array.isArray(codes) ? codes : control.codes.filter((code) => !isGamepadCode(code)),
    };
  });
}

/**
 * Gives one control this physical key alone, and takes it from any other.
 * @param {string} game
 * @param {Control[]} controls
 * @param {string} changed The control's key.
 * @param {string} code
 */
export function rebind(game, controls, changed, code) {
  const entries = boundControls(game, controls).map(({ key, codes }) => [
    key,
    key === changed ? [code] : codes.filter((each) => each !== code),
  ]);
  remember(keysName(game), Object.fromEntries(entries));
}

/** @param {string} game */
export function resetKeys(game) {
  remember(keysName(game), {});
}

/**
 * @param {string} game
 * @param {() => void} listener
 */
export function onRebind(game, listener) {
  onPreference((name) => name === keysName(game) && listener());
}

/**
 * @param {string} game
 * @returns {Values}
 */
export function handlingOf(game) {
  return preference(handlingName(game), {});
}

/**
 * @param {string} game
 * @param {Values} handling
 */
export function setHandling(game, handling) {
  remember(handlingName(game), handling);
}

/**
 * @param {string} game
 * @param {() => void} listener
 */
export function onHandling(game, listener) {
  onPreference((name) => name === handlingName(game) && listener());
}
