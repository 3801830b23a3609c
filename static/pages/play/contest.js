// A daily game or a challenge: its terms, its standings, and the ways to pass it on.

/** @import { Kind } from "../../net/protocol.js" */
/** @import { RoomState, Session } from "./session.js" */
import { button, byId, fill, h, setText } from "../../ui/dom.js";
import { counted, formatNumber } from "../../ui/format.js";
import { request } from "../../net/http.js";
import { messageOf, toastError } from "../../ui/toast.js";
import { copy, linkTo } from "./share.js";

/** @typedef {{nickname: string | null, kind: Kind, score: number, moves: number, place: number | null, you: boolean, replay: string | null}} Entry */
/** @typedef {{kind: "daily" | "challenge", ends: number | null, champion: number | null, players: number, leaders: Entry[], own: Entry | null}} Standings */

const REFRESH_MS = 20_000;
const CHAMPION_REFRESH_MS = 3000;
const TERMS = "You have one try, by hand: no hint, no AI and no move taken back.";

/** The visitor's result beside the others, for the card that ends the game. */
export const comparison = h("div", { class: "comparison", "data-testid": "comparison" });
/** @type {Standings | null} */
let standings = null;

/**
 * @param {Session} session
 * @param {string | null} opened The contest that the address names.
 */
export function mountContest(session, opened) {
  const [panel, body] = [byId("contest"), byId("contest-body")];
  /** @type {string | undefined} */
  let firstRecord;
  let shownKey = "";
  let timer = 0;

  /** @param {string} id */
  async function refresh(id) {
    const key = shownKey;
    try {
      const fresh = document.hidden && standings ? standings : await request(`/app/contests/${id}`);
      if (key !== shownKey) return;
      show((standings = fresh));
    } catch (error) {
      if (!standings) fill(body, h("p", { class: "error" }, messageOf(error)));
    }
    const isSoon = standings?.kind === "daily" && standings.champion === null;
    if (key === shownKey) timer = setTimeout(refresh, isSoon ? CHAMPION_REFRESH_MS : REFRESH_MS, id);
  }

  /** @param {Standings} now */
  function show(now) {
    const { ends, own, leaders, champion } = now;
    const others = own && !leaders.some(({ you }) => you) ? [...leaders, own] : leaders;
    const championScore = champion === null ? "still playing" : formatNumber(champion);
    setText(byId("contest-title"), ends ? `Daily game · ${dayOf(ends)}` : "Challenge");
    fill(
      body,
      h("p", { class: "muted" }, describeTerms(now)),
      h(
        "ol",
        { class: "standings" },
        others.map(entryRow),
        ends && h("li", { class: "by-ai" }, h("span"), "The champion", h("strong", {}, championScore)),
      ),
    );
    const rival = leaders.find(({ you }) => !you);
    const beside = ends
      ? figure("Champion", championScore)
      : rival && figure(nameOf(rival), formatNumber(rival.score));
    fill(
      comparison,
      own && [
        figure(nameOf(own), formatNumber(own.score)),
        beside || "",
        ends ? figure("Place", describePlace(now)) : "",
      ],
    );
  }

  session.watch(({ room }) => {
    firstRecord ??= room.record;
    // Whoever made a challenge sees it beside the game that they made it from.
    const id = room.contest ?? (room.record === firstRecord ? opened : null);
    const key = id ? `${id} ${room.replay}` : "";
    if (key === shownKey) return;
    shownKey = key;
    clearTimeout(timer);
    panel.hidden = !id;
    if (id) refresh(id);
    else fill(comparison, (standings = null));
  });
}

/**
 * Returns the button that passes a finished game on: a daily game as a line of text, any other as a challenge.
 * @param {Session} session
 * @param {RoomState} now
 */
export function shareButton({ game }, { room, frame }) {
  function shareDaily() {
    if (!standings?.own || !standings.ends) return;
    const { own, champion, ends } = standings;
    const facts = [
      `Score ${formatNumber(own.score)}`,
      own.place && `Place ${describePlace(standings)}`,
      champion !== null && `Champion ${formatNumber(champion)}`,
    ];
    const line = [`Pentacade daily ${game.title}, ${dayOf(ends)}`, ...facts, linkTo(`/daily/${game.name}`)];
    copy(line.filter(Boolean).join(" · "), "Copied your result.");
  }

  async function challenge() {
    const isTry = room.origin === "challenge" && frame.line === 0;
    const id = isTry
      ? room.contest
      : (await request("/app/challenges", { replay: room.record, line: frame.line })).id;
    await copy(
      linkTo(`/challenge/${id}`),
      "Copied a link that gives a friend the same luck. Open it yourself to see both results.",
    );
  }

  if (room.origin === "daily") return button("Share", shareDaily);
  return button("Challenge a friend", () => challenge().catch(toastError));
}

/** @param {Standings} now */
function describeTerms({ ends, own }) {
  if (!ends)
    return own ? "Everyone here had the same luck." : `You get the same luck as your friend. ${TERMS}`;
  const minutes = Math.ceil((ends - Date.now() / 1000) / 60);
  if (minutes <= 0) return "This day is over, and its replays are open.";
  const left = minutes > 90 ? counted(Math.round(minutes / 60), "hour") : counted(minutes, "minute");
  return own
    ? `A new game, and today’s replays, open in ${left}.`
    : `Everyone gets the same luck for ${left} more. ${TERMS}`;
}

/** @param {Standings} now */
function describePlace({ own, players }) {
  return own?.place ? `${own.place} of ${players}` : "too late";
}

/** @param {number} ends In seconds. */
function dayOf(ends) {
  return new Date((ends - 1) * 1000).toISOString().split("T")[0];
}

/** @param {Entry} entry */
function nameOf({ you, nickname, kind }) {
  const name = you ? "You" : (nickname ?? "Anonymous");
  return kind === "human" ? name : `${name} (${kind === "ai" ? "AI" : kind})`;
}

/** @param {Entry} entry */
function entryRow(entry) {
  const name = h("bdi", {}, nameOf(entry));
  return h(
    "li",
    { class: entry.you && "by-person" },
    h("span", {}, entry.place ?? "–"),
    entry.replay ? h("a", { href: `/replay/${entry.replay}` }, name) : name,
    h("strong", { title: counted(entry.moves, "move") }, formatNumber(entry.score)),
  );
}

/**
 * @param {string} name
 * @param {string} value
 */
function figure(name, value) {
  return h("p", {}, h("bdi", { class: "caption" }, name), h("strong", {}, value));
}
