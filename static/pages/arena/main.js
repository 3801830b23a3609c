// The arena's page.

/** @import { RunRequest } from "./setup.js" */
import { byId, setText } from "../../ui/dom.js";
import { connect } from "../../net/connection.js";
import { fetchGames, request, withQuery } from "../../net/http.js";
import { preference, remember } from "../../ui/preferences.js";
import { messageOf, toastError } from "../../ui/toast.js";
import { createSetup } from "./setup.js";
import { followRun, RUNS } from "./run.js";

const LAST_SETUP = "arena.order";
const start = byId("start", HTMLButtonElement);

/** @param {string} id */
async function follow(id) {
  start.disabled = true;
  history.replaceState(null, "", withQuery("/arena", { run: id }));
  try {
    await followRun(id);
  } catch (error) {
    toastError(error);
    history.replaceState(null, "", "/arena");
  }
  start.disabled = false;
}

/** @param {RunRequest} wanted */
async function submit({ file, ...wanted }) {
  start.disabled = true;
  setText(byId("refusal"), "");
  try {
    const stored =
      file && (await request(withQuery(`/app/games/${wanted.game}/files`, wanted.settings ?? {}), file));
    const { id } = await request(RUNS, { ...wanted, position: stored?.id });
    remember(LAST_SETUP, wanted);
    byId("run").scrollIntoView({ block: "nearest" });
    await follow(id);
  } catch (error) {
    setText(byId("refusal"), messageOf(error));
    start.disabled = false;
  }
}

async function main() {
  const setup = createSetup(await fetchGames(), preference(LAST_SETUP, null));
  byId("setup").onsubmit = (event) => {
    event.preventDefault();
    submit(setup.read());
  };
  connect({ namespace: "/agents" }, { agents: () => fetchGames().then(setup.setGames, toastError) });
  start.disabled = false;
  const id = new URLSearchParams(location.search).get("run") || byId("run").dataset.running;
  if (id) await follow(id);
}

main().catch(toastError);
