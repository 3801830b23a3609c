// What a user's own agent printed, move by move.

/** @import { Session } from "./session.js" */
import { byId, fill, h } from "../../ui/dom.js";
import { agentName } from "../../ui/players.js";

const MAX_ENTRIES = 200;

/** @param {Session} session */
export function mountPrinted(session) {
  const [part, list] = [byId("printed"), byId("printed-list")];
  let record = "";

  session.on(
    "printed",
    (/** @type {{index: number, agent: string, text: string}} */ { index, agent, text }) => {
      const label = h("small", {}, `Move ${index + 1} · ${agentName(agent)}`);
      list.append(h("li", {}, label, h("pre", {}, text.trimEnd())));
      if (list.children.length > MAX_ENTRIES) list.firstElementChild?.remove();
      part.hidden = false;
    },
  );
  session.watch(({ room }) => {
    if (room.record === record) return;
    record = room.record;
    part.hidden = true;
    fill(list);
  });
}
