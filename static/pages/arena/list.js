// The visitor's stored runs.

/** @import { GameInfo } from "../../net/protocol.js" */
/** @import { Status } from "./run.js" */
import { request, withQuery } from "../../net/http.js";
import { confirmDeletion } from "../../ui/confirm.js";
import { byId, fill, h, iconButton } from "../../ui/dom.js";
import { counted, formatMoment, formatNumber } from "../../ui/format.js";
import { toastError } from "../../ui/toast.js";
import { RUNS } from "./run.js";

const NAMED_AGENTS = 3;

/** @param {GameInfo[]} games */
export async function listRuns(games) {
  /** @type {{runs: Status[]}} */
  const { runs } = await request(RUNS);
  byId("runs").hidden = runs.length === 0;
  fill(
    byId("run-list"),
    runs.map((run) => entry(run, games)),
  );
}

/**
 * @param {Status} run
 * @param {GameInfo[]} games
 */
function entry({ id, game, agents, started, running, finished, total }, games) {
  const isShown = id === byId("arena").dataset.run;
  const title = games.find(({ name }) => name === game)?.title ?? game;
  const who = agents.length > NAMED_AGENTS ? counted(agents.length, "agent") : agents.join(", ");
  const played = `${finished < total ? `${formatNumber(finished)} of ` : ""}${counted(total, "game")}`;
  const link = h(
    "a",
    { href: withQuery("/arena", { run: id }), "aria-current": isShown && "true" },
    h("b", {}, `${title}: ${who}`),
    h("small", {}, `${formatMoment(started)} · ${running ? "playing" : played}`),
  );

  async function remove() {
    if (!(await confirmDeletion("The run’s report and replays will be gone, for anyone who has its link.")))
      return;
    await request(`${RUNS}/${id}`, undefined, "DELETE");
    if (isShown) location.replace("/arena");
    else await listRuns(games);
  }

  const deletion = !running && iconButton("close", "Delete this run", () => remove().catch(toastError));
  return h("li", { "data-testid": "arena-run" }, link, deletion);
}
