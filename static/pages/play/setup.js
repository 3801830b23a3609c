// Starting over: with the same settings, or through the dialog that changes them.

/** @import { Field } from "../../net/protocol.js" */
/** @import { Session } from "./session.js" */
import { byId, fill, setText } from "../../ui/dom.js";
import { createForm } from "../../ui/form.js";
import { request, withQuery } from "../../net/http.js";
import { messageOf } from "../../ui/toast.js";
import { lastChoices, rememberChoices } from "./join.js";
import { isPerson } from "./session.js";

/** @type {Field} */
const SEED = {
  name: "seed",
  type: "int",
  default: null,
  low: 0,
  help: "The same seed brings the same luck. A game on a chosen seed counts as assisted.",
};

/** @param {Session} session */
export function mountSetup(session) {
  const restart = byId("restart", HTMLButtonElement);
  const open = byId("open-setup", HTMLButtonElement);
  restart.onclick = () => session.send("restart");
  open.onclick = () => openSetup(session);
  session.watch(() => (restart.disabled = open.disabled = !session.inControl));

  if (!session.game.file_setting) return;
  // Whichever of the two was given last is the one that counts.
  const [text, upload] = ownFileInputs();
  text.oninput = () => (upload.value = "");
  upload.onchange = () => (text.value = "");
}

/** @param {Session} session */
function openSetup(session) {
  const { game, now } = session;
  if (!now) return;
  const dialog = byId("setup", HTMLDialogElement);
  const fault = byId("setup-error");
  // A blank or "auto" follows the other settings, so it is not filled in from the running game.
  const fixed = game.settings.filter((field) => (field.default ?? "auto") !== "auto").map(({ name }) => name);
  const running = Object.entries(now.room.settings).filter(([name]) => fixed.includes(name));
  const initial = { ...game.page_settings, ...lastChoices(game).settings, ...Object.fromEntries(running) };
  const settings = createForm(game.settings, initial);
  const choosesSeat = game.seats.length > 1 && !isPerson(now.room.opponent);
  const extras = createForm(choosesSeat ? [seatField(game.seats), SEED] : [SEED], {
    seat: game.seats[now.room.seat],
  });

  fill(byId("setup-fields"), game.settings.length > 0 && settings.element, extras.element);
  setText(fault, "");
  byId("setup-form").onsubmit = async (event) => {
    event.preventDefault();
    const { seed, seat } = extras.values();
    const choices = { settings: settings.values(), seat: seat ? game.seats.indexOf(`${seat}`) : undefined };
    try {
      const position = await storeOwnFile(session, choices.settings);
      await session.ask("restart", position ? { position, seed } : { ...choices, seed });
      rememberChoices(game, choices);
      dialog.close();
    } catch (error) {
      setText(fault, messageOf(error));
    }
  };
  dialog.showModal();
}

/**
 * @param {string[]} seats
 * @returns {Field}
 */
function seatField(seats) {
  return { name: "seat", label: "Your mark", type: "str", default: seats[0], choices: seats, help: "" };
}

function ownFileInputs() {
  return /** @type {const} */ ([byId("own-text", HTMLTextAreaElement), byId("own-upload", HTMLInputElement)]);
}

/**
 * Sends the pasted or chosen file as bytes, since the server knows its encodings.
 * @param {Session} session
 * @param {Record<string, unknown>} settings
 * @returns {Promise<string | null>} The id of its start position, or null if none was given.
 */
async function storeOwnFile({ game }, settings) {
  if (!game.file_setting || !byId("own-file", HTMLDetailsElement).open) return null;
  const [text, upload] = ownFileInputs();
  const file = upload.files?.[0] ?? (text.value.trim() ? new Blob([text.value]) : null);
  const address = withQuery(`/app/games/${game.name}/files`, { ...settings, [game.file_setting]: null });
  return file && (await request(address, file)).id;
}
