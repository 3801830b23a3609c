// The race page.

/** @import { Colour } from "../../ui/chart.js" */
/** @import { Card, LaneState, RaceFrame } from "./types.js" */
import { handlingOf } from "../../input/bindings.js";
import { connect, FULL } from "../../net/connection.js";
import { Predictor } from "../../net/predictor.js";
import { byId, fill, setIcon, setText } from "../../ui/dom.js";
import { counted, formatNumber } from "../../ui/format.js";
import { fetchGame, pauseWhileFull, waitingMessage } from "../../net/http.js";
import { isForGame, listenForKeys } from "../../input/keys.js";
import { loadModule } from "../../board/load.js";
import { playSound } from "../../board/sound.js";
import { showBesideField } from "../../ui/refusal.js";
import { messageOf, toast, toastError } from "../../ui/toast.js";
import { createThumbs, listenForSwipes } from "../../input/touch.js";
import { arrangeLanes, createLane } from "./lane.js";
import { createLineup, MAX_LANES } from "./lineup.js";
import { laneNames, PERSON } from "./names.js";
import { createStandings } from "./standings.js";

/** @type {Colour[]} */
const AGENT_COLOURS = ["ai", "good", "pink", "violet"];
const TOO_MANY = `A race has at most ${MAX_LANES} lanes.`;
const STATUS_TEXTS = {
  warming: "The agents are getting ready…",
  ready: "Press a key, or swipe, to start.",
  paused: "Paused.",
};

const name = `${byId("race").dataset.game}`;
const [game, module] = await Promise.all([fetchGame(name), loadModule(name)]);
const holder = byId("lanes");
const pauseButton = byId("pause", HTMLButtonElement);
const finishButton = byId("finish", HTMLButtonElement);
const speed = byId("speed", HTMLSelectElement);
const lineup = createLineup(byId("lineup"), game, new URLSearchParams(location.search), start, () =>
  toast(TOO_MANY, "danger"),
);

/** Races won by each lane, for each line-up. @type {Record<string, number[]>} */
const tallies = {};
/** @type {ReturnType<typeof openRace> | null} */
let race = null;
let status = "";
let pausedByHiding = false;
let attempts = 0;

const connection = connect({ namespace: "/race" }, { frame: showFrame, agents: refreshAgents }, (link) => {
  predictor.reset();
  if (link.state === "open") start();
  else say(link.state === "refused" ? link.message : "Reconnecting. The race will start again.", true);
});

const predictor = new Predictor(module.prediction, connection.send, (scene) => {
  for (const sound of race?.lanes[race.person].showScene(scene) ?? []) playSound(module.sounds[sound]);
  if (race && status === "running") sayRacing(race.card);
});

/**
 * Sends a command that the person's own lane must have reached first.
 * @param {string} event
 * @param {object} [message]
 */
function command(event, message) {
  connection.send(event, message, predictor.interrupt());
}

function sendSpeed() {
  connection.send("speed", { speed: Number(speed.value) });
}

function refreshAgents() {
  fetchGame(name).then(({ agents }) => lineup.setAgents(agents), toastError);
}

async function start() {
  const [wanted, query] = [lineup.read(), lineup.query()];
  const refusal = byId("refusal");
  const attempt = ++attempts;
  sendSpeed();
  try {
    if (wanted.lanes.length > MAX_LANES)
      throw new Error(`${TOO_MANY} This line-up has ${wanted.lanes.length}`);
    await connection.ask("start", { ...wanted, handling: handlingOf(name) });
    history.replaceState(null, "", `?${query}`);
    refusal.hidden = true;
  } catch (error) {
    if (error instanceof Error && error.cause === FULL) {
      setText(refusal, waitingMessage(error.message));
      refusal.hidden = false;
      await pauseWhileFull();
      if (attempt === attempts) void start();
      return;
    }
    const cause = messageOf(error).replace(/\.?$/, ".");
    setText(
      refusal,
      `No new race has started. ${cause}${race ? " The race on show is the earlier one." : ""}`,
    );
    refusal.hidden = false;
    if (!showBesideField(error)) refusal.scrollIntoView({ block: "nearest" });
    if (!race) say("Change the line-up to start.");
  }
}

/** @param {Card} card */
function openRace(card) {
  const colours = [...AGENT_COLOURS];
  const entrants = laneNames(card.lanes).map((name, lane) => {
    const person = card.lanes[lane] === PERSON;
    return { name, person, colour: /** @type {Colour} */ (person ? "person" : colours.shift()) };
  });
  const lanes = entrants.map((entrant) => createLane(module, entrant));
  const person = card.lanes.indexOf(PERSON);
  fill(holder, ...lanes.map(({ element }) => element));
  byId("thumbs").hidden = person < 0;
  if (person >= 0 && module.swipes) listenForSwipes(lanes[person].box, sendKey, game.realtime);
  const wins = (tallies[card.lanes.join(" ")] ??= card.lanes.map(() => 0));
  /** @type {LaneState[]} */
  const states = [];
  return { card, lanes, person, states, standings: createStandings(entrants, wins) };
}

/** @param {RaceFrame & Record<`lane${number}`, LaneState | undefined>} frame */
function showFrame(frame) {
  // The card comes again after frames were skipped.
  const opening = frame.card !== undefined && frame.card.id !== race?.card.id;
  if (opening && frame.card) {
    for (const part of race ? [...race.lanes, race.standings] : []) part.destroy();
    predictor.reset();
    race = openRace(frame.card);
  }
  if (!race) return;
  const { card, lanes, states, standings, person } = race;
  for (const [index, lane] of lanes.entries()) {
    const state = frame[`lane${index}`];
    if (!state) continue;
    states[index] = state;
    lane.showStanding(state);
    if (index !== person) lane.showScene(state);
  }
  if (person >= 0) {
    const own = Object.assign(states[person], { input: frame.input });
    const takesKeys = frame.status === "running" || frame.status === "ready";
    predictor.receive(own, takesKeys ? (card.budget ?? Infinity) - own.used : 0);
  }
  const faults = [...new Set(states.map(({ fault }) => fault))].filter(Boolean).join(" ");
  setText(byId("faults"), faults);
  byId("faults").hidden = !faults;
  if (opening) arrange();

  const changed = opening || frame.status !== status;
  if (changed) showStatus(frame, race);
  standings.show(frame.moves, states, frame.places, changed || status === "over");
  byId("progress", HTMLProgressElement).value = card.budget ? frame.moves / card.budget : 0;
  setText(
    byId("moves"),
    card.budget
      ? `${formatNumber(frame.moves)} of ${counted(card.budget, "move")}`
      : counted(frame.moves, "move"),
  );
}

/**
 * @param {RaceFrame} frame
 * @param {NonNullable<typeof race>} race
 */
function showStatus(frame, { card, states, standings }) {
  status = byId("race").dataset.status = frame.status;
  if (frame.status === "over") say(standings.finish(states, frame.places));
  else if (frame.status === "running") sayRacing(card);
  else say(STATUS_TEXTS[frame.status]);
  finishButton.disabled = pauseButton.disabled = status === "over" || status === "warming";
  pauseButton.ariaLabel = status === "paused" ? "Resume" : "Pause";
  setIcon(pauseButton, status === "paused" ? "play" : "pause");
}

/** @param {Card} card */
function sayRacing({ seed }) {
  const countdown = predictor.frame?.status === "countdown" && predictor.frame.countdown;
  if (predictor.isPoor) say("The connection is poor. Your lane waits for it.", true);
  else say(countdown ? `Your lane goes on in ${countdown}.` : `Racing on seed ${seed}. Best runs count.`);
}

/**
 * @param {string} text
 * @param {boolean} [trouble]
 */
function say(text, trouble = false) {
  setText(byId("status"), text);
  byId("status").classList.toggle("danger", trouble);
}

function arrange() {
  if (race) arrangeLanes(holder, race.lanes.length, race.lanes[0].aspect());
}

/**
 * @param {string} key
 * @param {boolean} down
 * @param {number} [timeStamp]
 */
function sendKey(key, down, timeStamp) {
  if (race && race.person >= 0) predictor.input("key", { key, down }, timeStamp);
}

listenForKeys(name, module, sendKey);
const thumbs = createThumbs(module.controls, sendKey);
fill(byId("thumbs"), thumbs.left, thumbs.right);
new ResizeObserver(arrange).observe(holder);

pauseButton.onclick = () => command("pause", { on: status !== "paused" });
finishButton.onclick = () => command("finish");
byId("rematch").onclick = start;
speed.onchange = sendSpeed;
addEventListener("keydown", (event) => {
  // By its letter, or by its place on a keyboard that has no Latin letters.
  const isP = /^[ -~]$/.test(event.key) ? event.key.toLowerCase() === "p" : event.code === "KeyP";
  if (isP && !event.repeat && isForGame(event)) pauseButton.click();
});
document.addEventListener("visibilitychange", () => {
  if (document.hidden) pausedByHiding = status !== "paused";
  if (pausedByHiding) command("pause", { on: document.hidden });
});
