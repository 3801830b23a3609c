// Chooses an agent, its parameters and its trained weights, and gives the SPEC.

/** @import { AgentInfo } from "../net/protocol.js" */
import { button, fill, h, iconButton, uniqueId } from "./dom.js";
import { createForm } from "./form.js";
import { parseSpec, writeSpec } from "../net/spec.js";

const WEIGHTS = "weights";

/**
 * @param {object} options
 * @param {string} options.label
 * @param {AgentInfo[]} options.agents
 * @param {string} options.spec
 * @param {(spec: string) => void} [options.onChange]
 * @param {Record<string, string>} [options.people] Choices that are not agents: their labels, by value.
 */
export function createAgentPicker({ label, agents, spec, onChange = () => {}, people = {} }) {
  const id = uniqueId();
  const select = h("select", { id, onchange: ({ target }) => choose(target.value) });
  const about = disclosure("help", `${label}: how it works`);
  const tuning = disclosure("sliders", `${label}: parameters`);
  const fault = h("p", { class: "error", role: "status" });
  const row = h(
    "div",
    { class: "picker-row" },
    h("label", { for: id }, label),
    select,
    tuning.toggle,
    about.toggle,
  );
  const element = h("div", { class: "picker" }, row, fault, about.panel, tuning.panel);
  let form = createForm([]);
  let current = spec;

  /** @param {string} chosen */
  function choose(chosen) {
    show(chosen);
    onChange(chosen);
  }

  function tune() {
    const { name, values } = parseSpec(select.value);
    current = writeSpec(name, { ...values, ...form.changed() });
    onChange(current);
  }

  function reset() {
    form.set({});
    tune();
  }

  /** @param {string} shown */
  function show(shown) {
    current = shown;
    const { name, values } = parseSpec(shown);
    const agent = agents.find((each) => each.name === name);
    const trained = values[WEIGHTS] && agent?.saved.includes(values[WEIGHTS]);
    select.value = trained ? writeSpec(name, { [WEIGHTS]: values[WEIGHTS] }) : name;
    const offered = agent || Object.hasOwn(people, name);
    fault.textContent = offered ? (agent?.error ?? "") : `There is no agent called ${name}.`;
    if (agent && !isOffered(agents, shown)) {
      select.value = "";
      fault.textContent = `The weights “${values[WEIGHTS]}” are no longer saved. Choose another agent.`;
    }

    const fields = agent?.parameters.filter((field) => agent.own || field.name !== WEIGHTS) ?? [];
    form = createForm(fields, values, tune);
    tuning.offer(fields.length > 0 ? [form.element, button("Back to the defaults", reset)] : []);
    const paragraphs = agent?.description ? agent.description.split(/\n\s*\n/) : [];
    about.offer(paragraphs.map((text) => h("p", {}, text)));
  }

  /** @param {AgentInfo[]} listed */
  function setAgents(listed) {
    agents = listed;
    fill(select, optionGroups(agents, people));
    show(current);
  }

  setAgents(agents);
  return {
    element,
    setAgents,
    spec: () => current,
    /** Shows a SPEC without calling `onChange`. @param {string} wanted */
    set(wanted) {
      if (wanted !== current) show(wanted);
    },
  };
}

/**
 * Whether the agent that a SPEC names is among these, and so are its saved weights if it names any.
 * @param {AgentInfo[]} agents
 * @param {string} spec
 */
export function isOffered(agents, spec) {
  const { name, values } = parseSpec(spec);
  const agent = agents.find((each) => each.name === name);
  return agent !== undefined && (!values[WEIGHTS] || agent.saved.includes(values[WEIGHTS]));
}

/**
 * A picker in a list of them, with the button that takes it out.
 * @param {{element: HTMLElement}} picker
 * @param {{label: string, allowed: boolean, onRemove: () => void}} removal
 */
export function removable({ element }, { label, allowed, onRemove }) {
  const remove = iconButton("close", label, onRemove);
  remove.disabled = !allowed;
  return h("div", { class: "removable" }, element, remove);
}

/**
 * @param {AgentInfo[]} agents
 * @param {Record<string, string>} people
 */
function optionGroups(agents, people) {
  const entry = (/** @type {AgentInfo} */ { name, error }) => [
    name,
    error ? `${name} (does not load)` : name,
  ];
  const groups = {
    "Built in": agents.filter(({ own }) => !own).map(entry),
    "Trained in the lab": agents.flatMap(({ name, saved }) =>
      saved.map((weights) => [writeSpec(name, { [WEIGHTS]: weights }), `${weights} (${name})`]),
    ),
    "Your agents": agents.filter(({ own }) => own).map(entry),
    People: Object.entries(people),
  };
  return Object.entries(groups)
    .filter(([, entries]) => entries.length > 0)
    .map(([label, entries]) => {
      const options = entries.map(([value, text]) => h("option", { value }, text));
      return h("optgroup", { label }, options);
    });
}

/**
 * A button that opens a panel. It stays open from one agent to the next.
 * @param {string} iconName
 * @param {string} label
 */
function disclosure(iconName, label) {
  const panel = h("div", { class: "picker-more", id: uniqueId(), hidden: true });
  const toggle = iconButton(iconName, label, () => {
    open = !open;
    show();
  });
  toggle.setAttribute("aria-controls", panel.id);
  let open = false;

  function show() {
    panel.hidden = !open || toggle.disabled;
    toggle.ariaExpanded = `${!panel.hidden}`;
  }

  return {
    toggle,
    panel,
    /** @param {HTMLElement[]} content */
    offer(content) {
      fill(panel, content);
      toggle.disabled = content.length === 0;
      show();
    },
  };
}
