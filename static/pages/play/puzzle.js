// A puzzle: the first move that is made is the answer, and the board then shows the best one.

/** @import { Board } from "../../board/board.js" */
/** @import { Judgement } from "../../ui/judgement.js" */
/** @import { Session } from "./session.js" */
import { button, byId, fill, h } from "../../ui/dom.js";
import { formatChance } from "../../ui/judgement.js";
import { request } from "../../net/http.js";
import { toastError } from "../../ui/toast.js";

/** The answer is seen to be played before the board goes back. */
const SHOW_MOVE_MS = 600;

/**
 * @param {Session} session
 * @param {Board} board
 * @param {string} id
 */
export async function enterPuzzle(session, board, id) {
  const bar = byId("puzzle");
  const { room, token, replay, returning, caption } = await request(`/app/puzzles/${id}/room`, {});
  const { frame: start } = await session.enter({ room, token });
  const { game, module } = session;
  const name = (/** @type {any} */ action) => module.nameAction(action, start.position);
  /** @type {Judgement | null} */
  let judged = null;
  /** @type {number | null} */
  let answeredLine = null;

  /**
   * @param {string} style
   * @param {string} heading
   * @param {string} text
   * @param {HTMLElement} action
   */
  function say(style, heading, text, action) {
    fill(bar, h("p", {}, h("strong", { class: style }, heading), " ", text), action);
  }

  /** @param {any} action Null gives up. */
  async function answer(action) {
    const isFirst = judged === null;
    const { solved, returns, judgement } = await request(`/app/puzzles/${id}/answer`, { action });
    const { advice, best, played } = (judged = /** @type {Judgement} */ (judgement));
    const isBest = action !== null && name(action) === name(advice.better);
    const facts = [
      solved && !isBest ? `As good as ${name(advice.better)}.` : !solved && `Best is ${name(advice.better)}.`,
      `${caption}: ${formatChance(best)}, against ${formatChance(played)} with ${name(advice.played)}.`,
      isFirst && returns && "It will come back later.",
    ];
    const next = h(
      "a",
      { class: "button primary", href: location.href, "data-gamepad": "Start" },
      "Next puzzle",
    );
    const heading = solved ? "Solved!" : action === null ? "" : `Not ${name(action)}.`;
    say(solved ? "good" : "blunder", heading, facts.filter(Boolean).join(" "), next);
    next.onclick = (event) => (event.preventDefault(), location.reload());
    if (isFirst) next.focus();
    showMarks();
  }

  function showMarks() {
    const advice = session.now?.frame.index === 0 && judged?.advice;
    board.setMarks(advice ? [...advice.played_shapes, ...advice.better_shapes] : []);
  }

  const mover = game.seats.length > 1 ? ` for ${game.seats[start.mover]}` : "";
  const source = replay ? "You went wrong here in a game." : "From one of the champion’s games.";
  const how = game.realtime ? " Your first key starts the clock." : "";
  say(
    "",
    `Find the best move${mover}.`,
    `${returning ? "You missed this one before." : source}${how}`,
    button("Show me", () => answer(null).catch(toastError)),
  );
  bar.hidden = false;

  session.watch(({ room, frame }) => {
    bar.hidden = room.origin !== "puzzle";
    if (bar.hidden) return board.setMarks([]);
    showMarks();
    if (frame.index === 0 || frame.line === answeredLine) return;
    answeredLine = frame.line;
    answer(frame.action).catch(toastError);
    setTimeout(
      () => session.now?.room.origin === "puzzle" && session.send("seek", { index: 0 }),
      SHOW_MOVE_MS,
    );
  });
}
