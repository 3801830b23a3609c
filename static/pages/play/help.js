// The rule and the keys: at a glance beside the board, and in full in a dialog.

/** @import { Session } from "./session.js" */
import { boundControls, onRebind } from "../../input/bindings.js";
import { isGamepadCode } from "../../input/gamepad.js";
import { keyFace, onLayout } from "../../input/layout.js";
import { byId, fill, h } from "../../ui/dom.js";
import { handlingEditor, keyEditor } from "./key-settings.js";
import { freeShortcuts, SHORTCUTS } from "./shortcuts.js";

const ARROWS = ["↑", "←", "↓", "→"];

/** @param {Session} session */
export function mountHelp(session) {
  const { game, module } = session;
  const shortcutList = h("ul", { class: "key-list" });

  function showKeys() {
    const free = freeShortcuts(session);
    fill(byId("legend"), legendOf(session));
    fill(
      shortcutList,
      free.map(({ key, label }) => legendItem([key], label)),
    );
    for (const shortcut of SHORTCUTS) {
      const control = byId(shortcut.control);
      const titled = /** @type {HTMLElement} */ (control.closest("[title]") ?? control);
      const title = titled.title.replace(/ \(.\)$/, "") || shortcut.label;
      titled.title = free.includes(shortcut) ? `${title} (${shortcut.key})` : title;
    }
  }

  byId("rule").textContent = module.rule;
  onRebind(game.name, showKeys);
  onLayout(showKeys);
  showKeys();

  byId("open-help").onclick = () => {
    fill(
      byId("help-body"),
      h("p", {}, module.rule),
      h(
        "div",
        { class: "help-links" },
        [...document.querySelectorAll(".intro-links > *")].map((link) => link.cloneNode(true)),
      ),
      module.controls.length > 0 ? keyEditor(session) : h("ul", { class: "key-list" }, cellKeys()),
      module.preferences && handlingEditor(game.name, module.preferences),
      h("h3", { class: "caption" }, "Shortcuts"),
      shortcutList,
      h("h3", { class: "caption" }, "Gamepad"),
      h("ul", { class: "key-list" }, gamepadLegend(session)),
    );
    byId("help", HTMLDialogElement).showModal();
  };
}

/**
 * @param {string[]} faces
 * @param {string} label
 * @param {string} [control] The id of the control that the key clicks.
 */
function legendItem(faces, label, control) {
  const keys = faces.map((face) => h("kbd", {}, face));
  return h("li", { "data-control": control }, h("span", { class: "keys" }, keys), label);
}

/** @param {Session} session */
function gamepadLegend({ module }) {
  const own = module.controls.flatMap(({ codes, label }) => {
    const names = codes.filter(isGamepadCode).map((code) => code.replace("Gamepad", ""));
    return names.length > 0 ? [legendItem(names, label)] : [];
  });
  return [
    legendItem(["✚"], "As the arrow keys"),
    ...(module.targets ? [legendItem(["A"], "Play the cell")] : own),
    legendItem(["Select"], "AI on or off"),
    legendItem(["Start"], "Pause, or play again"),
    legendItem(["Y"], "Hint"),
  ];
}

function cellKeys() {
  return [legendItem(ARROWS, "Choose a cell"), legendItem(["Enter"], "Play it, or click")];
}

/** @param {Session} session */
function legendOf(session) {
  const { game, module } = session;
  const controls = boundControls(game.name, module.controls).filter(({ advanced }) => !advanced);
  const firstFaces = controls.map(({ codes }) => keyFace(codes[0] ?? "–"));
  const shortcuts = freeShortcuts(session)
    .filter(({ common }) => common)
    .map(({ key, label, control }) => legendItem([key], label, control));
  if (controls.length === 0) return [...cellKeys(), ...shortcuts];
  if (controls.every(({ thumb }) => thumb === "pad")) return [legendItem(firstFaces, "Move"), ...shortcuts];
  return [...controls.map(({ label }, index) => legendItem([firstFaces[index]], label)), ...shortcuts];
}
