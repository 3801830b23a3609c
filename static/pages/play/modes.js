// Marks which of a game's modes, such as Tetris's sprint, is being played.

/** @import { Session } from "./session.js" */

/** @param {Session} session */
export function mountModes(session) {
  const links = [...document.links].filter((link) => link.matches(".modes a"));
  const defaults = Object.fromEntries(session.game.settings.map((field) => [field.name, field.default]));
  session.watch(({ room }) => {
    for (const link of links) {
      const isPlayed =
        link.pathname === `/play/${room.game}` &&
        [...new URLSearchParams(link.search)].every(
          ([name, value]) => `${room.settings[name] ?? defaults[name]}` === value,
        );
      const current = isPlayed ? "true" : null;
      if (link.ariaCurrent !== current) link.ariaCurrent = current;
    }
  });
}
