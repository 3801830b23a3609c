// Pause, step and scrub.

/** @import { Report } from "../../ui/judgement.js" */
/** @import { Session } from "./session.js" */
import { byId, fill, h, setIcon, setText } from "../../ui/dom.js";
import { toastError } from "../../ui/toast.js";

/** @type {Report | undefined} */
let marked;

/** @param {Report | undefined} report Its faults are marked above the scrubber. */
export function markTimeline(report) {
  if (report === marked) return;
  marked = report;
  const marks = report?.faults.map(({ index, label }) => {
    const mark = h("i", { class: label });
    mark.style.left = `${(100 * index) / report.length}%`;
    return mark;
  });
  fill(byId("timeline-marks"), marks);
}

/** @param {Session} session */
export function mountTimeline(session) {
  const timeline = byId("timeline", HTMLFieldSetElement);
  const scrubber = byId("scrubber", HTMLInputElement);
  const pause = byId("pause");
  const place = byId("timeline-place");
  /** @type {number | null} Where the person wants to be, until the server is there. */
  let wanted = null;

  /**
   * One request is out at a time, and the newest option follows it, so a fast scrub builds no queue.
   * @param {number} index
   */
  async function seek(index) {
    const idle = wanted === null;
    wanted = index;
    if (!idle) return;
    for (let asked = null; asked !== wanted;) {
      asked = wanted;
      await session.ask("seek", { index: asked }).catch(toastError);
    }
    wanted = null;
  }

  /** Whether the button would start play. A turn-based game that waits for its person is not paused. */
  const standsStill = () => ["paused", "over"].includes(session.now?.frame.status ?? "");

  scrubber.oninput = () => seek(scrubber.valueAsNumber);
  byId("to-start").onclick = () => seek(0);
  byId("to-end").onclick = () => session.send("seek");
  byId("step-back").onclick = () => session.send("back");
  byId("step-forward").onclick = () => session.send("step");
  pause.onclick = () => {
    const still = standsStill();
    if (session.now?.frame.outcome) session.send("seek", { index: 0 });
    session.send("pause", { on: !still });
  };

  session.watch(({ room, frame }) => {
    // Friends share one board until their game is over.
    timeline.disabled = !session.inControl || (room.opponent === "friend" && !room.replay);
    const label = standsStill() ? "Play" : "Pause";
    if (pause.ariaLabel !== label) pause.ariaLabel = label;
    setIcon(pause, label.toLowerCase());
    if (scrubber.max !== `${frame.length}`) scrubber.max = `${frame.length}`;
    if (wanted === null && scrubber.valueAsNumber !== frame.index) scrubber.valueAsNumber = frame.index;
    setText(place, `${frame.index} / ${frame.length}`);
  });
}
