// Carries keys, gamepads, swipes and thumb buttons to the game.

/** @import { Board } from "../../board/board.js" */
/** @import { Session } from "./session.js" */
import { handlingOf, onHandling } from "../../input/bindings.js";
import { byId } from "../../ui/dom.js";
import { onGamepad } from "../../input/gamepad.js";
import { isForGame, listenForKeys } from "../../input/keys.js";
import { CELL_STEPS } from "../../input/targets.js";
import { toast } from "../../ui/toast.js";
import { createThumbs, listenForSwipes } from "../../input/touch.js";
import { pauseSteering } from "./sheet.js";
import { takeShortcut } from "./shortcuts.js";

/**
 * @param {Session} session
 * @param {Board} board
 * @returns {(early: KeyboardEvent[]) => void} Starts taking keys, with those pressed while the page loaded.
 */
export function mountInput(session, board) {
  const { game, module } = session;
  /** @type {Set<string>} */
  const held = new Set();
  let isCountingDown = false;

  /**
   * @param {string} key
   * @param {boolean} down
   * @param {number} timeStamp
   */
  function onKey(key, down, timeStamp) {
    if (!down) held.delete(key);
    else if (module.prediction?.clock?.holdable.includes(key)) held.add(key);
    if (!session.now?.room.ai) {
      if (!session.now?.frame.outcome) session.input("key", { key, down }, timeStamp);
    } else if (down && session.inControl) {
      toast("The AI is playing. Turn the switch off to take over.");
    }
  }

  // A battle's countdown drops every key, so one that is still held is pressed again when it ends.
  session.watch(({ room, frame }) => {
    const hasBegun = isCountingDown && frame.status === "running" && !room.ai;
    isCountingDown = game.simultaneous && frame.status === "countdown";
    if (hasBegun) for (const key of held) session.input("key", { key, down: true });
  });

  const { left, right } = createThumbs(module.controls, onKey);
  byId("timeline").after(left, right);
  if (module.swipes) listenForSwipes(byId("stage"), onKey, game.realtime);
  sendHandling(session);
  guardAbsence(session);

  return (early) => {
    // Keys pressed blind must not set a paused game moving.
    const waiting = !session.now?.room.ai && session.now?.frame.status !== "paused";
    listenForKeys(game.name, module, onKey, waiting ? early : []);
    if (module.targets) onGamepad((code, down) => down && chooseCell(board, code));
    addEventListener("keydown", (event) => {
      if (!isForGame(event)) return;
      if (module.targets && event.code in CELL_STEPS) {
        event.preventDefault();
        board.focusCell();
      } else {
        takeShortcut(event);
      }
    });
  };
}

/**
 * A pad's cross moves between cells as the arrow keys do, and A plays one.
 * @param {Board} board
 * @param {string} code
 */
function chooseCell(board, code) {
  const cell = document.activeElement;
  if (!(cell instanceof HTMLElement && cell.matches(".target"))) board.focusCell();
  else if (code === "GamepadA") cell.click();
  else cell.dispatchEvent(new KeyboardEvent("keydown", { code, bubbles: true }));
}

/** @param {Session} session */
function sendHandling(session) {
  const { name } = session.game;
  if (!session.module.preferences) return;
  const send = () => session.send("configure", { preferences: handlingOf(name) });
  /** @type {string | undefined} */
  let record;
  session.on("join", send);
  // Friends swap seats for a rematch, and each takes their own handling along.
  session.watch(({ room }) => {
    const isNew = record !== undefined && record !== room.record;
    record = room.record;
    if (isNew && session.game.simultaneous) send();
  });
  onHandling(name, send);
}

/**
 * A real-time game does not run on while its person looks elsewhere.
 * @param {Session} session
 */
function guardAbsence(session) {
  const pause = () => pauseSteering(session);
  addEventListener("blur", () => session.send("release"));
  addEventListener(
    "focusin",
    ({ target }) => target instanceof Element && target.closest("dialog") && pause(),
  );
  session.on("join", () => document.hidden && session.explain(false));
  document.addEventListener("visibilitychange", () => {
    session.explain(!document.hidden);
    if (document.hidden) pause();
  });
}
