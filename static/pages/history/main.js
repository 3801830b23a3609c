// The list of finished games, and the way in for a replay file.

/** @import { GameInfo, Values } from "../../net/protocol.js" */
import { byId, h, icon } from "../../ui/dom.js";
import { describeResult, describeSettings, formatMoment, formatNumber } from "../../ui/format.js";
import { fetchGames, request, withQuery } from "../../net/http.js";
import { messageOf } from "../../ui/toast.js";

/**
 * @typedef {object} Finished
 * @property {string} id
 * @property {string} game
 * @property {Values} settings
 * @property {keyof KINDS} kind
 * @property {string | null} player
 * @property {string | null} opponent
 * @property {number} score
 * @property {number} moves
 * @property {string | null} outcome
 * @property {string} finished
 */

const KINDS = { human: ["Human", "person"], assisted: ["Assisted", ""], ai: ["AI", "ai"] };

const more = byId("more", HTMLButtonElement);
const file = byId("replay-file", HTMLInputElement);
const catalogue = fetchGames();

/** @param {unknown} error */
function showFault(error) {
  Object.assign(byId("fault"), { hidden: false, textContent: messageOf(error) });
}

/** @param {unknown} before The cursor that the last page gave. */
async function loadPage(before) {
  const address = withQuery("/app/history", { game: byId("history").dataset.game || null, before });
  more.disabled = true;
  try {
    const [games, page] = await Promise.all([catalogue, request(address)]);
    const rows = byId("rows");
    for (const finished of /** @type {Finished[]} */ (page.games)) {
      rows.append(...games.filter(({ name }) => name === finished.game).map((game) => rowOf(finished, game)));
    }
    byId("games").hidden = rows.children.length === 0;
    byId("empty").hidden = rows.children.length > 0;
    more.hidden = page.next === null;
    more.onclick = () => loadPage(page.next);
  } catch (error) {
    showFault(error);
  }
  more.disabled = false;
}

/**
 * @param {Finished} finished
 * @param {GameInfo} game
 */
function rowOf({ id, settings, kind, player, opponent, score, moves, outcome, finished }, game) {
  const [kindName, kindStyle] = KINDS[kind];
  const label = `Download the replay of ${game.title}, ${formatMoment(finished)}`;
  return h(
    "tr",
    {},
    h(
      "td",
      {},
      h("a", { href: `/replay/${id}` }, game.title),
      h("small", {}, describeSettings({ ...settings, opponent })),
    ),
    h(
      "td",
      {},
      h("bdi", {}, player || "Anonymous"),
      " ",
      h("span", { class: `badge ${kindStyle}` }, kindName),
    ),
    h("td", { class: "number score" }, describeResult(outcome, score, opponent !== null)),
    h("td", { class: "number wide" }, formatNumber(moves)),
    h("td", { class: "wide muted" }, h("time", { datetime: finished }, formatMoment(finished))),
    h(
      "td",
      { class: "number" },
      h(
        "a",
        {
          class: "button quiet square",
          href: `/app/replays/${id}`,
          download: true,
          "aria-label": label,
          title: "Download",
        },
        icon("download"),
      ),
    ),
  );
}

/** @param {File | undefined} replay */
async function upload(replay) {
  if (!replay) return;
  try {
    location.assign(`/replay/${(await request("/app/replays", replay)).id}`);
  } catch (error) {
    showFault(`“${replay.name}” did not open. ${messageOf(error)}`);
  }
  // Choosing the same file again, once mended, must count as a change.
  file.value = "";
}

byId("upload").onclick = () => file.click();
file.onchange = () => upload(file.files?.[0]);
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  upload(event.dataTransfer?.files[0]);
});
await loadPage(null);
