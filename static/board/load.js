import { loadGame } from "../games/registry.js";
import { currentLook } from "../ui/theme.js";

/**
 * A game's module, once a canvas can write in our typefaces. Renderers cache what they draw, so a
 * stand-in typeface would stay.
 * @param {string} name
 */
export async function loadModule(name) {
  const { font, titleFont } = currentLook().theme;
  const faces = [`1em ${font}`, `bold 1em ${font}`, `1em ${titleFont}`];
  const fonts = Promise.allSettled(faces.map((face) => document.fonts.load(face)));
  const [module] = await Promise.all([loadGame(name), fonts]);
  return module;
}
