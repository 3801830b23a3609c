// The ways into an analysis board, and out of it.

/** @import { Point } from "../../types.js" */
/** @import { AnalysisSession } from "./session.js" */
import { request, withQuery } from "../../net/http.js";
import { byId } from "../../ui/dom.js";
import { toastError } from "../../ui/toast.js";
import { numberOrText, openRoom, rejoin } from "../play/join.js";
import { analysisPath, copy, linkTo, mountDownload } from "../play/share.js";

/** @typedef {{position?: any, outcome?: string | null, doubt?: string | null, error?: string, cell?: Point | null}} Reading */

/**
 * @param {AnalysisSession} session
 * @param {string} stored The id that `?position=` gives, if it gives one.
 * @returns {Promise<string | null | undefined>} What a position in the address left open.
 */
export async function enterFromAddress(session, stored) {
  if (await rejoin(session, false)) return null;
  const query = new URLSearchParams(location.search);
  const text = !stored && query.get("position");
  const reading = text ? await read(session, text) : {};
  if (reading.error) throw new Error(reading.error);
  const settings = [...query].filter(([name]) => session.game.settings.some((field) => field.name === name));
  await openRoom(session, {
    analysis: true,
    position: text ? await store(session, reading.position) : stored || null,
    settings: Object.fromEntries(settings),
    agent: query.get("agent"),
    replay: query.get("lines"),
    line: numberOrText(query.get("line")),
    move: numberOrText(query.get("move")),
  });
  return reading.doubt;
}

/** @param {AnalysisSession} session */
export function mountLinks(session) {
  const playOn = byId("play-on", HTMLButtonElement);

  async function startGame() {
    const { position } = await session.ask("share");
    location.assign(withQuery(`/play/${session.game.name}`, { position, agent: session.now?.room.agent }));
  }

  async function copyLink() {
    await copy(linkTo(await analysisPath(session)), "Copied a link to this position and its lines.");
  }

  playOn.onclick = () => startGame().catch(toastError);
  byId("copy-link").onclick = () => copyLink().catch(toastError);
  byId("copy-position").onclick = () =>
    session.now && copy(JSON.stringify(session.now.frame.position), "Copied this position as JSON.");
  session.watch(({ frame }) => (playOn.disabled = !session.inControl || frame.outcome !== null));
  mountDownload(session);
}

/**
 * Has the server read a position in any form that the game knows.
 * @param {AnalysisSession} session
 * @param {string | Blob} text
 * @returns {Promise<Reading>}
 */
export function read({ game }, text) {
  return request(`/app/games/${game.name}/paste`, new Blob([text]));
}

/**
 * Goes to a new board for a position. Back returns to this one, whose lines also stay in History.
 * @param {AnalysisSession} session
 * @param {object} position
 */
export async function analyse(session, position) {
  const agent = session.now?.room.agent;
  const query = { position: await store(session, position), agent: agent === "champion" ? null : agent };
  location.assign(withQuery(`/analysis/${session.game.name}`, query));
}

/**
 * @param {AnalysisSession} session
 * @param {object} position
 * @returns {Promise<string>}
 */
async function store({ game }, position) {
  return (await request("/app/positions", { game: game.name, position })).id;
}
