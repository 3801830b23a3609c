// The thinking panel, which on a phone is a sheet that opens from the edge.

/** @import { Session } from "./session.js" */
import { byId, setText } from "../../shell/dom.js";
import { createThinking } from "../../shell/thinking/panel.js";

const IDLE_TEXT =
  "Turn on “AI plays” and it carries on from this very position, showing here what it weighs and why. " +
  "Pause it to open its search tree, or ask it for a hint.";

/** @param {Session} session */
export function mountSheet(session) {
  const watching = byId("play").dataset.mode === "watch";
  const idleText = watching ? "When an agent moves, its reasons show here." : IDLE_TEXT;
  const thinking = createThinking(session.module.nameAction, idleText);
  const [handle, peek] = [byId("sheet-handle"), byId("sheet-peek")];
  byId("thinking").append(thinking.element);
  handle.onclick = () => openSheet(handle.ariaExpanded !== "true");

  session.watch(({ room, frame, thought }) => {
    thinking.show(thought, frame.status === "paused");
    const racing = room.speed === "turbo" && room.ai && frame.status === "running";
    setText(peek, (!racing && thought?.insight.why) || "");
  });
}

/** @param {boolean} open */
export function openSheet(open) {
  byId("sheet-handle").ariaExpanded = `${open}`;
  byId("play").toggleAttribute("data-sheet", open);
}
