// The champion's view under the board and in the panel, with any other agent's beside it.

/** @import { Thought } from "../../net/protocol.js" */
/** @import { Advice, Finding } from "./adviser.js" */
/** @import { AnalysisSession } from "./session.js" */
import { byId, setText } from "../../ui/dom.js";
import { counted } from "../../ui/format.js";
import { agentName } from "../../ui/players.js";
import { createThinking } from "../../ui/thinking/panel.js";
import { createAdviser } from "./adviser.js";

const CHAMPION = "champion";
const [MOVES_COMPARED, MIN_SPREAD] = [5, 0.005];

/** @param {AnalysisSession} session */
export function mountAdvice(session) {
  const { game, module } = session;
  const panel = createThinking(module.nameAction);
  const besidePanel = createThinking(module.nameAction);
  const [best, besideNote] = [byId("play-best", HTMLButtonElement), byId("beside-note")];
  byId("thinking").append(panel.element);
  byId("beside").append(besidePanel.element);
  /** @type {any} The position that is being analysed. */
  let position = null;
  /** @type {Record<"champion" | "beside", Finding>} */
  const findings = { champion: {}, beside: {} };
  /** @type {Thought | null} */
  let besideThought = null;

  const askChampion = createAdviser(game.name, (finding) => {
    findings.champion = finding;
    session.advice = thoughtOf(CHAMPION, finding.advice, position);
    show();
    session.redraw();
  });
  const askBeside = createAdviser(game.name, (finding) => {
    findings.beside = finding;
    besideThought = thoughtOf(session.now?.room.agent ?? "", finding.advice, position);
    show();
  });

  function look() {
    if (!session.now) return;
    const { room, frame } = session.now;
    const isMoving =
      frame.status === "playback" || (room.controllers[frame.mover] && frame.status !== "paused");
    const isOpen = session.link.state === "open" && (session.cover?.isLegal ?? !(isMoving || frame.outcome));
    position = isOpen ? (session.cover ?? frame).position : null;
    askChampion(CHAMPION, position);
    askBeside(room.agent, room.agent === CHAMPION ? null : position);
    show();
  }

  function show() {
    if (!session.now) return;
    const { room, frame, thought } = session.now;
    const { advice, error } = findings.champion;
    const name = (/** @type {Advice} */ { action }) => module.nameAction(action, position);
    const shown = position ? session.advice : thought;
    panel.show(shown);
    setText(byId("thinking-title"), `${agentName(shown?.agent ?? CHAMPION)}’s view`);
    setText(byId("sheet-peek"), shown?.insight.why ?? "");

    best.disabled = !advice || session.cover !== null || !session.inControl;
    setText(byId("best-move"), advice ? name(advice) : "");
    const ending =
      frame.outcome && !session.cover && (frame.winner ? `${frame.winner} has won` : "The game is over");
    best.hidden = Boolean(ending);
    const side = game.seats.length > 1 && !session.cover ? `${game.seats[frame.mover]} · ` : "";
    setText(byId("standing"), advice ? side + describeStanding(advice) : ending || "");
    const other = findings.beside.advice && `${agentName(room.agent)}: ${name(findings.beside.advice)}`;
    const progress = error ?? (advice ? describeDepth(advice) : position && "The champion is looking");
    setText(byId("depth"), [other, progress].filter(Boolean).join(" · "));
    byId("advice").ariaBusy = `${Boolean(position) && !error && !(advice && isDeepest(advice))}`;

    const isAlone = room.agent === CHAMPION;
    besidePanel.show(besideThought);
    setText(byId("beside-title"), isAlone ? "Another view" : `${agentName(room.agent)}’s view`);
    const choice = findings.beside.advice && `It plays ${name(findings.beside.advice)}.`;
    const invitation = "Choose another agent above, and its view shows here.";
    setText(besideNote, isAlone ? invitation : (findings.beside.error ?? choice ?? ""));
  }

  best.onclick = () => session.advice && session.input("act", { action: session.advice.action });
  session.watch(look);
  session.onCover(look);
}

/**
 * The panel weighs the moves on the game's readable scale, if it has one that tells them apart.
 * @param {string} agent
 * @param {Advice | undefined} advice
 * @param {any} position
 * @returns {Thought | null}
 */
function thoughtOf(agent, advice, position) {
  if (!advice) return null;
  const { action, insight, tree, scale } = advice;
  const chances = scale?.chances.slice(0, MOVES_COMPARED).map(([, chance]) => chance) ?? [];
  const differs = Math.max(...chances) - Math.min(...chances) >= MIN_SPREAD;
  const scaled = scale &&
    differs && {
      unit: `${scale.caption}, in %`,
      candidates: scale.chances.map(([move, chance]) => ({ action: move, value: percent(chance) })),
    };
  return {
    index: 0,
    seat: 0,
    hint: false,
    agent,
    action,
    insight: { ...insight, ...scaled },
    tree,
    position,
  };
}

/** @param {number} chance */
const percent = (chance) => Math.round(1000 * chance) / 10;

/** @param {Advice} advice */
const isDeepest = ({ level, levels }) => level + 1 === levels;

/** @param {Advice} advice */
function describeStanding({ scale, insight }) {
  return scale ? `${scale.caption}: ${Math.round(percent(scale.chances[0][1]))}%` : (insight.why ?? "");
}

/** @param {Advice} advice */
function describeDepth(advice) {
  const { depth, nodes } = advice.insight.work ?? {};
  const work = [depth != null && `depth ${depth}`, nodes != null && counted(nodes, "node")];
  return [...work, !isDeepest(advice) && "going deeper"].filter(Boolean).join(" · ");
}
