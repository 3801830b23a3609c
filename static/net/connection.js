// A socket that says how it is doing, acknowledges frames, and never saves up inputs for later.

import { io } from "../vendor/socket.io/socket.io.esm.min.js";
import { pauseWhileFull, waitingMessage } from "./http.js";

const ACKNOWLEDGE_EVERY = 8;
const RETRY_MS = 500;
/** The code of a refusal after which it tries again by itself. */
export const FULL = "full";
const PRESENCE_MS = 1500;
const MISSED_PINGS = 2;
const REPLY_TIMEOUT_MS = 30_000;

/** @typedef {{state: "open" | "lost"} | {state: "refused", message: string, code: string}} Link */
/** @typedef {ReturnType<typeof connect>} Connection */

/**
 * @param {{room?: string, token?: string, namespace?: string}} address A room with no token is watched.
 * @param {Record<string, (message: any) => void>} handlers By event.
 * @param {(link: Link) => void} [onLink]
 */
export function connect({ room, token, namespace = "/" }, handlers, onLink = () => {}) {
  const socket = io(namespace, {
    query: room ? { room } : {},
    auth: token ? { token } : {},
    transports: ["websocket", "polling"],
    tryAllTransports: true,
    forceNew: true,
    reconnectionDelay: RETRY_MS,
    reconnectionDelayMax: 4 * RETRY_MS,
  });
  const open = new AbortController();
  let acknowledged = -Infinity;
  let questions = 0;

  const { frame: onFrame, refused: onRefused, ...others } = handlers;
  // Whoever asked hears of the refusal from the reply.
  socket.on("refused", (refusal) => questions === 0 && onRefused?.(refusal));
  for (const [event, handler] of Object.entries(others)) socket.on(event, handler);
  socket.on("frame", (frame) => {
    if (Math.abs(frame.n - acknowledged) >= ACKNOWLEDGE_EVERY) {
      acknowledged = frame.n;
      socket.emit("ack", { n: frame.n });
    }
    onFrame(frame);
  });
  // When places are short, they go to visitors whose pages are still open. A room's own traffic shows that.
  const sayHere = () => !room && socket.connected && socket.emit("here");
  const presence = setInterval(sayHere, PRESENCE_MS);
  socket.on("connect", () => {
    sayHere();
    onLink({ state: "open" });
  });
  socket.on("disconnect", (reason) => {
    socket.sendBuffer = [];
    acknowledged = -Infinity;
    if (reason === "io client disconnect") return;
    onLink({ state: "lost" });
    if (!socket.active) setTimeout(() => open.signal.aborted || socket.connect(), RETRY_MS);
  });
  socket.on("connect_error", (/** @type {Error & {data?: {code: string}}} */ { message, data }) => {
    const code = data?.code ?? "";
    if (code === FULL) {
      message = waitingMessage(message);
      void pauseWhileFull().then(() => open.signal.aborted || socket.connect());
    }
    onLink(socket.active ? { state: "lost" } : { state: "refused", message, code });
  });
  // With several servers, a room can move to another, and the page must leave one that has frozen.
  const reconnect = () => {
    socket.disconnect();
    onLink({ state: "lost" });
    socket.connect();
  };
  socket.on("moved", reconnect);
  onSilence(socket.io, reconnect);
  // Reconnecting must not snatch the seat back from the tab that took it.
  socket.on("displaced", () => (socket.auth = {}));
  // A page kept for the Back button would otherwise hold its seat.
  addEventListener("pagehide", () => socket.disconnect(), { signal: open.signal });
  addEventListener("pageshow", ({ persisted }) => persisted && socket.connect(), { signal: open.signal });

  return {
    /**
     * Does nothing while the connection is down.
     * @param {string} event
     * @param {object} [message]
     * @param {() => void} [onHandled] Called once the server has dealt with it.
     */
    send(event, message = {}, onHandled = undefined) {
      if (socket.connected) socket.emit(event, message, ...(onHandled ? [onHandled] : []));
    },

    /**
     * @param {string} event
     * @param {object} [message]
     * @returns {Promise<any>} The reply. Rejects with an error whose message is fit to show, caused by any code.
     */
    async ask(event, message = {}) {
      if (!socket.connected) throw new Error("The arcade is not connected just now.");
      questions += 1;
      const reply = await socket
        .timeout(REPLY_TIMEOUT_MS)
        .emitWithAck(event, message)
        .catch(() => ({ error: "The arcade's server did not answer." }));
      questions -= 1;
      if (reply?.error) throw new Error(reply.error, { cause: reply.code });
      return reply;
    },

    close() {
      open.abort();
      clearInterval(presence);
      socket.disconnect();
    },
  };
}

/**
 * Calls back when the server has missed its pings. Socket.IO itself waits 20 s longer.
 * @param {any} manager
 * @param {() => void} callback
 */
function onSilence(manager, callback) {
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  let limit = 0;
  const wait = () => {
    clearTimeout(timer);
    if (limit) timer = setTimeout(callback, limit);
  };
  const learnLimit = () =>
    manager.engine.once("handshake", (/** @type {{pingInterval: number}} */ { pingInterval }) => {
      limit = MISSED_PINGS * pingInterval;
    });
  learnLimit();
  // The attempt's engine is made just after this event.
  manager.on("reconnect_attempt", () => queueMicrotask(learnLimit));
  for (const event of ["open", "ping", "packet"]) manager.on(event, wait);
  manager.on("close", () => clearTimeout(timer));
}
