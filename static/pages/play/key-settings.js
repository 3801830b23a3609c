// The parts of the help that change a game's keys and its handling.

/** @import { Preference } from "../../types.js" */
/** @import { Field } from "../../net/protocol.js" */
/** @import { Session } from "./session.js" */
import { boundControls, handlingOf, keyFace, rebind, resetKeys, setHandling } from "../../input/bindings.js";
import { button, fill, h } from "../../ui/dom.js";
import { createForm } from "../../ui/form.js";

const UNBINDABLE = /^(Tab|Control|Alt|Meta|$)/;

/** @param {Session} session */
export function keyEditor({ game, module }) {
  const table = h("div", { class: "key-editor" });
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
        if (event.code !== "Escape") rebind(game.name, module.controls, control.key, event.code);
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
 * @param {string} game
 * @param {Preference[]} preferences
 */
export function handlingEditor(game, preferences) {
  /** @type {Field[]} */
  const fields = preferences.map((each) => ({
    ...each,
    type: "int",
    help: `${each.low} to ${each.high} ${each.unit}`,
  }));
  const form = createForm(fields, handlingOf(game), () => setHandling(game, form.values()));
  return [h("h3", { class: "caption" }, "Handling"), form.element];
}
