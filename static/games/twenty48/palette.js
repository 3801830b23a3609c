/** @typedef {{face: string, ink: string}} Colours */

const DARK_INK = "#1b1830";
const LIGHT_INK = "#ffffff";

/**
 * @param {string} face
 * @returns {Colours}
 */
const pale = (face) => ({ face, ink: DARK_INK });
/**
 * @param {string} face
 * @returns {Colours}
 */
const deep = (face) => ({ face, ink: LIGHT_INK });

/** The 2 and the 4 stay close to the board, so that the tiles that matter stand out. */
const SMALL = {
  dark: [deep("#39426b"), deep("#535f96")],
  light: [pale("#fdfbf5"), pale("#f5e7c6")],
};

/** From 8 upwards: warm, through violet and the sea, to gold at 2048; then jewels. */
const VIVID = [
  pale("#f7b977"),
  pale("#f79562"),
  deep("#e0524d"),
  deep("#c93573"),
  deep("#9349d6"),
  deep("#4f62e8"),
  pale("#3cb4ee"),
  pale("#35d0a5"),
  pale("#ffd23f"),
  pale("#a9e84d"),
  pale("#ff94d0"),
  pale("#8df0f7"),
  pale("#d3bcff"),
  pale("#fff3c4"),
  { face: "#120f24", ink: "#ffd23f" },
];

/** Okabe and Ito's colours, light and dark by turns, so that neighbours differ in more than hue. */
const OKABE_ITO = [
  pale("#e69f00"),
  deep("#0072b2"),
  pale("#f0e442"),
  deep("#d55e00"),
  pale("#56b4e9"),
  deep("#009e73"),
  pale("#cc79a7"),
];

/**
 * @param {number} tile
 * @param {{dark: boolean, colourBlind: boolean}} look
 * @returns {Colours}
 */
export function tileColours(tile, { dark, colourBlind }) {
  const step = Math.log2(tile) - 1;
  const small = dark ? SMALL.dark : SMALL.light;
  const large = colourBlind ? OKABE_ITO : VIVID;
  return small[step] ?? large[(step - small.length) % large.length];
}

/** @param {boolean} dark */
export const trayColours = (dark) =>
  dark ? { tray: "#12162b", socket: "#1d2340" } : { tray: "#b9bfd6", socket: "#cdd2e4" };
