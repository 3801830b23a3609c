// Follows a run on the server, and shows its progress and its report.

import { byId, fill, h, setText } from "../../ui/dom.js";
import { counted, formatNumber } from "../../ui/format.js";
import { request, withQuery } from "../../net/http.js";
import { messageOf, toastError } from "../../ui/toast.js";

/**
 * @typedef {object} Status
 * @property {boolean} running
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
const RETRIES = 3;

const bar = byId("bar", HTMLProgressElement);
const cancel = byId("cancel", HTMLButtonElement);

/**
 * Resolves when the run has ended. Rejects if the server no longer knows of it.
 * @param {string} id
 */
export async function followRun(id) {
  const url = `${RUNS}/${encodeURIComponent(id)}`;
  cancel.disabled = false;
  cancel.onclick = () => request(`${url}/cancel`, {}).then(() => (cancel.disabled = true), toastError);

  let seen = -1;
  let failures = 0;
  for (;;) {
    try {
      /** @type {Status} */
      const status = await request(withQuery(url, { seen }));
      show(status, url);
      if (!status.running) return;
      [seen, failures] = [status.edition, 0];
    } catch (error) {
      setText(byId("notice"), messageOf(error));
      cancel.hidden = true;
      if (seen < 0 || ++failures > RETRIES) throw error;
    }
    await new Promise((resolve) => setTimeout(resolve, failures ? RETRY_MS : POLL_MS));
  }
}

/**
 * @param {Status} status
 * @param {string} url
 */
function show({ running, yours, finished, total, notice, downloads, report }, url) {
  byId("welcome").hidden = true;
  byId("progress").hidden = false;
  setText(byId("count"), `${formatNumber(finished)} of ${counted(total, "game")}`);
  const progress = finished ? "Playing…" : "Warming up and playing the first game…";
  setText(byId("notice"), notice ?? (running ? progress : "Finished."));
  Object.assign(bar, { max: total, value: finished });
  cancel.hidden = !running || !yours;
  const links = downloads.map((kind) =>
    h("a", { class: "button", href: `${url}/results.${kind}`, download: true }, kind.toUpperCase()),
  );
  fill(byId("downloads"), links);
  // The server renders the report, with the template and the escaping of the file that it offers.
  if (report !== null)
    fill(byId("report"), ...new DOMParser().parseFromString(report, "text/html").body.children);
}
