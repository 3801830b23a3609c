// The thinking panel, and the line of it that shows on a phone's closed sheet.

/** @import { Thought } from "../../net/protocol.js" */
/** @import { Session } from "./session.js" */
import { byId, setText } from "../../ui/dom.js";
import { createThinking } from "../../ui/thinking/panel.js";
import { agentName } from "../../ui/players.js";

const IDLE_TEXT =
  "Turn on “AI plays” and it carries on from this very position, showing here what it weighs and why. " +
  "Pause it to open its search tree, or ask it for a hint.";

/** @param {Session} session */
export function mountThinking(session) {
  const watching = byId("play").dataset.mode === "watch";
  const idleText = watching ? "When an agent moves, its reasons show here." : IDLE_TEXT;
  const thinking = createThinking(session.module.nameAction, idleText);
  const [title, peek] = [byId("thinking-title"), byId("sheet-peek")];
  byId("thinking").append(thinking.element);

  session.watch(({ room, frame, thought }) => {
    const isRecorded = byId("show-thinking").ariaPressed === "true";
    const thinker =
      thought && nameThinker({ ...thought, hint: thought.hint && !isRecorded }, session.game.seats);
    setText(title, thinker ?? "What it is thinking");
    thinking.show(thought);
    const racing = room.speed === "turbo" && room.ai && frame.status === "running";
    setText(peek, !racing && thought?.insight.why ? `${thinker}: ${thought.insight.why}` : "");
  });
}

/**
 * @param {Thought} thought
 * @param {string[]} seats
 */
function nameThinker({ agent, seat, hint }, seats) {
  const name = agentName(agent);
  if (hint) return seats.length > 1 ? `Hint for ${seats[seat]} from ${name}` : `Hint from ${name}`;
  return seats.length > 1 ? `${name}’s thinking as ${seats[seat]}` : `${name}’s thinking`;
}
