// The rule and the keys: at a glance beside the board, and in full in a dialog.

/** @import { Session } from "./session.js" */
import { boundControls, keyFace, onRebind } from "../../input/bindings.js";
import { byId, fill, h } from "../../ui/dom.js";
import { handlingEditor, keyEditor } from "./key-settings.js";
import { SHORTCUTS } from "./input.js";

const ARROWS = ["↑", "←", "↓", "→"];

/** @param {Session} session */
export function mountHelp(session) {
  const { game, module } = session;
  const showLegend = () => fill(byId("legend"), legendOf(session));
  byId("rule").textContent = module.rule;
  onRebind(game.name, showLegend);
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
