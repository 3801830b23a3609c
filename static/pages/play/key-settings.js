// The parts of the help that change a game's keys and its handling.

/** @import { Control, Preference } from "../../types.js" */
/** @import { Field } from "../../net/protocol.js" */
/** @import { Session } from "./session.js" */
import { boundControls, handlingOf, rebind, resetKeys, setHandling } from "../../input/bindings.js";
import { keyFace } from "../../input/layout.js";
import { button, fill, h, setText } from "../../ui/dom.js";
import { createForm } from "../../ui/form.js";
import { SHORTCUTS } from "./shortcuts.js";

const UNBINDABLE = /^(Tab|Control|Alt|Meta|$)/;

/** @param {Session} session */
export function keyEditor({ game, module }) {
  const table = h("div", { class: "key-editor" });
  const warning = h("p", { class: "notice key-warning", role: "status" });
  const rows = module.controls.map((control) => {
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
        if (event.code !== "Escape") {
          setText(warning, describeClash(boundControls(game.name, module.controls), control, event.code));
          rebind(game.name, module.controls, control.key, event.code);
          warning.scrollIntoView({ block: "nearest" });
        }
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
    resetKeys(game.name);
    setText(warning, "");
    show();
  }

  show();
  const head = h(
    "div",
    { class: "side-head" },
    h("h3", { class: "caption" }, "Keys"),
    button("Reset the keys", reset, "quiet"),
  );
  return h("div", {}, head, table, warning);
}

/**
 * Returns what else changes when a control takes a key, or "" if nothing does.
 * @param {Control[]} controls As they are bound now.
 * @param {Control} taker
 * @param {string} code
 */
function describeClash(controls, taker, code) {
  const face = keyFace(code);
  const loser = controls.find(({ key, codes }) => key !== taker.key && codes.includes(code));
  const shortcut = SHORTCUTS.find(({ key }) => key === face);
  const typing = code.startsWith("Shift") ? " Typing “?” presses it too." : "";
  if (!loser && !shortcut) return typing && `${face} is now ${taker.label}.${typing}`;
  const keyless = loser && loser.codes.length > 1 ? "" : ", which has no key left";
  return `${face} is now ${taker.label}, and no longer ${(loser ?? shortcut)?.label}${keyless}.${typing}`;
}

/**
 * @param {string} game
 * @param {Preference[]} preferences
 */
export function handlingEditor(game, preferences) {
  /** @type {Field[]} */
  const fields = preferences.map((each) =>
    typeof each.default === "boolean"
      ? { ...each, type: "bool", help: "" }
      : { ...each, type: "int", help: `${each.low} to ${each.high} ${each.unit}` },
  );
  const form = createForm(fields, handlingOf(game), () => setHandling(game, form.values()));
  return [h("h3", { class: "caption" }, "Handling"), form.element];
}
