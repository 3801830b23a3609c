// The card under the board that ends a game: how it went, and what to do next.

/** @import { RoomState, Session } from "./session.js" */
import { button, byId, h, iconButton } from "../../ui/dom.js";
import { counted, formatGap, formatNumber, formatTime } from "../../ui/format.js";
import { fetchNickname, nicknameForm } from "../../ui/nickname.js";
import { playerName, playerNames } from "../../ui/players.js";
import { comparison, shareButton } from "./contest.js";
import { rematchButtons } from "./friend.js";
import { bestOf, tallyOf } from "./scoreboard.js";

const OFFERS = { sent: "You asked for a rematch.", received: "Your friend asks for a rematch." };

/**
 * @param {Session} session
 * @param {RoomState} now
 */
export function gameOverCard(session, now) {
  const { room, frame } = now;
  const { seats } = session.game;
  const solo = seats.length === 1;
  const reason = session.module.explainEnding?.(frame);
  // The card is built again when the room changes, and only its first showing waits for the last animation.
  const style = byId("banner").querySelector(".ending") ? "card ending again" : "card ending";
  /** @type {HTMLElement} */
  const card = h(
    "div",
    { class: style },
    iconButton("close", "Close the result", () => (card.hidden = true)),
    h(
      "div",
      { class: "result" },
      h("h2", { class: "title" }, headline(now, seats)),
      solo && (room.by_time ? finalTime(now) : h("p", { class: "final-score" }, formatNumber(frame.score))),
      h(
        "p",
        { class: "muted" },
        [reason, solo ? describeRun(now) : describeTally(now, seats)].filter(Boolean).join(" "),
      ),
    ),
    comparison,
    room.role === "player" && nextSteps(session, now),
  );
  if (room.role === "player" && solo && room.players[0].you && (room.origin === "new" || room.contest))
    offerNickname(card);
  return card;
}

/**
 * @param {RoomState} now
 * @param {string[]} seats
 */
function headline({ room, frame }, seats) {
  if (frame.outcome === "draw") return "A draw";
  if (seats.length === 1 && frame.outcome === "loss") return "Game over";
  // A link to a finished position has no moves, and so nobody to credit.
  if (frame.length === 0) return frame.winner ? `${frame.winner} has won` : "Won";
  const winner = frame.outcome === "win" ? 0 : 1;
  const name = playerNames(room.players, seats)[winner];
  if (room.players[winner].you && name === "You") return "You win!";
  return `${name} ${name.includes(" + ") ? "win" : "wins"}`;
}

/** @param {RoomState} now */
function finalTime({ frame }) {
  return frame.outcome === "win" && h("p", { class: "final-score" }, formatTime(frame.clock ?? 0));
}

/** @param {Pick<RoomState, "room" | "frame">} now */
function describeTime({ room, frame }) {
  if (frame.outcome !== "win" || !room.players[0].you || room.kind !== "human") return "";
  const gap = (frame.clock ?? 0) - (room.best_run?.ticks ?? NaN);
  if (Number.isNaN(gap)) return "your best yet!";
  return gap < 0 ? `${formatGap(gap)}, your best yet!` : `${formatGap(gap)} on your best`;
}

/** @param {RoomState} now */
function describeRun({ room, frame }) {
  const name = playerName(room.players[0]);
  const moves = counted(frame.moves, "move") + (name === "You" || frame.length === 0 ? "" : ` by ${name}`);
  const best = bestOf(room);
  if (room.contest) return moves;
  if (room.origin !== "new") return `${moves} · unranked`;
  if (room.by_time) return [moves, describeTime({ room, frame })].filter(Boolean).join(" · ");
  if (!best || best < frame.score || room.players[0].people.length > 0) return moves;
  const whose = room.kind === "ai" ? "the AI’s best" : "your best";
  return `${moves} · ${whose}${best > frame.score ? ` is ${formatNumber(best)}` : " yet!"}`;
}

/**
 * @param {RoomState} now
 * @param {string[]} seats
 */
function describeTally({ room }, seats) {
  const counts = tallyOf(room, seats).map(({ name, wins }) => `${name} ${wins}`);
  return [...counts, counted(room.tally?.draws ?? 0, "draw")].join(" · ");
}

/**
 * @param {Session} session
 * @param {RoomState} now
 */
function nextSteps(session, now) {
  const { room, frame } = now;
  const review = frame.length > 0 && button("Review", () => byId("open-review").click());
  if (room.opponent === "friend") {
    const offer = room.rematch && h("p", {}, OFFERS[room.rematch]);
    return [offer, h("div", { class: "row" }, rematchButtons(session, room), review)];
  }
  const again = button("Play again", () => session.send("restart"), "primary");
  again.title = "A new game (R)";
  again.dataset.gamepad = "Start";
  const repeat = () => session.send("restart", { same_start: true });
  // Play again keeps a maze of the player's own, so there the second button would only repeat the first.
  const { file_setting } = session.game;
  const onOwnFile = file_setting && !(file_setting in room.settings) && !room.help.includes("position");
  const canShare = session.game.seats.length === 1 && room.players[0].you && !room.by_time;
  const repeatable = room.origin !== "new" && !room.contest && frame.length > 0 && !onOwnFile;
  const more = repeatable
    ? button("Same position again (unranked)", repeat)
    : canShare && shareButton(session, now);
  return h("div", { class: "row" }, again, review, more);
}

/** @param {HTMLElement} card */
async function offerNickname(card) {
  if ((await fetchNickname().catch(() => null)) === "") card.append(nicknameForm(""));
}
