// Numbers and names as people read them.

const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const FINE = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/**
 * Whole from 100 up, and three digits below: "182,400", "0.52".
 * @param {number} value
 */
export function formatNumber(value) {
  const size = Math.abs(value);
  if (size >= 1e9) return value.toExponential(1);
  if (size < 1e-3) return "0";
  return (size >= 100 ? WHOLE : FINE).format(value).replace("-", "−");
}

/**
 * "41.2K".
 * @param {number} value
 */
export function formatCompact(value) {
  return COMPACT.format(value);
}

/**
 * "41.27", "1:03.50".
 * @param {number} milliseconds
 */
export function formatTime(milliseconds) {
  const hundredths = Math.floor(milliseconds / 10);
  const [minutes, seconds] = [Math.floor(hundredths / 6000), ((hundredths % 6000) / 100).toFixed(2)];
  return minutes ? `${minutes}:${seconds.padStart(5, "0")}` : seconds;
}

/**
 * A time against another: "−0.42" is quicker.
 * @param {number} milliseconds
 */
export function formatGap(milliseconds) {
  return `${milliseconds < 0 ? "−" : "+"}${formatTime(Math.abs(milliseconds))}`;
}

/** @param {string} isoTime */
export function formatMoment(isoTime) {
  return MOMENT.format(new Date(isoTime));
}

/**
 * "1 move", "1,200 moves".
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${WHOLE.format(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * "ghost_policy" becomes "Ghost policy".
 * @param {string} name
 */
export function labelOf(name) {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

/**
 * Names the settings that are not those on which the game's page opens: "Width 10 · Height 10".
 * @param {Record<string, unknown>} settings
 * @param {import("../net/protocol.js").GameInfo} game
 */
export function describeSettings(settings, game) {
  const defaults = Object.fromEntries(game.settings.map((field) => [field.name, field.default]));
  const usual = { ...defaults, ...game.page_settings };
  return Object.entries(settings)
    .filter(([name, value]) => value != null && value !== usual[name])
    .map(([name, value]) => `${labelOf(name)} ${value}`)
    .join(" · ");
}
