// The thinking panel, which on a phone is a sheet that opens from the edge.

/** @import { RoomState, Session } from "./session.js" */
import { byId, setText } from "../../ui/dom.js";
import { createThinking } from "../../ui/thinking/panel.js";
import { isOurMove } from "./session.js";

const IDLE_TEXT =
  "Turn on “AI plays” and it carries on from this very position, showing here what it weighs and why. " +
  "Pause it to open its search tree, or ask it for a hint.";

/** @param {Session} session */
export function mountThinking(session) {
  const watching = byId("play").dataset.mode === "watch";
  const idleText = watching ? "When an agent moves, its reasons show here." : IDLE_TEXT;
  const thinking = createThinking(session.module.nameAction, idleText);
  const [title, handle, peek] = [byId("thinking-title"), byId("sheet-handle"), byId("sheet-peek")];
  byId("thinking").append(thinking.element);
  handle.onclick = () => openSheet(handle.ariaExpanded !== "true");

  session.watch((now) => {
    const { room, frame, thought } = now;
    setText(title, thought ? nameThinker(now, thought.index) : "What it is thinking");
    thinking.show(thought, frame.status === "paused");
    const racing = room.speed === "turbo" && room.ai && frame.status === "running";
    setText(peek, (!racing && thought?.insight.why) || "");
  });
}

/**
 * @param {RoomState} now
 * @param {number} index The move that the thought is about.
 */
function nameThinker(now, index) {
  if (!isOurMove(now)) return "What it is thinking";
  return index === now.frame.index ? "The champion’s hint" : "What it was thinking";
}

/** @param {boolean} open */
export function openSheet(open) {
  byId("sheet-handle").ariaExpanded = `${open}`;
  byId("play").toggleAttribute("data-sheet", open);
}
