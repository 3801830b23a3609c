/** @import { Moment, Session } from "./session.js" */
import { byId, setText } from "../../shell/dom.js";
import { labelOf } from "../../shell/format.js";

/** @param {Session} session */
export function mountScoreboard(session) {
  const [score, moves, record, stats] = ["score", "moves", "record", "stats"].map((id) => byId(id));
  const { seats } = session.game;
  if (seats.length > 1) setText(byId("record-name"), `Wins ${seats.join(" : ")}`);

  session.watch((now) => {
    const { room, frame } = now;
    setText(score, frame.score);
    setText(moves, frame.moves);
    const best = Math.max(room.best ?? 0, frame.score);
    setText(record, seats.length > 1 ? (room.tally?.wins ?? seats.map(() => 0)).join(" : ") : best);
    setText(stats, describeFigures(now));
  });
}

/** @param {Moment} now */
function describeFigures({ room, frame }) {
  const figures = Object.entries(frame.stats).map(([name, value]) => `${labelOf(name)} ${value}`);
  if (room.tally) figures.push(`Draws ${room.tally.draws}`);
  if (room.kind === "assisted") figures.push("Assisted");
  if (room.spectators > 0) figures.push(`${room.spectators} watching`);
  return figures.join(" · ");
}
