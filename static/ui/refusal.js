// Puts the server's refusals in a page's words, and beside the field that they are about.
// The server spells a setting as programs do: "settings.start_length: should be a valid integer".

import { h, setText, uniqueId } from "./dom.js";
import { labelOf } from "./format.js";

const ABOUT_A_FIELD = [
  /^(?:settings|request|start|restart|train|save)(?:\.\w+)*\.(\w+): (.*)/,
  /^[\w-]+\.(\w+): (should .*)/, // An agent's parameter.
  /^settings: ([a-z]+_\w+) (.*)/,
];
/** @type {[RegExp, string][]} */
const PLAINER = [
  [/^String should/, "should"],
  [/greater than or equal to/, "at least"],
  [/less than or equal to/, "at most"],
  [/a valid integer.*/, "a whole number"],
  [/a valid number.*/, "a number"],
];

/**
 * Returns an error's message, as a page shows it.
 * @param {unknown} error
 */
export function messageOf(error) {
  const problems = problemsIn(error).map(({ field, reason }) => sentence(field && labelOf(field), reason));
  // The server's messages start in lower case, to follow "Error:" on a command line.
  return problems.join("; ").replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
}

/**
 * Shows the error under the field that it names, until that field's form is next edited.
 * @param {unknown} error
 * @param {ParentNode} [holder] Where to look for the field.
 * @returns {boolean} False if it names no field that is on show.
 */
export function showBesideField(error, holder = document) {
  const [{ field, reason }] = problemsIn(error);
  const named = field ? [...holder.querySelectorAll(`.form-row [name="${field}"]`)] : [];
  const input = /** @type {HTMLInputElement | undefined} */ (named.find((each) => each.checkVisibility()));
  const row = input?.closest(".form-row");
  if (!input || !row) return false;

  row.querySelector(".error")?.remove();
  const note = h("small", { class: "error", role: "alert", id: uniqueId() });
  input.ariaInvalid = "true";
  input.setAttribute("aria-errormessage", note.id);
  row.append(note);
  setText(note, sentence(input.labels?.[0].textContent, reason));
  input.focus({ preventScroll: true });
  row.scrollIntoView({ block: "center" });

  function clear() {
    note.remove();
    input?.removeAttribute("aria-invalid");
  }
  row.parentElement?.addEventListener("input", clear, { once: true });
  return true;
}

/**
 * @param {unknown} error
 * @returns {{field?: string, reason: string}[]}
 */
function problemsIn(error) {
  const text = error instanceof Error ? error.message : `${error}`;
  return text.split("; ").map((problem) => {
    const [, field, reason] = ABOUT_A_FIELD.map((pattern) => pattern.exec(problem)).find(Boolean) ?? [];
    if (field)
      return { field, reason: PLAINER.reduce((said, [old, plain]) => said.replace(old, plain), reason) };
    const plain = problem
      .replace(/^settings: /, "")
      .replace(/needs (\w+)=(\w+)/, (_, name, value) => `needs ${labelOf(name)} set to ${value}`);
    return { reason: plain };
  });
}

/**
 * @param {string | null | undefined} label
 * @param {string} reason
 */
function sentence(label, reason) {
  if (!label) return reason;
  return /^(should|may|must|\d)/.test(reason) ? `${label} ${reason}` : `${label}: ${reason}`;
}
