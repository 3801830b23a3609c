// Takes a position that is pasted or dropped anywhere on the page, typed in the dialog, or chosen as a file.

/** @import { AnalysisSession } from "./session.js" */
import { byId, setText } from "../../ui/dom.js";
import { messageOf } from "../../ui/toast.js";
import { analyse, read } from "./links.js";

/**
 * @param {AnalysisSession} session
 * @param {(position: any, note: string) => void} edit Opens the editor.
 */
export function mountPaste(session, edit) {
  const { editor } = session;
  const [dialog, field] = [byId("paste", HTMLDialogElement), byId("paste-text", HTMLTextAreaElement)];
  const [fault, file] = [byId("paste-error"), byId("paste-file", HTMLInputElement)];
  setText(byId("paste-forms"), editor ? `Paste JSON, or ${editor.forms}.` : "Paste a position as JSON.");
  field.placeholder = editor?.example ?? "";

  /** @param {string | File} given */
  async function take(given) {
    setText(fault, "");
    try {
      const { position, doubt, error } = await read(session, given);
      if (error) throw new Error(error);
      if (doubt && editor) edit(position, doubt);
      else await analyse(session, position);
      dialog.close();
    } catch (error) {
      // The text stays at hand to be mended. A file is named instead, since it may not be text.
      if (typeof given === "string") field.value = given;
      setText(fault, (typeof given === "string" ? "" : `“${given.name}”: `) + messageOf(error));
      if (!dialog.open) dialog.showModal();
    }
  }

  byId("open-paste").onclick = () => dialog.showModal();
  byId("paste-form").onsubmit = (event) => {
    event.preventDefault();
    take(field.value);
  };
  file.onchange = async () => {
    if (file.files?.[0]) await take(file.files[0]);
    file.value = ""; // Choosing the same file again, once mended, must count as a change.
  };
  addEventListener("paste", ({ target, clipboardData }) => {
    const isInField =
      target instanceof Element && target.closest("dialog, input[type=number], input[type=text]");
    const given = clipboardData?.getData("text") || clipboardData?.files[0];
    if (given && !isInField) take(given);
  });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files[0]) return;
    event.preventDefault();
    take(event.dataTransfer.files[0]);
  });
}
