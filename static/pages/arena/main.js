// The arena's page.

/** @import { RunRequest } from "./setup.js" */
import { byId, setText } from "../../ui/dom.js";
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

/** @param {RunRequest} order */
async function submit({ file, ...order }) {
  start.disabled = true;
  setText(byId("refusal"), "");
  try {
    const stored =
      file && (await request(withQuery(`/app/games/${order.game}/files`, order.settings ?? {}), file));
    const { id } = await request(RUNS, { ...order, position: stored?.id });
    remember(LAST_SETUP, order);
    byId("run").scrollIntoView({ block: "nearest" });
    await follow(id);
  } catch (error) {
    setText(byId("refusal"), messageOf(error));
    start.disabled = false;
  }
}

async function main() {
  const readSetup = createSetup(await fetchGames(), preference(LAST_SETUP, null));
  byId("order").onsubmit = (event) => {
    event.preventDefault();
    submit(readSetup());
  };
  start.disabled = false;
  const id = new URLSearchParams(location.search).get("run") || byId("run").dataset.running;
  if (id) await follow(id);
}

main().catch(toastError);
