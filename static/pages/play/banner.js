// What the page says over the board in every state that is not plain play.

/** @import { Child } from "../../ui/dom.js" */
/** @import { RoomState, Session } from "./session.js" */
import { boundControls } from "../../input/bindings.js";
import { FULL } from "../../net/connection.js";
import { byId, fill, h, setText } from "../../ui/dom.js";
import { agentName, describePlayers, describeStandIn } from "../../ui/players.js";
import { invitationCard } from "./friend.js";
import { gameOverCard } from "./game-over.js";

/** @typedef {[key: string, build: () => Child]} Message It is built again only when its key changes. */

const touching = matchMedia("(pointer: coarse)");

/** @param {Session} session */
export function mountBanner(session) {
  const banner = byId("banner");
  const notice = byId("notice");
  let shownKey = "connecting";
  /** @type {string | null} */
  let shownNotice = null;

  function show() {
    const [key, build] = messageFor(session);
    if (key !== shownKey) fill(banner, build());
    shownKey = key;
  }

  session.on("link", show);
  session.on("scene", show);
  session.watch(({ room }) => {
    show();
    if (room.notice === shownNotice) return;
    shownNotice = room.notice;
    setText(byId("notice-text"), room.notice ?? "");
    notice.hidden = !room.notice;
  });
  byId("dismiss-notice").onclick = () => (notice.hidden = true);
}

/**
 * @param {string} message
 * @param {string} game
 */
export function showFailure(message, game) {
  byId("play").dataset.shape ??= "wide";
  fill(byId("banner"), failureCard(message, game));
}

/**
 * @param {Session} session
 * @returns {Message}
 */
function messageFor(session) {
  const { link, now, game } = session;
  if (link.state === "refused" && link.code === FULL) return pill(link.message, "busy");
  if (link.state === "refused") return ["refused", () => failureCard(link.message, game.name)];
  if (link.state === "lost") return pill("Connection lost. Reconnecting", "busy");
  if (!now) return pill("Connecting", "busy");

  const { room, frame } = now;
  const ours = room.role === "player";
  if (!room.attended && !frame.outcome) return pill("The player has stepped away");
  if (session.isLinkPoor && !frame.outcome) {
    return pill(ours ? "The connection is poor. Waiting for it" : "Waiting for the player", "busy");
  }
  if (room.origin === "analysis" && ["over", "paused"].includes(frame.status)) return pill("");
  switch (session.status) {
    case "over": {
      const facts = [
        frame.record,
        frame.line,
        room.role,
        room.rematch,
        room.players,
        room.tally,
        room.best,
        room.best_run?.ticks,
      ];
      return [JSON.stringify(facts), () => gameOverCard(session, now)];
    }
    case "waiting":
      return ours && room.invite
        ? [`invite ${room.invite}`, () => invitationCard(room)]
        : pill("Waiting for a friend", "busy");
    case "warming":
      return pill(`${agentName(room.controllers[frame.mover] ?? room.agent)} is getting ready`, "busy late");
    case "countdown":
      return [`count ${frame.countdown}`, () => h("p", { class: "countdown title" }, frame.countdown)];
    case "ready":
      if (ours && frame.waits) {
        const isReady = frame.seats?.[room.seat].ready || room.ai;
        return pill(
          isReady ? "Waiting for your friend to be ready" : `${firstTouch(session)} when you are ready`,
        );
      }
      return pill(room.realtime ? (ours ? `${firstTouch(session)} to start` : "Waiting for the player") : "");
    case "paused":
      return ours ? pauseMessage(session, now) : pill("");
    default: {
      if (frame.slowed) return pill("Slowed down: the arcade is busy", "low");
      const seat = frame.stand_ins?.findIndex(Boolean) ?? -1;
      const [standIn, chosen] = [frame.stand_ins?.[seat], room.controllers[seat]];
      return pill(
        standIn && chosen && frame.status === "running" ? describeStandIn(standIn, chosen) : "",
        "low",
      );
    }
  }
}

/**
 * @param {Session} session
 * @param {RoomState} now
 * @returns {Message}
 */
function pauseMessage(session, { room, frame, thought }) {
  const lookingBack = frame.index < frame.length;
  const opponent = room.controllers[frame.mover];
  if (room.ai) return pill("");
  if (room.replay && frame.index === 0) {
    const players = describePlayers(room.players, session.game.seats, room.seat);
    const advice = `Press Play to watch${opponent ? "" : ", or make a move of your own"}`;
    return pill(`${room.players.length > 1 ? players : `Played by ${players}`}. ${advice}`);
  }
  if (opponent) {
    const advice = lookingBack ? "Step back to yours, or press Play" : "Press Play to let it move";
    return pill(`It is ${agentName(opponent)}’s turn. ${advice}`, "low");
  }
  return pill(room.realtime && !thought && !lookingBack ? `Paused. ${firstTouch(session)} to go on` : "");
}

/**
 * @param {string} text Empty for no message.
 * @param {string} [style]
 * @returns {Message}
 */
function pill(text, style = "") {
  return [text, () => text !== "" && h("p", { class: `pill ${style}` }, text)];
}

/** @param {Session} session */
function firstTouch({ game, module }) {
  if (touching.matches) return module.swipes ? "Swipe" : "Tap a button";
  const codes = boundControls(game.name, module.controls).flatMap((control) => control.codes);
  return codes.includes("ArrowLeft") ? "Press an arrow key" : "Press one of your keys";
}

/**
 * @param {string} message
 * @param {string} game
 */
function failureCard(message, game) {
  return h(
    "div",
    { class: "card" },
    h("h2", { class: "title" }, "No game here"),
    h("p", {}, message),
    h(
      "div",
      { class: "row" },
      h("a", { class: "button primary", href: `/play/${game}` }, "Play a new game"),
      h("a", { class: "button", href: "/" }, "Lobby"),
    ),
  );
}
