// The lab page.

/** @import { Card, Kept, LabFrame, Learner } from "./types.js" */
import { connect } from "../../net/connection.js";
import { byId, fill, h, setText } from "../../ui/dom.js";
import { counted, formatCompact, formatNumber, labelOf } from "../../ui/format.js";
import { fetchGames, request } from "../../net/http.js";
import { toastError } from "../../ui/toast.js";
import { createCurves } from "./curves.js";
import { createLearnerBoard } from "./learner-board.js";
import { createRunLists } from "./runs.js";
import { announceSaved, listSaved } from "./saved.js";
import { createSetup } from "./setup.js";

/** Each notch of the pace is this much quicker than the last, and the top one is flat out. */
const PACE_RATIO = 10 ** 0.25;
const STATUS_TEXTS = {
  idle: "Choose a learner and press Train.",
  waiting: "The lab is busy. This run starts by itself when its turn comes",
  warming: "Warming up. The first run on this machine compiles its trainer.",
  training: "Training. The curve's horizontal axis is logarithmic.",
  paused: "Paused. What it has learnt plays on.",
  finished: "This run has had its time, and is kept. You can save it, or continue it.",
  stopped: "Stopped, and kept. You can save it, or continue it.",
};

const [games, { learners }] = await Promise.all([fetchGames(), request("/app/learners")]);
const slider = byId("pace", HTMLInputElement);
const trainButton = byId("train", HTMLButtonElement);
const pauseButton = byId("pause", HTMLButtonElement);
const stopButton = byId("stop", HTMLButtonElement);
const curves = createCurves();
const setup = createSetup(learners, games, () => run || showLearner(setup.learner()));
const runLists = createRunLists(setup, {
  onCompare: (lines) => curves.compare(learner, lines),
  onOpen: (id) => connection.ask("open", { run: id }).catch(toastError),
  onChange: refreshKept,
});

/** @type {{id: string, board: ReturnType<typeof createLearnerBoard>} | null} */
let run = null;
/** @type {Learner} */
let learner = setup.learner();
/** @type {LabFrame["status"]} */
let status = "idle";
/** @type {Kept} */
let kept = { host: false, runs: [], others: [], saved: [] };
let storedSteps = 0;
let refreshes = 0;

const connection = connect({ namespace: "/lab" }, { frame: showFrame, agents: refreshKept }, (link) => {
  trainButton.disabled = link.state !== "open";
  const trouble = link.state === "refused" ? link.message : "Reconnecting…";
  showStatus({ status: "idle", error: link.state === "open" ? null : trouble });
  if (link.state === "open") refreshKept();
});

function isLive() {
  return ["waiting", "warming", "training", "paused"].includes(status);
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

function refreshKept() {
  const number = ++refreshes;
  request("/app/lab").then((fresh) => {
    if (number !== refreshes) return;
    kept = fresh;
    runLists.show(kept, learner, run?.id);
    listSaved(kept.saved, setup.nameOf, refreshKept);
  }, toastError);
}

/** @param {Learner} shown */
function showLearner(shown) {
  learner = shown;
  curves.show([]);
  runLists.show(kept, shown, run?.id);
  setText(byId("score-unit"), labelOf(`mean ${shown.score_unit}`));
  setText(byId("step-unit"), labelOf(shown.step_unit));
  setText(byId("score"), "–");
  setText(byId("steps"), "0");
  showPace();
}

/**
 * @param {Card} card
 * @param {LabFrame} frame
 */
function openRun(card, { status, pace }) {
  const trained = setup.learnerOf(card);
  if (!run || status === "stopped") setup.adopt(card);
  if (status !== "stopped")
    slider.value = pace ? `${Math.log(pace / trained.slowest_pace) / Math.log(PACE_RATIO)}` : slider.max;
  closeRun();
  run = { id: card.id, board: createLearnerBoard(card.game) };
  showLearner(trained);
  refreshKept();
}

function closeRun() {
  run?.board.destroy();
  run = null;
  for (const id of ["saved", "thinking", "learner-score"]) fill(byId(id));
  fill(byId("board"), h("p", { class: "empty" }, "It plays here while it learns."));
}

/** @param {LabFrame} frame */
function showFrame(frame) {
  if (frame.status === "idle") {
    closeRun();
    showLearner(setup.learner());
  } else if (frame.card && frame.card.id !== run?.id) openRun(frame.card, frame);
  if (frame.curve) {
    curves.show(frame.curve);
    const latest = frame.curve.at(-1);
    if (latest) setText(byId("score"), formatNumber(latest[1]));
  }
  run?.board.show(frame);
  setText(byId("steps"), (frame.steps ?? 0).toLocaleString("en"));
  // A run is listed from its first checkpoint on.
  if (frame.status === "idle" || (frame.stored_steps && !storedSteps)) refreshKept();
  storedSteps = frame.stored_steps ?? 0;
  showStatus(frame);
}

/** @param {LabFrame} frame */
function showStatus({ status: shown, error, steps, ahead }) {
  status = shown;
  let text = STATUS_TEXTS[shown];
  if (shown === "waiting") text += ahead ? `, after ${counted(ahead, "other")}.` : ", which is next.";
  if (shown === "stopped" && !steps) text = "Stopped before it had learnt anything.";
  setText(byId("status"), error ?? text);
  byId("status").classList.toggle("danger", Boolean(error));
  setText(trainButton, shown === "idle" ? "Train" : "Train a new one");
  setText(pauseButton, shown === "paused" ? "Resume" : "Pause");
  pauseButton.disabled = shown !== "training" && shown !== "paused";
  setText(stopButton, isLive() || shown === "idle" ? "Stop" : "Continue");
  stopButton.disabled = shown === "idle";
  byId("save-button", HTMLButtonElement).disabled = !steps;
}

byId("setup").onsubmit = (event) => {
  event.preventDefault();
  connection.ask("train", { ...setup.wanted(), pace: paceOf(setup.learner()) }).catch(toastError);
};
byId("save").onsubmit = (event) => {
  event.preventDefault();
  connection.ask("save", { name: byId("name", HTMLInputElement).value }).then(announceSaved, toastError);
};
slider.oninput = () => {
  showPace();
  if (isLive()) connection.send("pace", { pace: paceOf(learner) });
};
pauseButton.onclick = () => connection.send("pause", { on: status !== "paused" });
stopButton.onclick = () =>
  (isLive() ? connection.ask("stop") : connection.ask("continue", { pace: paceOf(learner) })).catch(
    toastError,
  );
showLearner(learner);
