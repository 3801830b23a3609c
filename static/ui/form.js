// A form generated from a list of settings or parameters.

/** @import { Field, Value, Values } from "../net/protocol.js" */
import { h, uniqueId } from "./dom.js";
import { labelOf } from "./format.js";

/**
 * @typedef {object} Editor
 * @property {HTMLElement} element
 * @property {HTMLInputElement | HTMLSelectElement} input
 * @property {() => Value} get
 * @property {(value: Value) => void} set
 */

const SLIDER_STEPS = 200;
/** A range that spans this many times its lowest value gets a logarithmic slider. */
const WIDE_RANGE = 2000;

/**
 * @param {Field[]} fields
 * @param {Values} [initial] Text is read as its field's type. A field left out shows its default.
 * @param {() => void} [onChange] Called when an edit is finished and every field is valid.
 */
export function createForm(fields, initial = {}, onChange = () => {}) {
  const editors = fields.map(createEditor);
  const valid = () => editors.every(({ input }) => input.reportValidity());
  const rows = fields.map((field, index) => createRow(field, editors[index]));
  const element = h("div", { class: "form", onchange: () => valid() && onChange() }, rows);

  /** @param {Values} values */
  function set(values) {
    for (const [index, field] of fields.entries()) editors[index].set(values[field.name] ?? field.default);
  }

  /**
   * @param {(value: Value, field: Field) => boolean} wanted
   * @returns {Values}
   */
  function read(wanted) {
    const filled = fields.map((field, index) => ({ field, value: editors[index].get() }));
    const kept = filled.filter(({ field, value }) => value !== null && wanted(value, field));
    return Object.fromEntries(kept.map(({ field, value }) => [field.name, value]));
  }

  set(initial);
  return {
    element,
    set,
    /** Every field that is not blank. */
    values: () => read(() => true),
    /** Those that differ from their defaults. */
    changed: () => read((value, field) => value !== field.default),
  };
}

/**
 * @param {Field} field
 * @param {Editor} editor
 */
function createRow(field, { element, input }) {
  const id = uniqueId();
  input.id = id;
  input.name = field.name;
  if (field.help) input.setAttribute("aria-describedby", `${id}-help`);
  return h(
    "div",
    { class: "form-row" },
    h("label", { for: id }, field.label ?? labelOf(field.name)),
    element,
    field.help ? h("small", { id: `${id}-help` }, field.help) : null,
  );
}

/**
 * @param {Field} field
 * @returns {Editor}
 */
function createEditor(field) {
  if (field.choices) return choiceEditor(field.default === null ? [null, ...field.choices] : field.choices);
  if (field.type === "int" || field.type === "float") return numberEditor(field);
  if (field.type === "bool") {
    const input = h("input", { type: "checkbox" });
    const set = (/** @type {Value} */ value) => (input.checked = /^(true|t|1|yes|y|on)$/i.test(`${value}`));
    return { element: input, input, get: () => input.checked, set };
  }
  // A comma would end the value in a SPEC.
  const input = h("input", { type: "text", pattern: "[^,]*", title: "Text without commas" });
  return { element: input, input, get: () => input.value, set: (value) => (input.value = `${value ?? ""}`) };
}

/**
 * @param {Value[]} choices
 * @returns {Editor}
 */
function choiceEditor(choices) {
  const options = choices.map((choice) => h("option", { value: `${choice}` }, `${choice ?? "automatic"}`));
  const input = h("select", {}, options);
  return {
    element: input,
    input,
    get: () => choices[input.selectedIndex],
    set(value) {
      input.value = `${value}`;
      if (input.selectedIndex < 0) input.selectedIndex = 0;
    },
  };
}

/**
 * @param {Field} field
 * @returns {Editor}
 */
function numberEditor(field) {
  const { low, high } = field;
  const whole = field.type === "int";
  const optional = field.default === null;
  const input = h("input", {
    type: "number",
    min: low,
    max: high,
    step: whole ? 1 : "any",
    required: !optional,
    placeholder: optional && "auto",
  });
  // Enter ends the typing, so that keys reach the game again.
  input.addEventListener("keydown", ({ key }) => key === "Enter" && !input.form && input.blur());
  const slider = low != null && high != null && low < high ? createSlider(input, low, high, whole) : null;
  return {
    element: h("div", { class: "form-number" }, slider?.element, input),
    input,
    get: () => (input.value === "" ? null : input.valueAsNumber),
    set(value) {
      input.value = `${value ?? ""}`;
      slider?.follow();
    },
  };
}

/**
 * A pointer's shortcut to a number field. Keyboards and screen readers use the field itself.
 * @param {HTMLInputElement} input
 * @param {number} low
 * @param {number} high
 * @param {boolean} whole
 */
function createSlider(input, low, high, whole) {
  const wide = low >= 0 && high / (low || 1) >= WIDE_RANGE;
  const [toScale, fromScale] = wide ? [Math.log1p, Math.expm1] : [Number, Number];
  const [start, span] = [toScale(low), toScale(high) - toScale(low)];
  const steps = whole && !wide ? high - low : SLIDER_STEPS;
  const element = h("input", { type: "range", min: 0, max: steps, tabindex: -1, "aria-hidden": "true" });

  function follow() {
    element.valueAsNumber =
      ((toScale(input.value === "" ? low : input.valueAsNumber) - start) / span) * steps || 0;
  }

  element.oninput = () => {
    const exact = fromScale(start + (span * element.valueAsNumber) / steps);
    const tidy = whole && !wide ? exact : Number(exact.toPrecision(wide ? 2 : 3));
    input.value = `${Math.min(high, Math.max(low, whole ? Math.round(tidy) : tidy))}`;
  };
  input.oninput = follow;
  return { element, follow };
}
