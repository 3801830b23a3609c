// What is printed on each key of this keyboard. Games bind keys by their place, and people look for a letter.
//
// Chromium tells a secure page. Elsewhere the browser's language gives a first guess, and every key
// that is typed corrects it.

import { onPreference, preference, remember } from "../ui/preferences.js";

/** @typedef {Record<string, string>} Faces By `KeyboardEvent.code`. */

const STORED_AS = "keyboard";
const letters = (/** @type {string} */ row) => [...row].map((letter) => `Key${letter}`);
const PLACES = [
  ...[...letters("QWERTYUIOP"), "BracketLeft", "BracketRight"],
  ...[...letters("ASDFGHJKL"), "Semicolon", "Quote"],
  ...[...letters("ZXCVBNM"), "Comma", "Period", "Slash"],
];
/** The faces at those places, and the languages whose speakers mostly have that layout. */
const LAYOUTS = [
  { faces: "QWERTZUIOPÜ+ASDFGHJKLÖÄYXCVBNM,.-", languages: /^(de|cs|sk|hu|sl|hr|bs|..-CH)\b/ },
  { faces: "AZERTYUIOP^$QSDFGHJKLMÙWXCVBN,;:!", languages: /^(fr(?!-C[AH])|nl-BE)\b/ },
  { faces: "QWERTYUIOP[]ASDFGHJKL;'ZXCVBNM,./", languages: /^/ },
  { faces: "',.PYFGCRL/=AOEUIDHTNS-;QJKXBMWVZ" }, // Dvorak
  { faces: "QWFPGJLUY;[]ARSTDHNEIO'ZXCVBKM,./" }, // Colemak
];
/** @type {Faces} */
const NAMES = {
  ArrowUp: "↑",
  ArrowDown: "↓",
  ArrowLeft: "←",
  ArrowRight: "→",
  ShiftLeft: "Shift",
  ShiftRight: "Right Shift",
};
/** A keyboard for another script has the Latin letters printed on it too, so those are shown. */
const LATIN_FACE = /^[\p{Script=Latin}!-~]$/u;

const seenFaces = () => preference(STORED_AS, /** @type {Faces} */ ({}));

/**
 * Returns what is printed on the key at a place.
 * @param {string} code
 */
export function keyFace(code) {
  const printed = seenFaces()[code] ?? likeliestLayout()[PLACES.indexOf(code)];
  return printed ?? NAMES[code] ?? code.replace("Digit", "").replace("Numpad", "Num ");
}

/** @param {() => void} listener Called when more is known about the keyboard. */
export function onLayout(listener) {
  onPreference((name) => name === STORED_AS && listener());
}

function likeliestLayout() {
  const seen = Object.entries(seenFaces()).filter(([code]) => code.startsWith("Key"));
  const rated = LAYOUTS.map(({ faces, languages }) => {
    const agreeing = seen.filter(([code, face]) => faces[PLACES.indexOf(code)] === face);
    return { faces, rating: 2 * agreeing.length + Number(languages?.test(navigator.language) ?? false) };
  });
  return rated.reduce((best, each) => (each.rating > best.rating ? each : best)).faces;
}

/**
 * @param {string} code
 * @param {string} typed
 */
function learn(code, typed) {
  if (!LATIN_FACE.test(typed) || /^(Digit|Numpad|$)/.test(code)) return;
  const face = typed.toUpperCase().length === 1 ? typed.toUpperCase() : typed;
  const seen = seenFaces();
  // A key that has changed its face means another layout, of which nothing else is known yet.
  if (seen[code] !== face) remember(STORED_AS, { ...(code in seen ? {} : seen), [code]: face });
}

addEventListener(
  "keydown",
  ({ code, key, shiftKey, altKey, ctrlKey, metaKey, target }) => {
    const modified = shiftKey || altKey || ctrlKey || metaKey;
    // What is typed into a field is nobody's business, and may come from a phone's keyboard.
    const inField = target instanceof Element && target.matches("input, textarea");
    if (!modified && !inField) learn(code, key);
  },
  true,
);

const { keyboard } = /** @type {{keyboard?: {getLayoutMap?: () => Promise<Map<string, string>>}}} */ (
  navigator
);
keyboard?.getLayoutMap?.().then(
  (faces) => faces.forEach((face, code) => learn(code, face)),
  () => {}, // Refused, the guess stands.
);
