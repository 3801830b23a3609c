// A run's games, one agent at a time, each with its replay.

import { request } from "../../net/http.js";
import { byId, fill, h } from "../../ui/dom.js";
import { formatNumber } from "../../ui/format.js";

/**
 * @typedef {object} ListedGame
 * @property {number} seed
 * @property {string | null} seat
 * @property {string | null} opponent
 * @property {string} outcome
 * @property {boolean | null} forfeit
 * @property {number} score
 * @property {number} moves
 * @property {string | null} replay The address of its page.
 */

const select = byId("games-agent", HTMLSelectElement);
let shownRun = "";

/**
 * Resolves to false if the games could not be fetched.
 * @param {string} url The run's.
 * @param {{agents: string[], edition: number}} status
 */
export async function showGames(url, { agents, edition }) {
  if (url !== shownRun) {
    shownRun = url;
    fill(
      select,
      agents.map((agent) => h("option", {}, agent)),
    );
    select.onchange = () => list(url);
  }
  byId("games").hidden = edition === 0;
  return edition === 0 || list(url);
}

/** @param {string} url */
async function list(url) {
  const agent = select.selectedIndex;
  /** @type {{games: ListedGame[]} | null} */
  const reply = await request(`${url}/games/${agent}`).catch(() => null);
  if (url === shownRun && agent === select.selectedIndex) {
    const absence = reply ? "It has finished no game." : "The server does not answer.";
    fill(byId("games-table"), reply?.games.length ? table(reply.games) : h("p", { class: "empty" }, absence));
  }
  return reply !== null;
}

/** @param {ListedGame[]} games */
function table(games) {
  const hasSeats = games[0].seat !== null;
  const headings = ["Seed", "Result", hasSeats ? "Seat" : "Score", "Moves", "Replay"].map((text, index) =>
    h("th", { scope: "col", class: index > 1 && "number" }, text),
  );
  const rows = games.map(({ seed, seat, opponent, outcome, forfeit, score, moves, replay }) =>
    h(
      "tr",
      { "data-testid": "arena-game" },
      h("td", {}, seed),
      h("td", {}, outcome, forfeit && " by forfeit", opponent && h("small", {}, ` against ${opponent}`)),
      h("td", { class: "number" }, seat ?? formatNumber(score)),
      h("td", { class: "number" }, formatNumber(moves)),
      h("td", {}, replay ? replayLinks(replay) : "none"),
    ),
  );
  return h("table", { class: "table" }, h("thead", {}, h("tr", {}, headings)), h("tbody", {}, rows));
}

/** @param {string} page */
function replayLinks(page) {
  const file = page.replace("/replay/", "/app/replays/");
  return [h("a", { href: page }, "Watch"), h("a", { href: file, download: true }, "Download")];
}
