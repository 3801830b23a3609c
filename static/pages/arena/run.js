// Follows a run on the server, and shows its progress and its report.

import { byId, fill, h, setText } from "../../ui/dom.js";
import { counted, formatNumber } from "../../ui/format.js";
import { request, withQuery } from "../../net/http.js";
import { toastError } from "../../ui/toast.js";
import { showGames } from "./games.js";

/**
 * @typedef {object} Status
 * @property {string} id
 * @property {string} game
 * @property {string[]} agents
 * @property {string} started
 * @property {boolean} running
 * @property {boolean} waiting For a place among the runs that are being played.
 * @property {boolean} yours
 * @property {number} finished
 * @property {number} total
 * @property {string | null} notice Why it stopped early.
 * @property {string[]} downloads
 * @property {number} edition Counts the reports.
 * @property {string | null} report HTML, unless this edition has been seen.
 */

export const RUNS = "/app/arena/runs";
const POLL_MS = 400;
const RETRY_MS = 2000;

const bar = byId("bar", HTMLProgressElement);
const cancel = byId("cancel", HTMLButtonElement);

/**
 * Resolves when the run has ended, or the server no longer knows of it. It waits out any time offline.
 * @param {string} id
 */
export async function followRun(id) {
  const url = `${RUNS}/${encodeURIComponent(id)}`;
  cancel.disabled = false;
  cancel.onclick = () => request(`${url}/cancel`, {}).then(() => (cancel.disabled = true), toastError);

  for (let seen = -1; ;) {
    const response = await fetch(withQuery(url, { seen })).catch(() => null);
    if (response?.status === 404) return showAbsence("That run is no longer kept.");
    /** @type {Status | null} */
    const status = response?.ok ? await response.json().catch(() => null) : null;
    if (status) {
      show(status, url);
      const isListed = status.edition === seen || (await showGames(url, status));
      if (isListed && !status.running) return;
      if (isListed) seen = status.edition;
    } else showAbsence("The server does not answer. The run is kept, and this page will pick it up again.");
    await new Promise((resolve) => setTimeout(resolve, status ? POLL_MS : RETRY_MS));
  }
}

/** @param {string} message */
function showAbsence(message) {
  byId("progress").hidden = false;
  cancel.hidden = true;
  setText(byId("notice"), message);
}

/**
 * @param {Status} status
 * @param {string} url
 */
function show({ running, waiting, yours, finished, total, notice, downloads, report }, url) {
  byId("welcome").hidden = true;
  byId("progress").hidden = false;
  setText(byId("count"), `${formatNumber(finished)} of ${counted(total, "game")}`);
  const playing = finished ? "Playing…" : "Warming up and playing the first game…";
  const progress = waiting ? "Waiting for other runs to end. Keep this page open to go sooner." : playing;
  setText(byId("notice"), notice ?? (running ? progress : "Finished."));
  Object.assign(bar, { max: total, value: finished, hidden: false });
  cancel.hidden = !running || !yours;
  const links = downloads.map((kind) =>
    h("a", { class: "button", href: `${url}/results.${kind}`, download: true }, kind.toUpperCase()),
  );
  fill(byId("downloads"), links);
  // The server renders the report, with the template and the escaping of the file that it offers.
  if (report !== null)
    fill(byId("report"), ...new DOMParser().parseFromString(report, "text/html").body.children);
}
