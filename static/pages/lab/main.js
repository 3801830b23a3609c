// The lab page.

/** @import { Card, LabFrame, Learner } from "./types.js" */
import { connect } from "../../net/connection.js";
import { byId, fill, h, setText } from "../../ui/dom.js";
import { formatCompact, formatNumber, labelOf } from "../../ui/format.js";
import { fetchGames, request, withQuery } from "../../net/http.js";
import { toastError } from "../../ui/toast.js";
import { createCurves } from "./curves.js";
import { createLearnerBoard } from "./learner-board.js";
import { createSetup } from "./setup.js";

/** Each notch of the pace is this much quicker than the last, and the top one is flat out. */
const PACE_RATIO = 10 ** 0.25;
const STATUS_TEXTS = {
  idle: "Choose a learner and press Train.",
  warming: "Warming up. The first run on this machine compiles its trainer.",
  training: "Training. The curve's horizontal axis is logarithmic.",
  paused: "Paused. What it has learnt plays on.",
  finished: "This run has had all its time. You can still save it.",
  stopped: "Stopped.",
};

const [games, { learners }] = await Promise.all([fetchGames(), request("/app/learners")]);
const slider = byId("pace", HTMLInputElement);
const trainButton = byId("train", HTMLButtonElement);
const pauseButton = byId("pause", HTMLButtonElement);
const curves = createCurves();
const setup = createSetup(learners, games, () => isLive() || showLearner(setup.learner()));

/** @type {{id: string, card: Card, board: ReturnType<typeof createLearnerBoard>} | null} */
let run = null;
/** @type {Learner} */
let learner = setup.learner();
/** @type {keyof typeof STATUS_TEXTS} */
let status = "idle";

const connection = connect({ namespace: "/lab" }, { frame: showFrame }, (link) => {
  trainButton.disabled = link.state !== "open";
  if (link.state === "open") showStatus("idle");
  else showStatus("idle", link.state === "refused" ? link.message : "Reconnecting…");
});

function isLive() {
  return status !== "idle" && status !== "stopped";
}

/** @param {Learner} paced */
function paceOf({ slowest_pace }) {
  return slider.value === slider.max ? null : slowest_pace * PACE_RATIO ** slider.valueAsNumber;
}

function showPace() {
  const pace = paceOf(learner);
  slider.ariaValueText = pace ? `${formatCompact(pace)} ${learner.step_unit} a second` : "Flat out";
  setText(byId("pace-text"), slider.ariaValueText);
}

/**
 * @param {Learner} shown
 * @param {{id: string, label: string}} [underWay]
 */
function showLearner(shown, underWay) {
  learner = shown;
  curves.open(shown, underWay);
  setText(byId("score-unit"), labelOf(`mean ${shown.score_unit}`));
  setText(byId("step-unit"), labelOf(shown.step_unit));
  setText(byId("score"), "–");
  setText(byId("steps"), "0");
  showPace();
}

/**
 * @param {Card} card
 * @param {number | null} pace
 */
function openRun(card, pace) {
  const id = JSON.stringify(card);
  if (run?.id === id) return;
  const trained = setup.learnerOf(card);
  if (!run) setup.adopt(card);
  slider.value = pace ? `${Math.log(pace / trained.slowest_pace) / Math.log(PACE_RATIO)}` : slider.max;
  run?.board.destroy();
  run = { id, card, board: createLearnerBoard(card.game) };
  fill(byId("saved"));
  showLearner(trained, { id, label: setup.describe(card) });
}

/** @param {LabFrame} frame */
function showFrame(frame) {
  if (frame.card) openRun(frame.card, frame.pace);
  if (frame.curve) {
    curves.show(frame.curve);
    const latest = frame.curve.at(-1);
    if (latest) setText(byId("score"), formatNumber(latest[1]));
  }
  run?.board.show(frame);
  setText(byId("steps"), frame.steps.toLocaleString("en"));
  if (frame.status !== status) showStatus(frame.status, frame.error);
}

/**
 * @param {keyof typeof STATUS_TEXTS} shown
 * @param {string | null} [trouble]
 */
function showStatus(shown, trouble) {
  status = shown;
  setText(byId("status"), trouble ?? STATUS_TEXTS[shown]);
  byId("status").classList.toggle("danger", Boolean(trouble));
  setText(trainButton, isLive() ? "Train a new one" : "Train");
  setText(pauseButton, shown === "paused" ? "Resume" : "Pause");
  pauseButton.disabled = shown !== "training" && shown !== "paused";
  byId("stop", HTMLButtonElement).disabled = !isLive();
  byId("save-button", HTMLButtonElement).disabled = !isLive() || shown === "warming";
  curves.store();
}

/**
 * @param {string} name
 * @param {Card} card
 */
async function save(name, { game, settings }) {
  const { spec } = await connection.ask("save", { name });
  const raced = games.find((each) => each.name === game)?.race;
  fill(
    byId("saved"),
    `Saved “${name.trim()}”. `,
    h("a", { href: withQuery(`/play/${game}`, { ...settings, agent: spec, ai: 1 }) }, "Watch it play"),
    raced ? [", ", h("a", { href: withQuery(`/race/${game}`, { agent: spec }) }, "race it")] : null,
    " or enter it in the ",
    h("a", { href: "/arena" }, "arena"),
    ".",
  );
}

byId("setup").onsubmit = (event) => {
  event.preventDefault();
  connection.ask("train", { ...setup.wanted(), pace: paceOf(setup.learner()) }).catch(toastError);
};
byId("save").onsubmit = (event) => {
  event.preventDefault();
  if (run) save(byId("name", HTMLInputElement).value, run.card).catch(toastError);
};
slider.oninput = () => {
  showPace();
  if (isLive()) connection.send("pace", { pace: paceOf(learner) });
};
pauseButton.onclick = () => connection.send("pause", { on: status !== "paused" });
byId("stop").onclick = () => connection.send("stop");
showLearner(learner);
