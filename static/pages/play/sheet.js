// On a phone the side column is a sheet, which shares the screen with the thumb buttons and the result.

/** @import { RoomState, Session } from "./session.js" */
import { byId } from "../../ui/dom.js";

/** @param {Session} session */
export function mountSheet(session) {
  const [page, handle] = [byId("play"), byId("sheet-handle")];
  /** @type {RoomState | undefined} */
  let last;

  handle.onclick = () => {
    const open = handle.ariaExpanded !== "true";
    if (open) pauseSteering(session);
    openSheet(open);
  };

  session.watch((now) => {
    const { room, frame } = now;
    const justEnded = frame.outcome && last && !last.frame.outcome && isAtEnd(last);
    const needsThumbs = session.inControl && takesKeys(now) && !(last && takesKeys(last));
    if (justEnded || needsThumbs) openSheet(false);
    last = now;

    const hasThumbs =
      room.role === "player" && session.module.controls.length > 0 && room.origin !== "analysis";
    page.toggleAttribute("data-ai", room.ai);
    page.toggleAttribute("data-by-hand", hasThumbs && !room.ai && isAtEnd(now) && !frame.outcome);
  });
}

/** @param {boolean} open */
export function openSheet(open) {
  byId("sheet-handle").ariaExpanded = `${open}`;
  byId("play").toggleAttribute("data-sheet", open);
}

/**
 * Pauses a real-time game that its person is steering, for when they cannot see or reach it.
 * @param {Session} session
 */
export function pauseSteering(session) {
  const { now } = session;
  if (now && takesKeys(now) && session.status !== "ready") session.send("pause", { on: true });
}

/** @param {RoomState} now */
function takesKeys({ room, frame }) {
  return room.realtime && !room.ai && ["ready", "countdown", "running"].includes(frame.status);
}

/** @param {RoomState} now */
function isAtEnd({ frame }) {
  return frame.index >= frame.length;
}
