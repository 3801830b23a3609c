// The cabinets, each showing a shared room in which an agent plays.

/** @import { Frame, Room } from "../../net/protocol.js" */
import { Board } from "../../board/board.js";
import { connect, frameReader } from "../../net/connection.js";
import { h, setText } from "../../ui/dom.js";
import { counted, formatNumber } from "../../ui/format.js";
import { request } from "../../net/http.js";
import { loadModule } from "../../board/load.js";
import { toastError } from "../../ui/toast.js";

/** @typedef {{game: string, room: string, showcase: string | null}} Cabinet */

const RETRY_MS = 3000;

/** @returns {Promise<Cabinet[]>} */
async function fetchCabinets() {
  return (await request("/app/lobby")).cabinets;
}

/** @param {Cabinet} cabinet */
async function switchOn({ game, room, showcase }) {
  const element = document.querySelector(`.cabinet[data-game="${game}"]`);
  const part = (/** @type {string} */ name) =>
    /** @type {HTMLElement} */ (element?.querySelector(`.${name}`));
  const [live, figure] = [part("live"), part("figure")];
  if (showcase) part("extras").append(h("a", { href: `/replay/${showcase}` }, "The AI’s best game"));

  const board = new Board(part("picture"), await loadModule(game), { label: "An agent plays" });
  board.setOverlay(false);
  const read = frameReader();
  let solo = true;
  let inView = false;
  /** @type {ReturnType<typeof connect> | null} */
  let connection = null;

  const handlers = {
    room: (/** @type {Room} */ { opponent }) => {
      solo = opponent === null;
      connection?.send("explain", { on: false });
    },
    frame: (/** @type {Frame} */ sent) => {
      const { frame } = read(sent);
      board.show(frame);
      setText(live, frame.status === "warming" ? "Warming up" : "AI live");
      setText(figure, solo ? formatNumber(frame.score) : counted(frame.moves, "move"));
    },
  };

  /** A restarted server has new rooms. */
  async function findRoomAgain() {
    const cabinets = await fetchCabinets().catch(() => []);
    room = cabinets.find((each) => each.game === game)?.room ?? room;
    follow();
  }

  // The server plays only while someone looks, so a cabinet out of sight lets go of its room.
  function follow() {
    connection?.close();
    connection = null;
    if (!inView || document.hidden) return;
    connection = connect({ room }, handlers, ({ state }) => {
      if (state !== "open") setText(live, "Reconnecting");
      if (state === "refused") setTimeout(findRoomAgain, RETRY_MS);
    });
  }

  document.addEventListener("visibilitychange", follow);
  new IntersectionObserver((entries) => {
    inView = entries[entries.length - 1].isIntersecting;
    follow();
  }).observe(part("screen"));
}

await fetchCabinets()
  .then((cabinets) => Promise.all(cabinets.map(switchOn)))
  .catch(toastError);
