// Finds the room that the page's address asks for.

/** @import { GameInfo, Values } from "../../net/protocol.js" */
/** @import { Session, RoomAccess } from "./session.js" */
import { requestPlace } from "../../net/http.js";
import { preference, remember } from "../../ui/preferences.js";
import { toast } from "../../ui/toast.js";

/** @typedef {{settings?: Values, agent?: string, opponent?: string, seat?: number, position?: string}} Choices */

const OWN_QUERY = ["seed", "agent", "opponent", "ai", "position", "invite"];

/**
 * @param {Session} session
 * @param {string} mode
 * @param {string} subject The room to watch, or the replay to open.
 */
export async function enterFromAddress(session, mode, subject) {
  const query = new URLSearchParams(location.search);
  if (mode === "watch") {
    await session.enter({ room: subject });
    return;
  }
  if (mode === "daily" || mode === "challenge") {
    await take(session, `/app/contests/${subject}/try`, {});
    if (session.now?.room.replay) session.send("seek");
    return;
  }
  if (await rejoin(session, query.get("ai") === "1")) return;
  if (mode === "replay") {
    const [line, move] = ["line", "move"].map((name) => numberOrText(query.get(name)));
    await openRoom(session, { replay: subject, line, move: move === "last" ? undefined : move });
    if (move === "last") session.send("seek");
    return;
  }

  const invitation = query.get("invite");
  if (invitation) return take(session, `/app/invitations/${encodeURIComponent(invitation)}`, {});

  const options = readRoomOptions(query, session.game);
  if (options) return openRoom(session, options);

  // A remembered choice can go stale, as when an agent's file is removed. That must not lock anyone out.
  const start = query.get("ai") === "1" ? { ai: true } : { resume: true };
  await openRoom(session, { ...lastChoices(session.game), ...start }).catch(() => openRoom(session, start));
  if (start.resume && session.now?.frame.length) toast("Welcome back. Your game is as you left it.");
}

/**
 * @param {Session} session
 * @param {object} options What `POST /app/rooms` takes.
 */
export async function openRoom(session, options) {
  await take(session, "/app/rooms", { game: session.game.name, ...options });
}

/**
 * The choices that this person made last time.
 * @param {GameInfo} game
 * @returns {Choices}
 */
export function lastChoices(game) {
  return preference(`habits.${game.name}`, {});
}

/**
 * @param {GameInfo} game
 * @param {Choices} choices
 */
export function rememberChoices(game, choices) {
  remember(`habits.${game.name}`, { ...lastChoices(game), ...choices });
}

/**
 * The room and its token live in the history entry: a reload or Back finds them, and a new tab does not.
 * @param {Session} session
 * @param {string} url
 * @param {object} body
 * @returns {Promise<void>}
 */
async function take(session, url, body) {
  /** @type {RoomAccess & {replay?: string}} The reply may name a stored game to open instead. */
  const { room, token, replay } = await requestPlace(url, body, (message) => session.waitForPlace(message));
  if (replay) return openRoom(session, { replay });
  history.replaceState({ room, token }, "");
  await session.enter({ room, token });
}

/**
 * @param {Session} session
 * @param {boolean} ai
 */
export async function rejoin(session, ai) {
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  if (!history.state?.token || arrival?.type === "navigate") return false;
  const now = await session.enter(history.state).catch(() => null);
  if (now?.room.ai && !ai) session.send("switch", { on: false });
  return now !== null;
}

/**
 * What the query says about a new game. `ai=1` alone says nothing about which game.
 * @param {URLSearchParams} query
 * @param {GameInfo} game
 */
export function readRoomOptions(query, game) {
  const names = game.settings.map(({ name }) => name);
  const strays = [...query.keys()].filter((name) => !names.includes(name) && !OWN_QUERY.includes(name));
  if (strays.length > 0) toast(`${game.title} has no setting called “${strays[0]}”, so it was left out.`);
  const settings = [...query].filter(([name]) => names.includes(name));
  const options = {
    settings: settings.length > 0 ? Object.fromEntries(settings) : undefined,
    seed: numberOrText(query.get("seed")),
    agent: query.get("agent") ?? undefined,
    opponent: query.get("opponent") ?? undefined,
    position: query.get("position") ?? undefined,
  };
  const any = Object.values(options).some((option) => option !== undefined);
  return any ? { ...options, ai: query.get("ai") === "1" } : null;
}

/**
 * Text that is no number goes to the server as it is, which says what is wrong with it.
 * @param {string | null} text
 */
export function numberOrText(text) {
  return text !== null && /^\d+$/.test(text) ? Number(text) : (text ?? undefined);
}
