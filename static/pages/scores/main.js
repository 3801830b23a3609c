// High scores: for each setting of a game, three lists.

/** @import { GameInfo, Values } from "../../net/protocol.js" */
import { byId, fill, h } from "../../ui/dom.js";
import {
  counted,
  describeSettings,
  formatMoment,
  formatNumber,
  formatTime,
  labelOf,
} from "../../ui/format.js";
import { fetchGame, request, withQuery } from "../../net/http.js";
import { fetchNickname, nicknameForm } from "../../ui/nickname.js";
import { messageOf, toastError } from "../../ui/toast.js";

/** @typedef {{id: string, line: number, nickname: string | null, agents: string[], score: number, ticks: number | null, moves: number, outcome: string, finished: string}} Entry */
/** @typedef {{settings: Values, human: Entry[], assisted: Entry[], ai: Entry[]}} Table */

const LISTS = /** @type {const} */ ([
  ["human", "Human"],
  ["assisted", "Assisted"],
  ["ai", "AI"],
]);

const { game = "" } = byId("scores").dataset;

async function showTables() {
  try {
    /** @type {[GameInfo, {tables: Table[]}]} */
    const [info, { tables }] = await Promise.all([
      fetchGame(game),
      request(withQuery("/app/scores", { game })),
    ]);
    const invitation = h("a", { href: `/play/${game}` }, "Set the first");
    fill(
      byId("tables"),
      tables.length > 0
        ? tables.map((table) => section(table, info))
        : h("p", { class: "panel empty" }, "No scores yet. ", invitation, "."),
    );
  } catch (error) {
    fill(byId("tables"), h("p", { class: "notice danger", role: "alert" }, messageOf(error)));
  }
}

/**
 * @param {Table} table
 * @param {GameInfo} info
 */
function section(table, info) {
  const lists = LISTS.map(([kind, title]) => {
    const rows = table[kind].map((entry) => row(entry, kind === "ai", "opponent" in table.settings));
    return h(
      "div",
      { class: `panel ranking ${kind}` },
      h("h3", { class: "title" }, title),
      rows.length > 0 ? h("ol", { "aria-label": title }, rows) : h("p", { class: "empty" }, "Nobody yet"),
    );
  });
  const heading = h("h2", {}, describeSettings(table.settings, info) || "Standard game");
  return h("section", { class: "rankings" }, heading, lists);
}

/**
 * @param {Entry} entry
 * @param {boolean} byAgent
 * @param {boolean} opposed
 */
function row({ id, line, nickname, agents, score, ticks, moves, outcome, finished }, byAgent, opposed) {
  const names = byAgent ? agents : [nickname ?? "Anonymous", ...agents];
  const points = outcome === "win" ? `Won with ${formatNumber(score)}` : formatNumber(score);
  return h(
    "li",
    {},
    h(
      "a",
      { href: `/replay/${id}?line=${line}`, title: "Open the replay" },
      h("bdi", {}, names.join(" + ")),
      h("strong", {}, opposed ? labelOf(outcome) : ticks === null ? points : formatTime(ticks)),
      h("small", {}, `${counted(moves, "move")} · ${formatMoment(finished)}`),
    ),
  );
}

addEventListener("nickname", showTables);
fetchNickname().then((nickname) => fill(byId("nickname"), nicknameForm(nickname)), toastError);
await showTables();
