// Lists an agent's reasoning: what it weighed, why it chose as it did, and the work that it took.

/** @import { GameModule, Insight } from "../../types.js" */
/** @import { Thought } from "../../net/protocol.js" */
import { fill, h, setText } from "../dom.js";
import { counted, formatNumber, labelOf } from "../format.js";
import { candidateRows, featureRows } from "./bars.js";
import { drawNetwork } from "./network.js";
import { createTree } from "./tree.js";

const PLAN_STEPS = 8;
const ROW_EMS = 1.45;
const ROW_GAP_PIXELS = 4;

/**
 * @param {GameModule["nameAction"]} nameAction
 * @param {string} [idleText] Shown while there is no thought.
 */
export function createThinking(nameAction, idleText = "") {
  const idle = h("p", { class: "muted idle" }, idleText);
  const unit = h("p", { class: "work" });
  const candidates = h("ol", { class: "bars", "aria-label": "Moves weighed" });
  const why = h("p", { class: "why" });
  const plan = h("p", { class: "plan" });
  const work = h("p", { class: "work" });
  const features = h("ul", { class: "bars signed", "aria-label": "Features" });
  const network = h("canvas", { role: "img", class: "network", "aria-label": "The network's activations" });
  const brain = h("div");
  const tree = h("div", { class: "tree" });
  const element = h(
    "div",
    { class: "thinking" },
    idle,
    unit,
    candidates,
    why,
    brain,
    plan,
    work,
    tree,
    features,
  );

  /** @type {Thought | null} */
  let shown = null;
  let maxRows = 0;

  /**
   * Shows a thought at once, so that the panel and the board never name different moves.
   * @param {Thought | null} thought
   */
  function show(thought) {
    if (thought === shown) return;
    shown = thought;
    const insight = thought?.insight ?? {};
    const name = (/** @type {any} */ action) => nameAction(action, thought?.position);
    const { rows, gaps } = candidateRows(insight.candidates ?? [], thought?.action, name);
    // The list keeps its tallest height, so that the sentence under it holds still.
    maxRows = thought ? Math.max(maxRows, rows.length) : 0;
    candidates.style.minHeight = `calc(${maxRows * ROW_EMS}em + ${(maxRows - 1) * ROW_GAP_PIXELS}px)`;
    fill(candidates, rows);

    idle.hidden = thought !== null;
    setText(unit, describeWeighing(insight, rows.length, gaps));
    setText(why, insight.why ?? "");
    setText(plan, describePlan(insight.plan ?? [], name));
    setText(work, describeWork(insight.work ?? {}));
    fill(features, featureRows(insight.features ?? {}));
    fill(brain, insight.network && network);
    if (insight.network) drawNetwork(network, insight.network);
    const searched = thought?.tree && createTree(thought.tree, name);
    fill(tree, searched && [h("p", { class: "caption" }, "Search tree"), searched]);
  }

  return { element, show };
}

/**
 * @param {Insight} insight
 * @param {number} listed
 * @param {boolean} gaps
 */
function describeWeighing({ candidates = [], unit = "value" }, listed, gaps) {
  if (candidates.length === 0) return "";
  const values = labelOf(gaps ? `${unit}, then the gaps to it` : unit);
  return listed < candidates.length ? `${values} · ${listed} of ${candidates.length} moves` : values;
}

/**
 * @param {any[]} plan
 * @param {(action: any) => string} name
 */
function describePlan(plan, name) {
  if (plan.length < 2) return "";
  return `Plan: ${plan.slice(0, PLAN_STEPS).map(name).join(" › ")}${plan.length > PLAN_STEPS ? " …" : ""}`;
}

/** @param {NonNullable<Insight["work"]>} work */
function describeWork({ depth, nodes, ms }) {
  const parts = [
    depth != null && `depth ${formatNumber(depth)}`,
    nodes != null && counted(nodes, "node"),
    ms != null && `${formatNumber(Math.round(ms * 100) / 100)} ms`,
  ];
  return parts.filter(Boolean).join(" · ");
}
