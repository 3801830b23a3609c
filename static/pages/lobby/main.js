// The lobby: a live game on each game's card, all from one socket.

/** @import { Frame } from "../../net/protocol.js" */
import { Board } from "../../board/board.js";
import { loadModule } from "../../board/load.js";
import { connect } from "../../net/connection.js";
import { request } from "../../net/http.js";
import { h, setText } from "../../ui/dom.js";
import { counted, formatNumber } from "../../ui/format.js";
import { describeStandIn } from "../../ui/players.js";
import { toastError } from "../../ui/toast.js";

/** @param {{game: string, showcase: string | null}} cabinet */
async function createCabinet({ game, showcase }) {
  const element = /** @type {HTMLElement} */ (document.querySelector(`.cabinet[data-game="${game}"]`));
  const part = (/** @type {string} */ name) => /** @type {HTMLElement} */ (element.querySelector(`.${name}`));
  const [live, figure, blurb] = ["live", "figure", "blurb"].map(part);
  const about = blurb.textContent;
  if (showcase) part("extras").append(h("a", { href: `/replay/${showcase}` }, "A great game by the AI"));
  const board = new Board(part("picture"), await loadModule(game), { label: "An agent plays" });

  return {
    game,
    live,
    /** @param {Frame & {agent: string}} scene */
    show(scene) {
      board.show(scene);
      setText(live, scene.slowed ? "AI slowed" : "AI live");
      setText(blurb, scene.agent === "champion" ? about : describeStandIn(scene.agent, "champion"));
      setText(
        figure,
        element.dataset.seats === "1" ? formatNumber(scene.score) : counted(scene.moves, "move"),
      );
    },
  };
}

async function main() {
  const cabinets = await Promise.all((await request("/app/lobby")).cabinets.map(createCabinet));
  /** @type {ReturnType<typeof connect> | null} */
  let connection = null;

  /** @param {Record<string, Frame & {agent: string}>} scenes Those that have changed. */
  function frame(scenes) {
    for (const { game, show } of cabinets) if (scenes[game]) show(scenes[game]);
  }

  // The server plays only while someone looks, so a hidden tab lets go.
  function follow() {
    connection?.close();
    if (document.hidden) return;
    connection = connect({ namespace: "/lobby" }, { frame }, (link) => {
      if (link.state === "refused") toastError(link.message);
      if (link.state !== "open")
        for (const { live } of cabinets) setText(live, link.state === "lost" ? "Reconnecting" : "Offline");
    });
  }

  document.addEventListener("visibilitychange", follow);
  follow();
}

main().catch(toastError);
