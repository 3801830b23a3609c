/** @import { GameModule } from "../types.js" */

/** @type {Record<string, () => Promise<{default: GameModule}>>} */
const MODULES = {
  pacman: () => import("./pacman/index.js"),
  tictactoe: () => import("./tictactoe/index.js"),
  ultimate: () => import("./ultimate/index.js"),
  tetris: () => import("./tetris/index.js"),
  "tetris-versus": () => import("./tetris-versus/index.js"),
  2048: () => import("./twenty48/index.js"),
  snake: () => import("./snake/index.js"),
};

/** @param {string} name */
export async function loadGame(name) {
  return (await MODULES[name]()).default;
}
