import { byId, h } from "./dom.js";
import { messageOf, showBesideField } from "./refusal.js";

export { messageOf };

const BASE_MS = 2500;
const MS_PER_LETTER = 55;
const MAX_SHOWN = 3;

/**
 * Shows a message for as long as it takes to read.
 * @param {string} message
 * @param {"info" | "danger"} [tone]
 * @returns {HTMLElement} Remove it to end the message early.
 */
export function toast(message, tone = "info") {
  const holder = byId("toasts");
  for (const [index, older] of [...holder.children].reverse().entries()) {
    if (older.textContent === message || index >= MAX_SHOWN - 1) older.remove();
  }
  const note = h("p", { class: `notice ${tone}` }, message);
  holder.append(note);
  // Showing it anew lifts it above any dialog.
  holder.togglePopover(false);
  holder.togglePopover(true);
  setTimeout(() => note.remove(), BASE_MS + MS_PER_LETTER * message.length);
  return note;
}

/**
 * Shows an error beside the field that it names, or else as a toast.
 * @param {unknown} error
 */
export function toastError(error) {
  if (!showBesideField(error)) toast(messageOf(error), "danger");
}
