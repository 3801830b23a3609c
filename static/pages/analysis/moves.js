// Makes moves on the analysis board and, when a real game is followed, asks what chance did.

/** @import { CellPicker } from "./cell-picker.js" */
/** @import { AnalysisSession } from "./session.js" */
import { byId, fill, h } from "../../ui/dom.js";
import { preference, remember } from "../../ui/preferences.js";
import { toast } from "../../ui/toast.js";
import { mountQuestion } from "./question.js";

/**
 * @param {AnalysisSession} session
 * @param {CellPicker} picker
 */
export function mountMoves(session, picker) {
  const follow = byId("follow", HTMLInputElement);
  const followKey = `follow.${session.game.name}`;
  // In a game of cells, what the opponent played is one more tap on the board.
  byId("follow-choice").hidden = Boolean(session.module.targets);
  follow.checked = preference(followKey, false);
  follow.onchange = () => remember(followKey, follow.checked);
  const question = mountQuestion(session, picker);
  let place = "";

  /** @param {any} action */
  async function play(action) {
    const chance = follow.checked ? await session.ask("results", { action }) : { results: [] };
    const result = chance.results.length > 0 ? await question.ask(chance) : null;
    try {
      if (result !== undefined) await session.ask("explore", { action, result });
    } finally {
      if (chance.position && session.cover?.position === chance.position) session.setCover(null);
    }
  }

  /** @param {{key?: string, action?: any}} input */
  async function take({ key, action }) {
    const frame = session.now?.frame;
    if (!frame || key === undefined) return play(action);
    if (frame.actions?.includes(key)) return play(key);
    if (!session.editor && frame.actions?.some((each) => typeof each !== "string")) {
      toast("Keys do not steer here. Play the best move, or choose one under Move.");
    }
    const steered = session.editor?.steer?.({ ...frame, view: session.view ?? frame.view }, key);
    if (steered?.action) return play(steered.action);
    session.view = steered?.view ?? session.view;
    session.redraw();
  }

  session.onInput = (input) => {
    // A second click was meant for the same position, where a second key is meant for the next one.
    const isTooSoon = session.waiting > 0 && !input.key;
    if (input.down !== false && !isTooSoon) session.inTurn(() => take(input));
  };

  session.watch(({ room, frame }) => {
    const now = JSON.stringify([frame.line, frame.index, room.ai, session.inControl]);
    if (now === place) return;
    place = now;
    question.withdraw();
    session.view = null;
    session.redraw();
  });
  mountMoveList(session);
}

/**
 * Every legal move by name, for one that no key or tap makes.
 * @param {AnalysisSession} session
 */
function mountMoveList(session) {
  if (session.module.targets) return;
  const list = h("select", { id: "move-list" });
  byId("choices").append(h("div", { class: "picker-row" }, h("label", { for: list.id }, "Move"), list));
  /** @type {any[] | undefined} */
  let listed;
  /** @type {unknown} */
  let position;

  list.onchange = () => {
    const action = listed?.[list.selectedIndex - 1];
    list.selectedIndex = 0;
    session.input("act", { action });
  };
  session.watch(({ room, frame }) => {
    list.disabled = Boolean(room.controllers[frame.mover] || frame.outcome);
    if (list.disabled || frame.position === position) return;
    [listed, position] = [frame.actions, frame.position];
    const names = listed?.map((action) => session.module.nameAction(action, position)) ?? [];
    fill(
      list,
      ["Play any move…", ...names].map((name) => h("option", {}, name)),
    );
  });
}
