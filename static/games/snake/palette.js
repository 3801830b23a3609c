/** @import { Surface } from "../../types.js" */
import { lerp } from "../../board/easing.js";

/** @typedef {[number, number, number]} Hsl */
/** @typedef {{head: Hsl, tail: Hsl}} Skin */

/** @type {Record<string, Skin>} */
const SKINS = {
  green: { head: [118, 58, 58], tail: [182, 62, 38] },
  // Blue against an orange apple stays apart for every kind of colour blindness.
  blue: { head: [200, 82, 66], tail: [228, 62, 52] },
  dead: { head: [220, 12, 62], tail: [225, 14, 40] },
  gold: { head: [50, 96, 62], tail: [30, 90, 48] },
};
const LIGHT_THEME_DIMMING = 11;

/** @param {Surface} surface */
export const fieldColours = ({ theme }) => (theme.dark ? ["#121831", "#161d3a"] : ["#f3f6ee", "#e8eee0"]);

/** @param {Surface} surface */
export const appleColour = ({ colourBlind }) => (colourBlind ? "#e69f00" : "#f2434f");

/**
 * The snake's colour from its head (0) to its tail (1).
 * @param {Surface} surface
 * @param {string | null} outcome
 * @param {number} fade How far the skin has turned to that of the outcome.
 * @returns {(along: number) => string}
 */
export function skinOf({ theme, colourBlind }, outcome, fade) {
  const living = colourBlind ? SKINS.blue : SKINS.green;
  const final = outcome === "win" ? SKINS.gold : outcome ? SKINS.dead : living;
  return (along) => {
    const [hue, saturation, lightness] = [0, 1, 2].map((part) =>
      lerp(
        lerp(living.head[part], living.tail[part], along),
        lerp(final.head[part], final.tail[part], along),
        fade,
      ),
    );
    return `hsl(${hue} ${saturation}% ${lightness - (theme.dark ? 0 : LIGHT_THEME_DIMMING)}%)`;
  };
}
