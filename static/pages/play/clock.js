// In a game against the clock: the running time, and the splits against the best game.

/** @import { RoomState, Session } from "./session.js" */
import { byId, fill, h, setText } from "../../ui/dom.js";
import { formatGap, formatTime } from "../../ui/format.js";

const REFRESH_MS = 70;

/** @param {Session} session */
export function mountClock(session) {
  const [time, list] = [byId("score"), byId("splits")];
  /** @type {RoomState["frame"] | undefined} */
  let latest;
  let [arrived, shown, timer, listed] = [0, 0, 0, ""];

  function showTime() {
    clearTimeout(timer);
    if (!latest || !session.now?.room.by_time) return;
    const { clock = 0, clock_rate: rate = 0 } = latest;
    const runs = rate > 0 && session.link.state === "open";
    // A frame that was slow to come must not turn a running clock back.
    shown = runs ? Math.max(shown, clock + (performance.now() - arrived) * rate) : clock;
    setText(time, formatTime(shown));
    if (runs) timer = setTimeout(showTime, REFRESH_MS);
  }

  session.watch(({ room, frame }) => {
    if (frame !== latest) [latest, arrived] = [frame, performance.now()];
    showTime();
    const splitsOf = (/** @type {unknown} */ position) =>
      room.by_time && position ? (session.module.splits?.(position) ?? []) : [];
    const [own, best] = [splitsOf(frame.position), splitsOf(room.best_run?.end)];
    const key = JSON.stringify([own, best]);
    if (key !== listed)
      fill(
        list,
        own.map(([label, ticks], index) => splitItem(label, ticks, best[index]?.[1])),
      );
    listed = key;
  });
}

/**
 * A split that is still to come shows the time to beat.
 * @param {string} label
 * @param {number | undefined} ticks
 * @param {number | undefined} best
 */
function splitItem(label, ticks, best) {
  const isAhead = ticks !== undefined && best !== undefined && ticks < best;
  const note = best === undefined ? "" : ticks === undefined ? formatTime(best) : formatGap(ticks - best);
  return h(
    "div",
    {},
    h("dt", { class: "caption" }, label),
    h(
      "dd",
      {},
      ticks === undefined ? "–" : formatTime(ticks),
      h("small", { class: isAhead && "ahead" }, note),
    ),
  );
}
