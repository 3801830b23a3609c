// The ladder for a room to watch: every agent on one screen, and a live game between the best.

/** @import { Frame } from "../../net/protocol.js" */
/** @import { Table } from "./follow.js" */
import { Board } from "../../board/board.js";
import { loadModule } from "../../board/load.js";
import { connect } from "../../net/connection.js";
import { byId, fill, h, setText } from "../../ui/dom.js";
import { counted, formatNumber } from "../../ui/format.js";
import { toastError } from "../../ui/toast.js";
import { followLadder, game, scaleOf } from "./follow.js";

/**
 * @typedef {{round: string, agents: string[], winner: string | null}} Tie
 * @typedef {{title: string, agents: string[], result?: string, ties: Tie[]}} Caption
 */

const MIN_ROWS = 12;
/** The most agents that one column holds, and then two, and three. */
const COLUMN_LIMITS = [14, 48, 90];
const { view, seats = "" } = byId("ladder").dataset;

/** @param {Table} table */
function showPlaces({ agents }) {
  const columns = 1 + COLUMN_LIMITS.filter((limit) => agents.length > limit).length;
  const list = byId("places");
  list.style.setProperty("--columns", `${columns}`);
  list.style.setProperty("--rows", `${Math.max(MIN_ROWS, Math.ceil(agents.length / columns))}`);
  const scale = scaleOf(agents);
  const places = agents.map(({ agent, rank, value, yardstick }) => {
    const place = h(
      "li",
      { "data-testid": "ladder-row", class: yardstick && "yardstick" },
      h("span", {}, rank),
      h("b", {}, agent, yardstick && h("small", {}, " built in")),
      h("span", {}, formatNumber(value)),
    );
    place.style.setProperty("--value", scale(value));
    return place;
  });
  fill(list, places);
}

/** @param {Caption} caption */
function showCaption({ title, agents, ties }) {
  setText(byId("stage-title"), title);
  const players = agents.map((agent, seat) =>
    h("span", {}, agents.length > 1 && h("small", {}, `${seats.split(" ")[seat]} `), agent),
  );
  fill(byId("players"), players);
  const rounds = [...new Set(ties.map(({ round }) => round))].map((round) =>
    h(
      "div",
      {},
      h("h3", { class: "caption" }, round),
      ties.filter((tie) => tie.round === round).map(describeTie),
    ),
  );
  fill(byId("ties"), rounds);
}

/** @param {Tie} tie */
function describeTie({ agents, winner }) {
  const [first, second] = agents.map((agent) =>
    h(!winner ? "span" : agent === winner ? "b" : "s", {}, agent),
  );
  return h("p", {}, first, " v ", second);
}

async function main() {
  followLadder(showPlaces).catch(toastError);
  const board = new Board(byId("picture"), await loadModule(game), { label: "The ladder’s best play" });
  /** @type {ReturnType<typeof connect> | null} */
  let connection = null;
  let [result, figure] = ["", ""];

  /** @param {{caption?: Caption, scene?: Frame | null}} changed */
  function frame({ caption, scene }) {
    if (caption) {
      showCaption(caption);
      result = caption.result ?? "";
    }
    if (scene) {
      board.show(scene);
      figure = seats.includes(" ") ? counted(scene.moves, "move") : `Score ${formatNumber(scene.score)}`;
    }
    setText(byId("result"), [result, figure].filter(Boolean).join(" · "));
  }

  // The server plays only while someone looks, so a hidden tab lets go.
  function follow() {
    connection?.close();
    if (document.hidden) return;
    connection = connect({ namespace: "/ladder", room: `${game}/${view}` }, { frame }, (link) => {
      if (link.state !== "open")
        setText(byId("stage-title"), link.state === "refused" ? link.message : "Reconnecting…");
    });
  }

  document.addEventListener("visibilitychange", follow);
  follow();
}

main().catch(toastError);
