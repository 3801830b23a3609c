import { byId, setText } from "./dom.js";

/**
 * Asks before something is deleted for good.
 * @param {string} question
 * @returns {Promise<boolean>}
 */
export async function confirmDeletion(question) {
  const dialog = byId("confirm", HTMLDialogElement);
  setText(byId("confirm-text"), question);
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resolve) => (dialog.onclose = resolve));
  return dialog.returnValue === "delete";
}
