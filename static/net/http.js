/** @import { GameInfo } from "./protocol.js" */

const UNAVAILABLE = 503;
const FULL_RETRY_MS = 1500;

/**
 * Fetches JSON. A Blob is sent as it is, and any other body as JSON.
 * @param {string} url
 * @param {unknown} [body]
 * @param {string} [method] POST if there is a body, and otherwise GET.
 * @returns {Promise<any>} Rejects with an error whose message is fit to show.
 */
export async function request(url, body, method = body === undefined ? "GET" : "POST") {
  const raw = body instanceof Blob;
  const response = await fetch(url, {
    method,
    headers: { "Content-Type": raw ? "application/octet-stream" : "application/json" },
    body: raw ? body : JSON.stringify(body),
  }).catch(() => {
    throw new Error("The arcade's server does not answer.");
  });
  const reply = await response.json().catch(() => null);
  if (response.ok) return reply;
  const message = reply?.error ?? `The server answered with status ${response.status}.`;
  throw new Error(message, { cause: response.status });
}

/**
 * Posts JSON, again and again for as long as the arcade is full.
 * @param {string} url
 * @param {object} body
 * @param {(message: string) => void} onWait
 * @returns {Promise<any>}
 */
export async function requestPlace(url, body, onWait) {
  for (;;) {
    try {
      return await request(url, body);
    } catch (error) {
      if (!(error instanceof Error) || error.cause !== UNAVAILABLE) throw error;
      onWait(waitingMessage(error.message));
      await pauseWhileFull();
    }
  }
}

/** Its length varies, so that the pages which wait do not all ask at once. */
export function pauseWhileFull() {
  return new Promise((resolve) => setTimeout(resolve, FULL_RETRY_MS * (1 + Math.random())));
}

/** @param {string} refusal */
export function waitingMessage(refusal) {
  return `${refusal[0].toUpperCase()}${refusal.slice(1)}. This page keeps trying.`;
}

/** @returns {Promise<GameInfo[]>} */
export async function fetchGames() {
  return (await request("/api/v1/games")).games;
}

/** @param {string} name One that the server has made a page for. */
export async function fetchGame(name) {
  return /** @type {GameInfo} */ ((await fetchGames()).find((game) => game.name === name));
}

/**
 * A path with a query, from which null and undefined are left out.
 * @param {string} path
 * @param {Record<string, unknown>} query
 */
export function withQuery(path, query) {
  const given = Object.entries(query).filter(([, value]) => value != null);
  const text = new URLSearchParams(given.map(([name, value]) => [name, `${value}`])).toString();
  return text ? `${path}?${text}` : path;
}
