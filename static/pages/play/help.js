// The rule and the keys: at a glance beside the board, and in full, and changeable, in a dialog.

/** @import { Control, Preference } from "../../types.js" */
/** @import { Field } from "../../shell/protocol.js" */
/** @import { Session } from "./session.js" */
import { button, byId, fill, h } from "../../shell/dom.js";
import { createForm } from "../../shell/form.js";
import { boundControls, keyFace } from "../../shell/keys.js";
import { onPreference, preference, remember } from "../../shell/preferences.js";
import { SHORTCUTS } from "./input.js";

const ARROWS = ["↑", "←", "↓", "→"];
const UNBINDABLE = /^(Tab|Control|Alt|Meta|$)/;

/** @param {Session} session */
export function mountHelp(session) {
  const { game, module } = session;
  const showLegend = () => fill(byId("legend"), legendOf(session));
  byId("rule").textContent = module.rule;
  onPreference((name) => name === `keys.${game.name}` && showLegend());
  showLegend();

  byId("open-help").onclick = () => {
    const shortcuts = SHORTCUTS.map(({ key, label }) => legendItem([key], label));
    fill(
      byId("help-body"),
      h("p", {}, module.rule),
      module.controls.length > 0 ? keyEditor(session) : h("ul", { class: "key-list" }, cellKeys()),
      module.preferences && handlingEditor(game.name, module.preferences),
      h("h3", { class: "caption" }, "Shortcuts"),
      h("ul", { class: "key-list" }, shortcuts),
      h(
        "div",
        { class: "help-links" },
        [...document.querySelectorAll(".intro-links a")].map((link) => link.cloneNode(true)),
      ),
    );
    byId("help", HTMLDialogElement).showModal();
  };
}

/**
 * @param {string[]} faces
 * @param {string} label
 */
function legendItem(faces, label) {
  const keys = faces.map((face) => h("kbd", {}, face));
  return h("li", {}, h("span", { class: "keys" }, keys), label);
}

function cellKeys() {
  return [legendItem(ARROWS, "Choose a cell"), legendItem(["Enter"], "Play it, or click")];
}

/** @param {Session} session */
function legendOf({ game, module }) {
  const controls = boundControls(game.name, module.controls);
  const firstFaces = controls.map(({ codes }) => keyFace(codes[0] ?? "–"));
  const shortcuts = SHORTCUTS.filter(({ common }) => common).map(({ key, label }) =>
    legendItem([key], label),
  );
  if (controls.length === 0) return [...cellKeys(), ...shortcuts];
  if (controls.every(({ thumb }) => thumb === "pad")) return [legendItem(firstFaces, "Move"), ...shortcuts];
  return [...controls.map(({ label }, index) => legendItem([firstFaces[index]], label)), ...shortcuts];
}

/** @param {Session} session */
function keyEditor({ game, module }) {
  const name = `keys.${game.name}`;
  const table = h("div", { class: "key-editor" });
  const rows = module.controls.map((control, index) => {
    const faces = h("span", { class: "keys" });
    const change = h("button", {
      type: "button",
      class: "button quiet",
      "aria-label": `Change the key for ${control.label}`,
    });
    change.onclick = () => {
      change.textContent = "Press a key";
      change.onkeydown = (event) => {
        if (UNBINDABLE.test(event.code)) return;
        event.preventDefault();
        if (event.code !== "Escape")
          remember(name, rebind(boundControls(game.name, module.controls), index, event.code));
        show();
      };
    };
    change.onblur = show;
    table.append(h("span", {}, control.label), faces, change);
    return { faces, change };
  });

  function show() {
    for (const [index, { codes }] of boundControls(game.name, module.controls).entries()) {
      const { faces, change } = rows[index];
      fill(
        faces,
        codes.length > 0 ? codes.map((code) => h("kbd", {}, keyFace(code))) : h("small", {}, "no key"),
      );
      change.textContent = "Change";
      change.onkeydown = null;
    }
  }

  function reset() {
    remember(name, {});
    show();
  }

  show();
  const head = h(
    "div",
    { class: "side-head" },
    h("h3", { class: "caption" }, "Keys"),
    button("Reset the keys", reset, "quiet"),
  );
  return h("div", {}, head, table);
}

/**
 * Gives one control this key alone, and takes the key from any other.
 * @param {Control[]} controls
 * @param {number} changed
 * @param {string} code
 */
function rebind(controls, changed, code) {
  return Object.fromEntries(
    controls.map(({ key, codes }, index) => [
      key,
      index === changed ? [code] : codes.filter((each) => each !== code),
    ]),
  );
}

/**
 * @param {string} game
 * @param {Preference[]} preferences
 */
function handlingEditor(game, preferences) {
  const name = `handling.${game}`;
  /** @type {Field[]} */
  const fields = preferences.map((each) => ({
    ...each,
    type: "int",
    label: each.label,
    help: `${each.low} to ${each.high} ${each.unit}`,
  }));
  const form = createForm(fields, preference(name, {}), () => remember(name, form.values()));
  return [h("h3", { class: "caption" }, "Handling"), form.element];
}
