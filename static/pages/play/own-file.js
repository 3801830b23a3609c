// The setting for which a player may bring a file, such as a maze: one choice, with a preview.

/** @import { GameModule } from "../../types.js" */
/** @import { Field, GameInfo, Values } from "../../net/protocol.js" */
import { Board } from "../../board/board.js";
import { request, withQuery } from "../../net/http.js";
import { button, h, setText } from "../../ui/dom.js";
import { preference, remember } from "../../ui/preferences.js";
import { messageOf } from "../../ui/refusal.js";

/**
 * The default export of `static/games/<game>/file.js`, which a game with a `file_setting` has.
 * @typedef {object} FileGuide
 * @property {string} noun
 * @property {[mark: string, meaning: string][]} legend
 * @property {string} example
 */

/** The choice that stands for the player's file. */
export const OWN = "your own";
const TYPING_PAUSE_MS = 400;

/**
 * Returns a game's settings, with the player's own file among the choices.
 * @param {GameInfo} game
 * @returns {Field[]}
 */
export function withOwnChoice({ settings, file_setting }) {
  return settings.map((field) =>
    field.name === file_setting ? { ...field, choices: [...(field.choices ?? []), OWN] } : field,
  );
}

/**
 * @param {GameInfo} game
 * @param {GameModule} module
 */
export async function createOwnFile(game, module) {
  /** @type {FileGuide} */
  const { noun, legend, example } = (await import(`../../games/${game.name}/file.js`)).default;
  const [setting, storedAs] = [`${game.file_setting}`, `file.${game.name}`];
  const text = h("textarea", {
    id: "own-text",
    class: "own-text",
    rows: 7,
    wrap: "off",
    spellcheck: "false",
  });
  const upload = h("input", { id: "own-upload", type: "file", hidden: true });
  const fault = h("p", { id: "own-error", class: "error", role: "alert" });
  const picture = h("div", { class: "own-preview" });
  const board = new Board(picture, module, { label: `Preview of the ${noun}` });
  const useExample = button("Start from an example", () => write(example));
  const marks = legend.map(([mark, meaning]) => h("li", {}, h("kbd", {}, mark), meaning));
  const editor = h(
    "div",
    { class: "field" },
    h("label", { for: text.id }, `Type or paste your ${noun}`),
    text,
    fault,
    h(
      "div",
      { class: "row" },
      button("Open a file", () => upload.click()),
      useExample,
      upload,
    ),
    h("ul", { class: "own-legend", "aria-label": "Marks" }, marks),
  );
  /** @type {Values} */
  let settings = {};
  let [latest, timer] = [0, 0];
  /** @type {Promise<unknown>} A file that the server is still turning into text. */
  let opening = Promise.resolve();

  const isOwn = () => settings[setting] === OWN;
  /** @param {string} route */
  const address = (route) =>
    withQuery(`/app/games/${game.name}/${route}`, isOwn() ? { ...settings, [setting]: null } : settings);

  async function preview() {
    const asked = ++latest;
    const isBlank = isOwn() && !text.value.trim();
    useExample.hidden = !isBlank;
    const reply = isBlank ? {} : await fetchPreview(new Blob(isOwn() ? [text.value] : []));
    if (asked !== latest) return;
    setText(fault, reply.error ? messageOf(reply.error) : "");
    picture.hidden = !reply.position;
    if (reply.position) board.show({ position: reply.position, index: 0, pace: 0, outcome: null });
  }

  /**
   * @param {Blob} file Empty for a built-in choice.
   * @returns {Promise<{text?: string, position?: unknown, error?: unknown}>}
   */
  function fetchPreview(file) {
    return request(address("preview"), file).catch((error) => ({ error }));
  }

  /** @param {string} written */
  function write(written) {
    text.value = written;
    remember(storedAs, written);
    preview();
  }

  /** @param {unknown} error */
  function refuse(error) {
    setText(fault, messageOf(error));
    fault.scrollIntoView({ block: "center" });
  }

  text.value = preference(storedAs, "");
  text.setAttribute("aria-describedby", fault.id);
  text.oninput = () => {
    remember(storedAs, text.value);
    clearTimeout(timer);
    timer = setTimeout(preview, TYPING_PAUSE_MS);
  };
  upload.onchange = () => {
    const file = upload.files?.[0];
    if (!file) return;
    // The server knows a file's encodings.
    opening = fetchPreview(file).then((reply) => {
      upload.value = "";
      if (reply.text) write(reply.text);
      else refuse(reply.error ?? "that file is empty");
    });
  };

  return {
    element: h("div", { class: "stack" }, editor, picture),
    isOwn,
    refuse,

    /** @param {Values} chosen All the settings, as the form has them now. */
    show(chosen) {
      settings = chosen;
      editor.hidden = !isOwn();
      preview();
    },

    /** @returns {Promise<string>} The id of the file's start position. */
    async store() {
      await opening;
      return (await request(address("files"), new Blob([text.value]))).id;
    },
  };
}
