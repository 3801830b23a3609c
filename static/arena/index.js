// The arena's page.

/** @import { Order } from "./order.js" */
import { byId, setText } from "../shell/dom.js";
import { fetchGames, request, withQuery } from "../shell/http.js";
import { preference, remember } from "../shell/preferences.js";
import { messageOf, toastError } from "../shell/toast.js";
import { createOrderForm } from "./order.js";
import { followRun, RUNS } from "./run.js";

const LAST_ORDER = "arena.order";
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

/** @param {Order} order */
async function submit({ file, ...order }) {
  start.disabled = true;
  setText(byId("refusal"), "");
  try {
    const stored =
      file && (await request(withQuery(`/app/games/${order.game}/files`, order.settings ?? {}), file));
    const { id } = await request(RUNS, { ...order, position: stored?.id });
    remember(LAST_ORDER, order);
    byId("run").scrollIntoView({ block: "nearest" });
    await follow(id);
  } catch (error) {
    setText(byId("refusal"), messageOf(error));
    start.disabled = false;
  }
}

async function main() {
  const readOrder = createOrderForm(await fetchGames(), preference(LAST_ORDER, null));
  byId("order").onsubmit = (event) => {
    event.preventDefault();
    submit(readOrder());
  };
  start.disabled = false;
  const id = new URLSearchParams(location.search).get("run") || byId("run").dataset.running;
  if (id) await follow(id);
}

main().catch(toastError);
