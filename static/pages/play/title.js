// The title of a page that shows somebody's game.

/** @import { Session } from "./session.js" */
import { describePlayers } from "../../ui/players.js";

const LEFT_BY_PLAYING = ["daily", "challenge", "puzzle"];

/**
 * @param {Session} session
 * @param {string} mode
 * @param {string} subject The room that is watched, or the stored game that was opened.
 */
export function mountTitle(session, mode, subject) {
  const { name, title, seats } = session.game;
  const served = document.title;
  /** @type {string | undefined} */
  let firstRecord;

  session.watch(({ room }) => {
    // Once the visitor plays here, the address and the title are those of their own game.
    firstRecord ??= room.record;
    if (
      mode === "replay"
        ? room.replay !== subject
        : LEFT_BY_PLAYING.includes(mode) && room.record !== firstRecord
    ) {
      mode = "play";
      history.replaceState(history.state, "", `/play/${name}`);
      document.title = served.slice(served.indexOf(title));
    }
    if (mode !== "watch" && mode !== "replay") return;
    const named = `${describePlayers(room.players, seats, room.seat)} · ${served}`;
    if (document.title !== named) document.title = named;
  });
}
