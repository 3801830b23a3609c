// The ladder's page: the ranking, and one agent's history beside it.

/** @import { Place, Table } from "./follow.js" */
import { withQuery } from "../../net/http.js";
import { byId, fill, h, setText } from "../../ui/dom.js";
import { counted, formatNumber } from "../../ui/format.js";
import { toastError } from "../../ui/toast.js";
import { showAgent } from "./agent.js";
import { followLadder, scaleOf } from "./follow.js";

let chosen = new URLSearchParams(location.search).get("agent");

/** @param {Table} table */
function show(table) {
  const { agents, waiting, broken } = table;
  const isVacant = agents.length + waiting.length === 0;
  byId("vacant").hidden = !isVacant;
  byId("standings").hidden = isVacant;
  byId("broken").hidden = broken.length === 0;
  setText(byId("broken"), `Not ranked, for failing to load: ${broken.join(", ")}.`);
  chosen ??= agents.find(({ yardstick }) => !yardstick)?.agent ?? null;

  const hadFocus = byId("rows").contains(document.activeElement) && document.activeElement?.textContent;
  const scale = scaleOf(agents);
  fill(
    byId("rows"),
    agents.map((place) => row(place, scale, table)),
  );
  for (const link of byId("rows").querySelectorAll("a"))
    if (link.textContent === hadFocus) link.focus({ preventScroll: true });
  return chosen ? showAgent(chosen) : null;
}

/**
 * @param {Place} place
 * @param {(value: number) => string} scale
 * @param {Table} table
 */
function row({ agent, rank, value, low, high, games, faults, version, yardstick }, scale, table) {
  const href = withQuery(location.pathname, { agent });

  /** @param {MouseEvent} event */
  async function choose(event) {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    chosen = agent;
    history.replaceState(null, "", href);
    await show(table);
    byId("agent-name").scrollIntoView({ block: "nearest" });
  }

  const margin = high - value;
  const range = `${formatNumber(low)} to ${formatNumber(high)}`;
  const interval = h("div", { class: "ladder-interval", role: "img", "aria-label": range, title: range });
  for (const [name, at] of Object.entries({ low, value, high }))
    interval.style.setProperty(`--${name}`, scale(at));
  const notes = [
    yardstick && "built in",
    version > 1 && `version ${version}`,
    faults > 0 && counted(faults, "fault"),
  ];
  return h(
    "tr",
    { "data-testid": "ladder-row", class: yardstick && "yardstick", onclick: choose },
    h("td", { class: "number" }, rank),
    h(
      "th",
      { scope: "row" },
      h("a", { href, "aria-current": agent === chosen && "true" }, agent),
      h("small", {}, ` ${notes.filter(Boolean).join(" · ")}`),
    ),
    h(
      "td",
      { class: "number" },
      formatNumber(value),
      h("small", {}, ` ± ${formatNumber(margin >= 10 ? Math.round(margin) : margin)}`),
    ),
    h("td", { class: "wide" }, interval),
    h("td", { class: "number" }, formatNumber(games)),
  );
}

followLadder(show).catch(toastError);
