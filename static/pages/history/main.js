// The list of this visitor's games, and the way in for a replay file.

/** @import { GameInfo, Player, Values } from "../../net/protocol.js" */
import { confirmDeletion } from "../../ui/confirm.js";
import { byId, h, icon, iconButton } from "../../ui/dom.js";
import { counted, describeSettings, formatMoment, formatNumber, formatTime } from "../../ui/format.js";
import { fetchGames, request, withQuery } from "../../net/http.js";
import { describePlayers, playerName, playerNames } from "../../ui/players.js";
import { messageOf } from "../../ui/toast.js";

/**
 * @typedef {object} Entry
 * @property {string} id
 * @property {string} game
 * @property {Values} settings
 * @property {string} origin
 * @property {number} seat
 * @property {Player[]} players
 * @property {number} score
 * @property {number | null} ticks The time of a win against the clock.
 * @property {number} moves
 * @property {"win" | "loss" | "draw" | null} outcome For that seat.
 * @property {number} lines
 * @property {boolean} replay Whether it has a file.
 * @property {boolean} sealed Whether that file has to wait for the end of a daily game's day.
 * @property {string} played
 */

const KINDS = { human: ["Human", "person"], assisted: ["Assisted", ""], ai: ["AI", "ai"] };
/** @type {Record<string, string>} */
const ORIGINS = {
  position: "From a position",
  replay: "From a replay",
  race: "In a race",
  analysis: "Analysis",
  daily: "Daily game",
  challenge: "Challenge",
};

const rows = byId("rows");
const more = byId("more", HTMLButtonElement);
const file = byId("replay-file", HTMLInputElement);
const catalogue = fetchGames();

/** @param {unknown} error */
function showFault(error) {
  Object.assign(byId("fault"), { hidden: false, textContent: messageOf(error) });
}

/** Has High scores open on the game that was finished last. @param {Entry[]} entries */
function linkToScores(entries) {
  const game = entries.find(({ outcome }) => outcome)?.game;
  if (game) document.querySelector(".paired-heading a")?.setAttribute("href", withQuery("/scores", { game }));
}

/** @param {unknown} before The cursor that the last page gave. */
async function loadPage(before) {
  const address = withQuery("/app/history", { game: byId("history").dataset.game || null, before });
  more.disabled = true;
  try {
    const [games, page] = await Promise.all([catalogue, request(address)]);
    for (const entry of /** @type {Entry[]} */ (page.games)) {
      rows.append(...games.filter(({ name }) => name === entry.game).map((game) => rowOf(entry, game)));
    }
    if (!before) linkToScores(page.games);
    more.hidden = page.next === null;
    more.onclick = () => loadPage(page.next);
    showEmpty();
  } catch (error) {
    showFault(error);
  }
  more.disabled = false;
}

async function loadProgress() {
  const { game } = byId("history").dataset;
  /** @type {{results: import("./progress.js").Result[]}} */
  const { results } = await request("/app/progress");
  const chosen = results.filter((result) => !game || result.game === game);
  if (chosen.length > 0) (await import("./progress.js")).showProgress(chosen, await catalogue);
  byId("progress").hidden = chosen.length === 0;
}

function showEmpty() {
  byId("games").hidden = rows.children.length === 0;
  byId("empty").hidden = rows.children.length > 0 || !more.hidden;
}

/**
 * @param {Entry} entry
 * @param {GameInfo} game
 */
function rowOf(entry, game) {
  const { title, seats } = game;
  const { id, settings, origin, seat, moves, outcome, lines, replay, played } = entry;
  // Until somebody has moved in it, the visitor's own seat is theirs.
  const players = entry.players.map((player, index) =>
    index === seat && !playerName(player) ? { ...player, you: true } : player,
  );
  const [kindName, kindStyle] = KINDS[players[seat].kind];
  const which = `${title}, ${formatMoment(played)}`;
  const facts = [describeSettings(settings, game), lines > 1 && counted(lines, "line"), ORIGINS[origin]];

  async function remove() {
    if (!(await confirmDeletion(`Delete this game of ${which}? Its moves and scores are lost for good.`)))
      return;
    try {
      await request(`/app/history/${id}`, undefined, "DELETE");
      row.remove();
      showEmpty();
      await loadProgress();
    } catch (error) {
      showFault(error);
    }
  }

  const download = {
    href: `/app/replays/${id}`,
    download: true,
    "aria-label": `Download the replay of ${which}`,
  };
  // A game in which another line has ended opens as a replay, which would begin at its start.
  const resume = `/replay/${id}${replay ? "?move=last" : ""}`;
  const actions = [
    outcome === null && h("a", { class: "button", href: resume }, "Continue"),
    replay &&
      !entry.sealed &&
      h("a", { class: "button quiet square", title: "Download", ...download }, icon("download")),
    iconButton("trash", `Delete ${which}`, remove),
  ];
  const row = h(
    "tr",
    { "data-testid": "game-row" },
    h("td", {}, h("a", { href: `/replay/${id}` }, title), h("small", {}, facts.filter(Boolean).join(" · "))),
    h(
      "td",
      {},
      h("bdi", {}, describePlayers(players, seats, seat)),
      " ",
      h("span", { class: `badge ${kindStyle}` }, kindName),
    ),
    h(
      "td",
      { class: "result" },
      describeResult(entry, seats),
      outcome === null && h("small", {}, "Unfinished"),
    ),
    h("td", { class: "number wide" }, formatNumber(moves)),
    h("td", { class: "played muted" }, h("time", { datetime: played }, formatMoment(played))),
    h("td", {}, h("div", { class: "row end" }, actions)),
  );
  return row;
}

/**
 * @param {Entry} entry
 * @param {string[]} seats
 */
function describeResult({ outcome, score, ticks, players, seat }, seats) {
  if (ticks !== null) return `Finished in ${formatTime(ticks)}`;
  if (seats.length === 1) return outcome === "win" ? `Won with ${formatNumber(score)}` : formatNumber(score);
  if (outcome === null || outcome === "draw") return outcome && "A draw";
  return `${playerNames(players, seats)[outcome === "win" ? seat : 1 - seat]} won`;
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
await loadProgress().catch(showFault);
