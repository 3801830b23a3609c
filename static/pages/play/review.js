// After a game: each side's accuracy, the chances over time, and the moves that went wrong.

/** @import { Board } from "../../board/board.js" */
/** @import { Report } from "../../ui/judgement.js" */
/** @import { RoomState, Session } from "./session.js" */
import { byId, fill, h } from "../../ui/dom.js";
import { request } from "../../net/http.js";
import { fetchReview } from "../../ui/judgement.js";
import { messageOf } from "../../ui/toast.js";
import { openSheet } from "./sheet.js";
import { markTimeline } from "./timeline.js";

/** @param {RoomState} now */
const lineKey = ({ room, frame }) => `${room.record} ${frame.line} ${frame.length}`;

/**
 * @param {Session} session
 * @param {Board} board
 */
export function mountReview(session, board) {
  const [panel, body, open] = [byId("review"), byId("review-body"), byId("open-review")];
  /** @type {Map<string, Report>} */
  const reports = new Map();
  /** @type {ReturnType<typeof import("./review-report.js").showReport> | undefined} */
  let view;
  /** @type {{key: string} | null} Stands for this opening of the panel. */
  let opened = null;

  /** @param {{key: string} | null} opening */
  function setOpened(opening) {
    view?.destroy();
    view = undefined;
    opened = opening;
    panel.hidden = !opening;
    byId("play").toggleAttribute("data-review", !panel.hidden);
    board.setMarks([]);
  }

  /** @param {RoomState} now */
  async function review(now) {
    const opening = { key: lineKey(now) };
    const progress = h("progress", { "aria-label": "Review", value: 0 });
    setOpened(opening);
    openSheet(true);
    fill(body, h("p", { class: "muted" }, "The champion is going through the moves."), progress);
    byId("review-title").focus();
    try {
      const [{ showReport }, report] = await Promise.all([
        import("./review-report.js"),
        fetchReview(
          now.room.record,
          now.frame.line,
          (share) => ((progress.value = share), opened === opening),
        ),
      ]);
      if (!report || opened !== opening) return;
      reports.set(opening.key, report);
      view = showReport(body, session, report);
      follow();
    } catch (error) {
      if (opened === opening) fill(body, h("p", { class: "error", role: "alert" }, messageOf(error)));
    }
  }

  function follow() {
    const { now } = session;
    if (!now) return;
    open.hidden = now.room.replay === null || now.frame.length === 0;
    if (opened && opened.key !== lineKey(now)) setOpened(null);
    markTimeline(reports.get(lineKey(now)));
    if (!view) return;
    const advice = view.select(now.frame.status === "paused" ? now.frame.index : null)?.judgement.advice;
    board.setMarks(advice && !now.thought ? [...advice.played_shapes, ...advice.better_shapes] : []);
  }

  open.onclick = () => session.now && review(session.now);
  byId("close-review").onclick = () => setOpened(null);
  session.watch(follow);
  session.on("join", async () => {
    const { now } = session;
    if (!now?.room.replay || now.room.role !== "player") return;
    const stored = await request(`/app/reviews/${now.room.record}/${now.frame.line}`).catch(() => null);
    if (stored?.report) reports.set(lineKey(now), stored.report);
    follow();
  });
}
