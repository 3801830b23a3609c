// The game in words, for screen readers.

/** @import { Session } from "./session.js" */
import { byId, fill, h } from "../../ui/dom.js";

const LINES_KEPT = 4;

/** @param {Session} session */
export function mountScreenReader(session) {
  const { readBoard, announce } = session.module;
  const table = byId("board-table");
  const log = byId("narration");
  table.hidden = !readBoard;
  /** @type {unknown} */
  let described;
  let lastIndex = NaN;

  session.watch(({ room, frame }) => {
    const stepped = frame.index === lastIndex + 1;
    lastIndex = frame.index;
    // An agent at play moves faster than anyone can listen.
    if (
      (room.ai && frame.status === "running") ||
      frame.status === "playback" ||
      frame.position === described
    )
      return;
    described = frame.position;

    const rows = readBoard?.(frame.position) ?? [];
    fill(
      table,
      rows.map((row) =>
        h(
          "tr",
          {},
          row.map((cell) => h("td", {}, cell)),
        ),
      ),
    );
    const line = stepped && announce?.(frame);
    if (!line) return;
    log.append(h("p", {}, line));
    if (log.children.length > LINES_KEPT) log.firstElementChild?.remove();
  });
}
