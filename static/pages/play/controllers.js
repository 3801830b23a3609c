// Who plays: the switch, the agent and the opponent, their speed, and the hint.

/** @import { Session } from "./session.js" */
import { byId, setIcon, setText } from "../../ui/dom.js";
import { fetchGame, withQuery } from "../../net/http.js";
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
  const choices = byId("choices", HTMLFieldSetElement);
  session.watch(() => (choices.disabled = !session.inControl));
}

/** @param {Session} session */
export function mountHint(session) {
  const hint = byId("hint", HTMLButtonElement);
  /** @type {HTMLElement | undefined} */
  let progress;

  hint.onclick = async () => {
    const index = session.now?.frame.index;
    const accepted = await session.ask("hint").then(() => true, toastError);
    setTimeout(() => {
      const { room, frame, thought } = session.now ?? {};
      const pending = accepted && frame?.index === index && !thought?.hint && !room?.notice;
      if (pending) progress = toast("Your hint is on its way.");
    }, SLOW_HINT_MS);
  };
  session.watch((now) => {
    if (now.thought?.hint) progress?.remove();
    hint.disabled = !session.inControl || now.frame.outcome !== null || (now.room.ai && !isOurMove(now));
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
    await session.ask("switch", { on }).catch(toastError);
    pending -= 1;
    if (pending === 0) show(session.now?.room.ai ?? false);
  };
  session.watch(({ room, frame }) => {
    control.disabled = !session.inControl;
    // With two at one screen it hands over the seat that is to move, so it says which that is.
    const seat = room.ai ? room.controllers.findIndex(Boolean) : frame.mover;
    setText(
      byId("switch-label"),
      room.seats.length > 1 ? `AI plays ${session.game.seats[seat]}` : "AI plays",
    );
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
  const isAnalysis = byId("play").dataset.mode === "analysis";
  const agent = createAgentPicker({ label: "Agent", agents, spec: agents[0].name, onChange: chooseAgent });
  const opponent =
    game.opponent && !isAnalysis
      ? createAgentPicker({
          label: "Opponent",
          agents,
          spec: game.opponent,
          people: game.simultaneous ? { friend: PEOPLE.friend } : PEOPLE,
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
    const keep = () => isAnalysis || rememberChoices(game, { agent: spec });
    session.ask("agent", { spec }).then(keep, takeBack);
  }

  /** @param {string} spec */
  function chooseOpponent(spec) {
    const keep = () => isPerson(spec) || rememberChoices(game, { opponent: spec });
    const { room, frame } = session.now ?? {};
    if (room?.opponent === "friend" && frame?.status !== "waiting") {
      // The friend keeps their seat and their game, to which Back returns.
      keep();
      showChoices();
      location.assign(withQuery(`/play/${game.name}`, { ...room.settings, opponent: spec }));
    } else {
      session.ask("opponent", { spec }).then(keep, takeBack);
    }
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
