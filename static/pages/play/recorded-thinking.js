// In a finished game, has whoever made the next move think about its position again.

/** @import { Session } from "./session.js" */
import { byId } from "../../ui/dom.js";
import { agentName } from "../../ui/players.js";
import { toast, toastError } from "../../ui/toast.js";

/** A scrub passes many moves, and only the one at which it rests is asked about. */
const REST_MS = 150;

/** @param {Session} session */
export function mountRecordedThinking(session) {
  const control = byId("show-thinking");
  let askedAt = "";
  let timer = 0;
  /** @type {string | null} */
  let missed = null;

  async function ask() {
    const { missing } = await session.ask("thinking");
    if (missing && missing !== missed)
      toast(
        `This server has no agent “${agentName(missing)}”, so you see the champion’s thinking. Serve its folder with --agents.`,
      );
    missed = missing;
  }

  function follow() {
    if (!session.now) return;
    const { room, frame } = session.now;
    control.hidden = room.replay === null || frame.length === 0;
    if (control.hidden) control.ariaPressed = "false";
    const isWanted = control.ariaPressed === "true" && frame.status === "paused" && frame.recorded_by;
    const place = isWanted ? `${frame.line} ${frame.index}` : "";
    if (place === askedAt) return;
    askedAt = place;
    clearTimeout(timer);
    if (place) timer = setTimeout(() => ask().catch(toastError), REST_MS);
  }

  control.onclick = () => {
    const frame = session.now?.frame;
    const on = control.ariaPressed !== "true";
    control.ariaPressed = `${on}`;
    if (on && frame) {
      byId("close-review").click();
      session.send("seek", { index: Math.min(frame.index, frame.length - 1) });
    }
    follow();
  };
  session.watch(follow);
}
