// Who plays: the switch, the agent and the opponent, their speed, and the hint.

/** @import { RoomState, Session } from "./session.js" */
import { byId, setIcon, setText } from "../../ui/dom.js";
import { fetchGame } from "../../net/http.js";
import { createAgentPicker } from "../../ui/picker.js";
import { toast, toastError } from "../../ui/toast.js";
import { rememberChoices } from "./join.js";
import { isOurMove, isPerson, PEOPLE } from "./session.js";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16, "turbo"];
const SPEED_NAMES = ["¼×", "½×", "1×", "2×", "4×", "8×", "16×", "Turbo"];
const SLOW_HINT_MS = 700;

/** @param {Session} session */
export function mountControllers(session) {
  mountSwitch(session);
  mountSpeed(session);
  mountPickers(session);
  mountHint(session);
  const choices = byId("choices", HTMLFieldSetElement);
  session.watch(() => (choices.disabled = !session.inControl));
}

/** @param {Session} session */
function mountHint(session) {
  const hint = byId("hint", HTMLButtonElement);
  /** @type {RoomState | null} When the hint that is still to come was asked for. */
  let asked = null;
  /** @type {HTMLElement | undefined} */
  let apology;

  hint.onclick = () => {
    const { now } = session;
    if (!now || !isOurMove(now)) return;
    asked = now.thought?.index === now.frame.index ? null : now;
    session.send("hint");
    setTimeout(() => {
      if (asked === now) apology = toast("The champion is warming up. Your hint is on its way.");
    }, SLOW_HINT_MS);
  };
  session.watch(({ room, frame, thought }) => {
    hint.disabled = !session.inControl || room.ai || frame.outcome !== null;
    if (!hint.disabled && frame.index === asked?.frame.index && thought?.index !== frame.index) return;
    asked = null;
    apology?.remove();
  });
}

/** @param {Session} session */
function mountSwitch(session) {
  const control = byId("switch", HTMLButtonElement);
  /** Flips that the server has yet to answer. A quick second flip must undo the first, not repeat it. */
  let pending = 0;

  /** @param {boolean} on */
  function show(on) {
    if (control.ariaChecked !== `${on}`) control.ariaChecked = `${on}`;
    setIcon(control, on ? "chip" : "person");
  }

  control.onclick = async () => {
    const on = control.ariaChecked !== "true";
    show(on);
    pending += 1;
    const answer = session.ask("switch", { on }).catch(toastError);
    // Whoever hands over a paused game wants to see it played.
    if (on && session.now?.frame.status === "paused") session.send("pause", { on: false });
    await answer;
    pending -= 1;
    if (pending === 0) show(session.now?.room.ai ?? false);
  };
  session.watch(({ room }) => {
    control.disabled = !session.inControl;
    if (pending === 0) show(room.ai);
  });
}

/** @param {Session} session */
function mountSpeed(session) {
  const slider = byId("speed", HTMLInputElement);
  /** @type {number | string | undefined} */
  let told;

  function showName() {
    slider.ariaValueText = SPEED_NAMES[slider.valueAsNumber];
    setText(byId("speed-name"), slider.ariaValueText);
  }

  slider.oninput = () => {
    showName();
    session.send("speed", { speed: SPEEDS[slider.valueAsNumber] });
  };
  session.watch(({ room }) => {
    if (room.speed === told || slider.matches(":active")) return;
    told = room.speed;
    slider.valueAsNumber = SPEEDS.indexOf(told);
    showName();
  });
}

/** @param {Session} session */
function mountPickers(session) {
  const { game } = session;
  const { agents } = game;
  const agent = createAgentPicker({ label: "Agent", agents, spec: agents[0].name, onChange: chooseAgent });
  const opponent = game.opponent
    ? createAgentPicker({
        label: "Opponent",
        agents,
        spec: game.opponent,
        people: PEOPLE,
        onChange: chooseOpponent,
      })
    : null;
  byId("pickers").append(...(opponent ? [opponent.element] : []), agent.element);
  let told = "";

  function showChoices() {
    const room = session.now?.room;
    if (room) agent.set(room.agent);
    if (room?.opponent) opponent?.set(room.opponent);
  }

  /** @param {unknown} error */
  function takeBack(error) {
    toastError(error);
    showChoices();
  }

  /** @param {string} spec */
  function chooseAgent(spec) {
    session.ask("agent", { spec }).then(() => rememberChoices(game, { agent: spec }), takeBack);
  }

  /** @param {string} spec */
  function chooseOpponent(spec) {
    const keep = () => isPerson(spec) || rememberChoices(game, { opponent: spec });
    session.ask("opponent", { spec }).then(keep, takeBack);
  }

  session.watch(({ room }) => {
    const choices = JSON.stringify([room.agent, room.opponent]);
    if (choices !== told) showChoices();
    told = choices;
  });
  session.on("agents", async () => {
    const fresh = await fetchGame(game.name).catch(() => null);
    if (fresh) for (const picker of [agent, opponent]) picker?.setAgents(fresh.agents);
  });
}
