// Carries keys, swipes and thumb buttons to the game, and the page's own shortcuts to their controls.

/** @import { Board } from "../../board/board.js" */
/** @import { Session } from "./session.js" */
import { handlingOf, onHandling } from "../../input/bindings.js";
import { byId } from "../../ui/dom.js";
import { isForGame, listenForKeys } from "../../input/keys.js";
import { CELL_STEPS } from "../../input/targets.js";
import { toast } from "../../ui/toast.js";
import { createThumbs, listenForSwipes } from "../../input/touch.js";

/** Each shortcut clicks a control, so it can do nothing that the control cannot. */
export const SHORTCUTS = [
  { key: "M", label: "AI on or off", control: "switch", common: true },
  { key: "P", label: "Pause", control: "pause", common: true },
  { key: "I", label: "Hint", control: "hint" },
  { key: "R", label: "Restart", control: "restart" },
  { key: "O", label: "Overlay", control: "overlay" },
  { key: ",", label: "One move back", control: "step-back", repeats: true },
  { key: ".", label: "One move forward", control: "step-forward", repeats: true },
  { key: "?", label: "Help", control: "open-help", common: true },
];

/**
 * @param {Session} session
 * @param {Board} board
 * @returns {(early: KeyboardEvent[]) => void} Starts taking keys, with those pressed while the page loaded.
 */
export function mountInput(session, board) {
  const { game, module } = session;

  /**
   * @param {string} key
   * @param {boolean} down
   */
  function onKey(key, down) {
    if (!session.now?.room.ai) {
      if (!session.now?.frame.outcome) session.input("key", { key, down });
    } else if (down && session.inControl) {
      toast("The AI is playing. Turn the switch off to take over.");
    }
  }

  const { left, right } = createThumbs(module.controls, onKey);
  byId("timeline").after(left, right);
  if (module.swipes) listenForSwipes(byId("stage"), onKey, game.realtime);
  sendHandling(session);
  guardAbsence(session);

  return (early) => {
    // Keys pressed blind must not set a paused game moving.
    const waiting = !session.now?.room.ai && session.now?.frame.status !== "paused";
    listenForKeys(game.name, module, onKey, waiting ? early : []);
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

/** @param {KeyboardEvent} event */
function takeShortcut(event) {
  // By its letter, or by its place on a keyboard that has no Latin letters.
  const typed = /^[ -~]$/.test(event.key) ? event.key.toUpperCase() : event.code.replace("Key", "");
  // A question mark needs no Shift, which a game may be using.
  const shortcut = SHORTCUTS.find(({ key }) => key === typed.replace("/", "?"));
  if (!shortcut || (event.repeat && !shortcut.repeats)) return;
  event.preventDefault();
  byId(shortcut.control).click();
}

/** @param {Session} session */
function sendHandling(session) {
  const { name } = session.game;
  if (!session.module.preferences) return;
  const send = () => session.send("configure", { preferences: handlingOf(name) });
  session.on("join", send);
  onHandling(name, send);
}

/**
 * A real-time game does not run on while its person looks elsewhere.
 * @param {Session} session
 */
function guardAbsence(session) {
  function pause() {
    const { room, frame } = session.now ?? {};
    const moving = frame?.status === "running" || frame?.status === "countdown";
    if (room?.realtime && !room.ai && moving) session.send("pause", { on: true });
  }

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
