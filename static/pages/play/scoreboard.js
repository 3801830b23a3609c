// The counters, and the game's own figures under them.

/** @import { RoomState, Session } from "./session.js" */
import { byId, setText } from "../../ui/dom.js";
import { labelOf } from "../../ui/format.js";

/** @param {Session} session */
export function mountScoreboard(session) {
  const [score, moves, stats] = [byId("score"), byId("moves"), byId("stats")];
  const [counters, recordName, record] = [byId("counters"), byId("record-name"), byId("record")];

  session.watch((now) => {
    const { room, frame } = now;
    const tally = tallyOf(now, session.game.seats);
    setText(score, frame.score);
    setText(moves, frame.moves);
    setText(recordName, tally?.sides.join(" : ") ?? "Best");
    setText(record, tally?.wins.join(" : ") ?? Math.max(room.best ?? 0, frame.score));
    // Long numbers shrink to fit.
    const digits = `${[score, record, moves].reduce((sum, each) => sum + Math.max(4, each.textContent.length), 0)}`;
    if (counters.style.getPropertyValue("--digits") !== digits)
      counters.style.setProperty("--digits", digits);
    setText(stats, describeFigures(now));
  });
}

/**
 * Each side's wins. Marks change hands between games, so a player's own come first.
 * @param {RoomState} now
 * @param {string[]} seats
 */
export function tallyOf({ room }, seats) {
  if (!room.tally) return null;
  if (room.seats.length !== 1) return { ...room.tally, sides: seats };
  const { wins, draws } = room.tally;
  const sides = ["You", room.opponent === "friend" ? "Friend" : "AI"];
  return { sides, wins: [wins[room.seat], wins[1 - room.seat]], draws };
}

/** @param {RoomState} now */
function describeFigures({ room, frame }) {
  const figures = Object.entries(frame.stats).map(([name, value]) => `${labelOf(name)} ${value}`);
  if (room.opponent === "friend" && !room.friend_present && frame.status !== "waiting") {
    figures.unshift("Your friend is away");
  }
  if (room.tally) figures.push(`Draws ${room.tally.draws}`);
  if (room.kind === "assisted") figures.push("Assisted");
  if (room.spectators > 0) figures.push(`${room.spectators} watching`);
  return figures.join(" · ");
}
