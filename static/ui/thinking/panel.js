// Lists an agent's reasoning: what it weighed, why it chose as it did, and the work that it took.

/** @import { GameModule, Insight } from "../../types.js" */
/** @import { Thought } from "../../net/protocol.js" */
import { fill, h, setText } from "../dom.js";
import { counted, formatNumber, labelOf } from "../format.js";
import { candidateRows, featureRows } from "./bars.js";
import { drawNetwork } from "./network.js";
import { createTree } from "./tree.js";

/** Nobody reads faster than this, and the page is spared a layout on every move. */
const REFRESH_MS = 160;
const PLAN_STEPS = 8;
const ROW_EMS = 1.45;
const ROW_GAP_PIXELS = 4;

/**
 * @param {GameModule["nameAction"]} nameAction
 * @param {string} [idleText] Shown while there is no thought.
 */
export function createThinking(nameAction, idleText = "") {
  const idle = h("p", { class: "muted" }, idleText);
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

  /** @type {{thought: Thought | null, studying: boolean}} */
  let wanted = { thought: null, studying: false };
  let shown = wanted;
  let resting = false;
  let mostRows = 0;

  function render() {
    const { thought, studying } = (shown = wanted);
    const insight = thought?.insight ?? {};
    const name = (/** @type {any} */ action) => nameAction(action, thought?.position);
    const { rows, gaps } = candidateRows(
      insight.candidates ?? [],
      thought?.action ?? insight.plan?.[0],
      name,
    );
    // The list keeps its tallest height, so that the sentence under it holds still.
    mostRows = thought ? Math.max(mostRows, rows.length) : 0;
    candidates.style.minHeight = `calc(${mostRows * ROW_EMS}em + ${(mostRows - 1) * ROW_GAP_PIXELS}px)`;
    fill(candidates, rows);

    idle.hidden = thought !== null;
    setText(unit, describeWeighing(insight, rows.length, gaps));
    setText(why, insight.why ?? "");
    setText(plan, describePlan(insight.plan ?? [], name));
    setText(work, describeWork(insight.work ?? {}));
    fill(features, featureRows(insight.features ?? {}));
    fill(brain, insight.network && network);
    if (insight.network) drawNetwork(network, insight.network);
    const searched = studying && insight.tree && createTree(insight.tree, name);
    fill(tree, searched && [h("p", { class: "caption" }, "Search tree"), searched]);
  }

  function refresh() {
    resting = wanted.thought !== shown.thought || wanted.studying !== shown.studying;
    if (!resting) return;
    setTimeout(refresh, REFRESH_MS);
    render();
  }

  return {
    element,
    /**
     * @param {Thought | null} thought
     * @param {boolean} [studying] Whether the game stands still, so that there is time to open the tree.
     */
    show(thought, studying = false) {
      wanted = { thought, studying };
      if (!resting) refresh();
    },
  };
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
