// Links to this position and to this game, and the replay's file.

/** @import { Session } from "./session.js" */
import { button, byId } from "../../ui/dom.js";
import { withQuery } from "../../net/http.js";
import { toast, toastError } from "../../ui/toast.js";
import { isPerson } from "./session.js";

/** @param {Session} session */
export function mountSharing(session) {
  byId("analyse").onclick = () => analysisPath(session).then((path) => location.assign(path), toastError);
  byId("copy-link").onclick = async () => {
    if (!session.now) return;
    const { game, agent, opponent } = session.now.room;
    try {
      const { position } = await session.ask("share");
      const path = withQuery(`/play/${game}`, {
        position,
        agent,
        opponent: isPerson(opponent) ? null : opponent,
      });
      await copy(linkTo(path), "Copied a link to this position.");
    } catch (error) {
      toastError(error);
    }
  };
  byId("watch-link").onclick = () =>
    session.now && copy(linkTo(`/watch/${session.now.room.id}`), "Copied a link for others to watch.");
  mountDownload(session);
}

/** @param {Session} session */
export function mountDownload(session) {
  const download = byId("download", HTMLAnchorElement);
  session.watch(({ room }) => {
    download.hidden = room.replay === null;
    if (room.replay) download.href = `/app/replays/${room.replay}`;
  });
}

/**
 * Returns the address of an analysis board with the position on show, and its lines unless they are secret.
 * @param {Session} session
 */
export async function analysisPath(session) {
  return withQuery(`/analysis/${session.game.name}`, await session.ask("analysis_link"));
}

/**
 * A link that others can open: by the arcade's address on the network, if this page came by loopback.
 * @param {string} path
 */
export function linkTo(path) {
  const shared = isLocal(location.href) && byId("play").dataset.address;
  return new URL(path, shared || location.href).href;
}

/** @param {string} link */
export function isLocal(link) {
  return /^(localhost$|127\.|\[::1\])/.test(new URL(link).hostname);
}

/** @param {string} link */
export function copyButton(link) {
  return button("Copy", () => copy(link, "Copied."), "primary");
}

/**
 * A page served over plain HTTP on a home network has no clipboard, so there the link is shown.
 * @param {string} link
 * @param {string} confirmation
 */
export async function copy(link, confirmation) {
  try {
    await navigator.clipboard.writeText(link);
    toast(confirmation);
  } catch {
    const text = byId("share-text", HTMLInputElement);
    text.value = link;
    byId("share", HTMLDialogElement).showModal();
    text.select();
  }
}
