/** @import { Surface } from "../../types.js" */

const DARK = {
  floor: "#070917",
  wall: "#4c6fff",
  wallFill: "#111a4a",
  glow: "#2f55ff",
  flash: "#ffffff",
  door: "#ffb3de",
  food: "#ffdcb0",
  pacman: "#ffdf20",
  outline: "transparent",
  scared: "#2b3ff2",
  scaredFace: "#ffdcb0",
  fading: "#f2f4ff",
  fadingFace: "#e5303f",
  points: "#6ff2ff",
  ghosts: ["#ff3b47", "#ff9bdd", "#35e2f0", "#ffa641", "#6be36b", "#b98bff"],
};

/** @typedef {typeof DARK} Palette */

/** @type {Palette} */
const LIGHT = {
  ...DARK,
  floor: "#fbfbff",
  wall: "#2d4bd8",
  wallFill: "#d9e0ff",
  glow: "#9db0ff",
  flash: "#e59a00",
  door: "#d6409a",
  food: "#b45f06",
  pacman: "#ffcc00",
  outline: "#242a4d",
  points: "#00697a",
};

/** From Okabe and Ito's set. Each ghost then wears a badge as well. */
const DISTINCT_GHOSTS = ["#d55e00", "#cc79a7", "#56b4e9", "#e69f00", "#009e73", "#999999"];

/**
 * @param {Pick<Surface, "theme" | "colourBlind">} surface
 * @returns {Palette}
 */
export function paletteOf({ theme, colourBlind }) {
  const palette = theme.dark ? DARK : LIGHT;
  return colourBlind ? { ...palette, ghosts: DISTINCT_GHOSTS } : palette;
}
