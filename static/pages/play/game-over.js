// The card that ends a game: how it went, and what to do next.

/** @import { RoomState, Session } from "./session.js" */
import { button, byId, h, iconButton } from "../../ui/dom.js";
import { counted, formatNumber } from "../../ui/format.js";
import { fetchNickname, nicknameForm } from "../../ui/nickname.js";
import { tallyOf } from "./scoreboard.js";

const LISTS = { human: "score", assisted: "assisted score", ai: "AI score" };

/**
 * @param {Session} session
 * @param {RoomState} now
 */
export function gameOverCard(session, now) {
  const { room, frame } = now;
  const { seats } = session.game;
  const ours = room.role === "player";
  const solo = seats.length === 1;
  // The card is built again when the room changes, and only its first showing waits for the last animation.
  const style = byId("banner").querySelector(".ending") ? "card ending again" : "card ending";
  /** @type {HTMLElement} */
  const card = h(
    "div",
    { class: style },
    iconButton("close", "Look at the board", () => (card.hidden = true)),
    h("h2", { class: "title" }, headline(now, seats)),
    solo && h("p", { class: "final-score" }, formatNumber(frame.score)),
    h("p", { class: "muted" }, solo ? describeStanding(now) : describeTally(now, seats)),
    ours &&
      h(
        "div",
        { class: "row" },
        againButton(now),
        button("Review", () => byId("open-review").click()),
      ),
  );
  if (ours && solo && room.kind !== "ai" && byId("play").dataset.mode === "play") offerNickname(card);
  return card;
}

/**
 * @param {RoomState} now
 * @param {string[]} seats
 */
function headline({ room, frame }, seats) {
  const byHand = room.role === "player" && !room.ai;
  if (frame.outcome === "draw") return "A draw";
  if (seats.length === 1) return frame.outcome === "loss" ? "Game over" : byHand ? "You win!" : "Won!";
  if (!byHand || room.seats.length > 1) return `${frame.winner} wins`;
  return seats[room.seats[0]] === frame.winner ? "You win!" : `${frame.winner} wins`;
}

/** @param {RoomState} now */
function describeStanding({ room, frame }) {
  const moves = counted(frame.moves, "move");
  if (!room.best || room.best < frame.score) return moves;
  const record = `${room.role === "player" ? "your" : "their"} best ${LISTS[room.kind]}`;
  return `${moves} · ${record}${room.best > frame.score ? ` is ${formatNumber(room.best)}` : " yet!"}`;
}

/**
 * @param {RoomState} now
 * @param {string[]} seats
 */
function describeTally(now, seats) {
  const { sides = [], wins = [], draws = 0 } = tallyOf(now, seats) ?? {};
  const counts = wins.map((count, side) => `${sides[side]} ${count}`);
  return `${counts.join(" · ")} · ${counted(draws, "draw")}`;
}

/** @param {RoomState} now */
function againButton({ room }) {
  const asked = room.rematch.includes(room.seats[0]);
  const rematch = asked
    ? "Waiting for your friend"
    : room.rematch.length > 0
      ? "Accept the rematch"
      : "Rematch";
  const again = button(
    room.opponent === "friend" ? rematch : "Play again",
    () => byId("restart").click(),
    "primary",
  );
  again.disabled = asked;
  again.title = "R";
  return again;
}

/** @param {HTMLElement} card */
async function offerNickname(card) {
  if ((await fetchNickname().catch(() => null)) === "") card.append(nicknameForm(""));
}
