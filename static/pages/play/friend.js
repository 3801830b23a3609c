// Between invited friends: the invitation while one is absent, and the offer of a rematch.

/** @import { Room } from "../../net/protocol.js" */
/** @import { Session } from "./session.js" */
import { byId, fill, h } from "../../ui/dom.js";
import { toast } from "../../ui/toast.js";
import { copyButton, isLocal, linkTo } from "./share.js";

/** @param {Session} session */
export function mountFriend(session) {
  const bar = byId("friend");
  let shown = "";
  let wasAsked = false;

  session.watch(({ room, frame }) => {
    // While the game waits or is over, the card on the board has the invitation or the offer.
    const absent = session.inControl && room.invite && !room.friend_present && frame.status !== "waiting";
    const offer = session.inControl && frame.status !== "over" && room.rematch;
    // The review takes the card's place.
    const isNew = room.rematch === "received" && !wasAsked;
    if (isNew && frame.status === "over" && !byId("review").hidden)
      toast("Your friend asks for a rematch. Close the review to answer.");
    wasAsked = room.rematch === "received";
    const key = `${absent && room.invite} ${offer}`;
    if (key === shown) return;
    shown = key;
    const request = offer === "sent" ? "You asked to start again." : "Your friend asks to start again.";
    fill(
      bar,
      absent && h("div", { class: "row" }, h("p", {}, "Your friend is away."), invitation(room)),
      offer && h("div", { class: "row" }, h("p", {}, request), rematchButtons(session, room)),
    );
  });
}

/** @param {Room} room */
export function invitationCard(room) {
  return h(
    "div",
    { class: "card" },
    h("h2", { class: "title" }, "Invite a friend"),
    h("p", { class: "muted" }, "The game starts when they open this link."),
    invitation(room),
    isLocal(linkTo("/")) &&
      h("small", {}, "For a friend on another device, serve with ", h("code", {}, "--host\u00a00.0.0.0")),
  );
}

/**
 * @param {Session} session
 * @param {Room} room
 */
export function rematchButtons(session, { rematch }) {
  /** @type {(label: string, event: string, style?: string) => HTMLElement} */
  const answer = (label, event, style = "") => {
    // The second half of a double click would ask again, or withdraw the request.
    const onclick = (/** @type {MouseEvent} */ { detail }) => detail < 2 && session.send(event);
    const gamepad = event === "restart" && "Start";
    return h("button", { type: "button", class: `button ${style}`, onclick, "data-gamepad": gamepad }, label);
  };
  if (rematch === "sent") return [answer("Withdraw", "decline")];
  if (rematch === null) return [answer("Rematch", "restart", "primary")];
  return [answer("Accept the rematch", "restart", "primary"), answer("Decline", "decline")];
}

/** @param {Room} room */
function invitation({ game, invite }) {
  const link = linkTo(`/play/${game}?invite=${invite}`);
  return [
    h("input", { class: "link-text", readonly: true, value: link, "aria-label": "Invitation link" }),
    copyButton(link),
  ];
}
