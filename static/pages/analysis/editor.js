// Sets up a position on the game's own board. The game's `editor.js` says what a tap or a key does.

/** @import { Point } from "../../types.js" */
/** @import { CellPicker } from "./cell-picker.js" */
/** @import { Reading } from "./links.js" */
/** @import { AnalysisSession } from "./session.js" */
/** @import { Draft } from "./types.js" */
import { request, withQuery } from "../../net/http.js";
import { byId, fill, setText } from "../../ui/dom.js";
import { createForm } from "../../ui/form.js";
import { messageOf } from "../../ui/toast.js";
import { openSheet } from "../play/sheet.js";
import { showChips } from "./chips.js";
import { analyse, read } from "./links.js";

const CHECK_DELAY_MS = 350;

/**
 * @param {AnalysisSession} session
 * @param {CellPicker} picker
 * @returns {(position: any, note?: string) => void} Opens the editor on a position.
 */
export function mountEditor(session, picker) {
  const open = byId("open-editor", HTMLButtonElement);
  open.hidden = !session.editor;
  if (!session.editor) return () => {};
  const { editor } = session;
  const note = byId("editor-note");
  const form = createForm(editor.form?.fields ?? [], {}, () =>
    change({ position: editor.form?.write(draft.position, form.values()) }),
  );
  fill(byId("editor-fields"), form.element);

  /** @type {Draft} */
  let draft;
  /** @type {Draft | null} As it was when the stroke under way began. */
  let beforeStroke = null;
  /** @type {{text: string, before: Draft} | null} The start of a key's id, such as "25" of 256. */
  let typed = null;
  /** @type {Reading} What the server made of the draft. It is empty until it has answered. */
  let reading = {};
  let guide = "";
  let checkTimer = 0;

  /**
   * @param {any} position
   * @param {string} [doubt]
   */
  function begin(position, doubt) {
    byId("withdraw").click();
    if (session.now?.room.ai) session.send("switch", { on: false });
    guide = doubt ?? editor.guide;
    const cursor = editor.cells(position)[0];
    setOpen(true);
    change({ position, cursor, tool: editor.tools?.(position)[0].id ?? "" });
  }

  /** @param {boolean} isOpen */
  function setOpen(isOpen) {
    byId("editor").hidden = !isOpen;
    byId("play").toggleAttribute("data-editing", isOpen);
    openSheet(false);
    clearTimeout(checkTimer);
    draft = { ...draft, position: null };
    if (isOpen) return;
    picker.show(null);
    session.setCover(null);
  }

  /** @param {Partial<Draft>} changes */
  function change(changes) {
    const earlier = draft.position;
    draft = { ...draft, ...changes };
    typed = null;
    if (draft.position !== earlier) {
      reading = {};
      clearTimeout(checkTimer);
      checkTimer = setTimeout(check, CHECK_DELAY_MS);
    }
    show();
  }

  async function check() {
    const { position } = draft;
    const found = await read(session, JSON.stringify(position)).catch((error) => ({ error: error.message }));
    if (draft.position !== position) return null;
    reading = found;
    show();
    return reading.position;
  }

  function show() {
    const { position, tool, cursor } = draft;
    session.setCover({ position, isLegal: Boolean(reading.position) && !reading.outcome });
    const ending = reading.outcome && "The game is over in this position.";
    setText(
      note,
      reading.error
        ? messageOf(reading.error.replace(/^position\.(\w+): should/, "the $1 should"))
        : ending || guide,
    );
    note.classList.toggle("error", Boolean(reading.error));
    showChips(byId("editor-tools"), editor.tools?.(position) ?? [], (id) => change({ tool: id }), tool);
    showChips(byId("editor-pad"), editor.pad ?? [], (id) => change(editor.press?.(draft, id) ?? {}));
    form.set(editor.form?.read(position) ?? {});
    /** @type {[Point, "cursor" | "fault"][]} */
    const marks = reading.cell ? [[reading.cell, "fault"]] : [];
    if (editor.showsCursor) marks.push([cursor, "cursor"]);
    const onCursor = (/** @type {Point} */ cell) => change({ cursor: cell });
    picker.show({ cells: editor.cells(position), cursor, marks, onCursor, onStroke, onKey });
  }

  /** @type {(path: Point[], isFinished: boolean) => void} */
  function onStroke(path, isFinished) {
    const before = beforeStroke ?? draft;
    beforeStroke = isFinished ? null : before;
    change(
      path.length > 0 ? { ...before, cursor: path[path.length - 1], ...editor.stroke(before, path) } : before,
    );
  }

  /**
   * Typing "2" writes a 2 at once, and "56" after it makes that a 256. A space ends a number.
   * @param {string} key
   */
  function onKey(key) {
    const ids = editor.pad?.map(({ id }) => id.toUpperCase()) ?? [];
    const longer = typed && { ...typed, text: typed.text + key.toUpperCase() };
    const next = [longer, { text: key.toUpperCase(), before: draft }].find(
      (each) => each && ids.some((id) => id.startsWith(each.text)),
    );
    if (key === "Escape") setOpen(false);
    else if (key === "Enter" && editor.showsCursor) finish();
    else if (next && ids.includes(next.text)) {
      change({
        ...next.before,
        ...editor.press?.(next.before, editor.pad?.[ids.indexOf(next.text)].id ?? ""),
      });
    } else if (!next) {
      typed = null;
      return false;
    }
    typed = next ?? null;
    return true;
  }

  async function finish() {
    const position = await check();
    if (!position) return;
    await analyse(session, position).catch((error) => {
      reading = { error: error.message };
      show();
    });
  }

  open.onclick = () => byId("editor").hidden && begin(session.now?.frame.position);
  byId("editor-clear").onclick = () =>
    change({ position: editor.cleared(draft.position), cursor: editor.cells(draft.position)[0] });
  byId("editor-cancel").onclick = () => setOpen(false);
  byId("editor-done").onclick = finish;
  mountNewBoard(session, begin);
  session.watch(() => (open.disabled = false));
  return begin;
}

/**
 * Starts the draft again from the opening of any settings, such as another maze or a larger board.
 * @param {AnalysisSession} session
 * @param {(position: any) => void} begin
 */
function mountNewBoard({ game }, begin) {
  const [dialog, fault] = [byId("new-board", HTMLDialogElement), byId("new-board-error")];
  const settings = createForm(game.settings, game.page_settings);
  fill(byId("new-board-fields"), settings.element);

  byId("editor-new").onclick = () => dialog.showModal();
  byId("new-board-form").onsubmit = async (event) => {
    event.preventDefault();
    const address = withQuery(`/app/games/${game.name}/preview`, settings.values());
    const { position, error } = await request(address, new Blob()).catch((failure) => ({ error: failure }));
    setText(fault, error ? messageOf(error) : "");
    if (error) return;
    dialog.close();
    begin(position);
  };
}
