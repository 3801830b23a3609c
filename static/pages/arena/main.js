// The arena's page.

/** @import { GameInfo } from "../../net/protocol.js" */
/** @import { RunRequest } from "./setup.js" */
import { byId, setText } from "../../ui/dom.js";
import { connect } from "../../net/connection.js";
import { fetchGames, request, requestPlace, withQuery } from "../../net/http.js";
import { preference, remember } from "../../ui/preferences.js";
import { messageOf, toastError } from "../../ui/toast.js";
import { listRuns } from "./list.js";
import { createSetup } from "./setup.js";
import { followRun, RUNS } from "./run.js";

const LAST_SETUP = "arena.request";
const start = byId("start", HTMLButtonElement);

/**
 * @param {string} id
 * @param {GameInfo[]} games
 */
async function follow(id, games) {
  start.disabled = true;
  byId("arena").dataset.run = id;
  history.replaceState(null, "", withQuery("/arena", { run: id }));
  listRuns(games).catch(toastError);
  await followRun(id);
  start.disabled = false;
  await listRuns(games).catch(toastError);
}

/**
 * Starts a run, and resolves to its id.
 * @param {RunRequest} wanted
 */
async function submit(wanted) {
  const { file, ...rest } = wanted;
  const address = withQuery(`/app/games/${wanted.game}/files`, wanted.settings ?? {});
  const stored = file && (await request(address, new Blob([new Uint8Array(file.bytes)])));
  const order = { ...rest, position: stored?.id, position_name: file?.name };
  const { id } = await requestPlace(RUNS, order, (message) => setText(byId("refusal"), message));
  setText(byId("refusal"), "");
  remember(LAST_SETUP, wanted);
  return id;
}

async function main() {
  const games = await fetchGames();
  const setup = createSetup(games, preference(LAST_SETUP, null));
  byId("setup").onsubmit = async (event) => {
    event.preventDefault();
    start.disabled = true;
    setText(byId("refusal"), "");
    try {
      const following = follow(await submit(await setup.read()), games);
      scrollTo(0, 0);
      await following;
    } catch (error) {
      setText(byId("refusal"), messageOf(error));
      start.disabled = false;
    }
  };
  connect({ namespace: "/agents" }, { agents: () => fetchGames().then(setup.setGames, toastError) });
  start.disabled = false;
  const { run } = byId("arena").dataset;
  await (run ? follow(run, games) : listRuns(games));
}

main().catch(toastError);
