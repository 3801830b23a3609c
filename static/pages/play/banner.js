// A face for every state that is not plain play.

/** @import { Child } from "../../ui/dom.js" */
/** @import { RoomState, Session } from "./session.js" */
import { boundControls } from "../../input/bindings.js";
import { byId, fill, h, setText } from "../../ui/dom.js";
import { gameOverCard } from "./game-over.js";
import { copyButton, isLocal, linkTo } from "./share.js";

/** @typedef {[key: string, build: () => Child]} Face It is built again only when its key changes. */

const touching = matchMedia("(pointer: coarse)");

/** @param {Session} session */
export function mountBanner(session) {
  const banner = byId("banner");
  const notice = byId("notice");
  let shownKey = "connecting";
  /** @type {string | null} */
  let shownNotice = null;

  function show() {
    const [key, build] = faceOf(session);
    if (key !== shownKey) fill(banner, build());
    shownKey = key;
  }

  session.on("link", show);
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
 * @returns {Face}
 */
function faceOf(session) {
  const { link, now, game } = session;
  if (link.state === "refused") return ["refused", () => failureCard(link.message, game.name)];
  if (link.state === "lost") return pill("Connection lost. Reconnecting", "busy");
  if (!now) return pill("Connecting", "busy");

  const { room, frame, thought } = now;
  const ours = room.role === "player";
  if (!room.attended && !frame.outcome) return pill("The player has stepped away");
  switch (frame.status) {
    case "over":
      return [`over ${room.id} ${room.rematch} ${room.replay}`, () => gameOverCard(session, now)];
    case "waiting":
      return ours && room.invite
        ? [`invite ${room.invite}`, () => invitationCard(now)]
        : pill("Waiting for a friend", "busy");
    case "warming":
      return pill("The agent is warming up", "busy late");
    case "countdown":
      return [`count ${frame.countdown}`, () => h("p", { class: "countdown title" }, frame.countdown)];
    case "ready":
      return room.realtime
        ? pill(ours ? `${firstTouch(session)} to start` : "Waiting for the player")
        : nothing();
    case "paused":
      if (room.replay && frame.index === 0) return pill("Press play to watch, or make a move of your own");
      return room.realtime && ours && !room.ai && !thought && frame.index === frame.length
        ? pill(`Paused. ${firstTouch(session)} to go on`)
        : nothing();
    default:
      if (room.rematch.length === 0 || !ours) return nothing();
      return pill(
        room.rematch.includes(room.seats[0])
          ? "Asked your friend to start over"
          : "Your friend asks to start over: press Restart",
      );
  }
}

/** @returns {Face} */
function nothing() {
  return ["", () => null];
}

/**
 * @param {string} text
 * @param {string} [style]
 * @returns {Face}
 */
function pill(text, style = "") {
  return [text, () => h("p", { class: `pill ${style}` }, text)];
}

/** @param {Session} session */
function firstTouch({ game, module }) {
  if (touching.matches) return module.swipes ? "Swipe" : "Tap a button";
  const codes = boundControls(game.name, module.controls).flatMap((control) => control.codes);
  return codes.includes("ArrowLeft") ? "Press an arrow key" : "Press one of your keys";
}

/** @param {RoomState} now */
function invitationCard({ room }) {
  const link = linkTo(`/play/${room.game}?invite=${room.invite}`);
  return h(
    "div",
    { class: "card" },
    h("h2", { class: "title" }, "Invite a friend"),
    h("p", { class: "muted" }, "The game starts when they open this link."),
    h("input", { class: "link-text", readonly: true, value: link, "aria-label": "Invitation link" }),
    copyButton("Copy the invitation", link),
    isLocal(link) &&
      h("small", {}, "For a friend on another device, serve with ", h("code", {}, "--host\u00a00.0.0.0")),
  );
}

/**
 * @param {string} message
 * @param {string} game
 */
function failureCard(message, game) {
  return h(
    "div",
    { class: "card" },
    h("h2", { class: "title" }, "Out of order"),
    h("p", {}, message),
    h(
      "div",
      { class: "row" },
      h("a", { class: "button primary", href: `/play/${game}` }, "Play a new game"),
      h("a", { class: "button", href: "/" }, "Lobby"),
    ),
  );
}
