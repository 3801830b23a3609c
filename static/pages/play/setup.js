// Starting over: with the same settings, or through the dialog that changes them.

/** @import { Field, GameInfo, Room } from "../../net/protocol.js" */
/** @import { Session } from "./session.js" */
import { byId, fill, setText } from "../../ui/dom.js";
import { createForm } from "../../ui/form.js";
import { messageOf, showBesideField } from "../../ui/refusal.js";
import { toastError } from "../../ui/toast.js";
import { lastChoices, rememberChoices } from "./join.js";
import { createOwnFile, OWN, withOwnChoice } from "./own-file.js";
import { isPerson } from "./session.js";

/** @typedef {Awaited<ReturnType<typeof createOwnFile>>} OwnFile */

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
  const { game, module } = session;
  const restart = byId("restart", HTMLButtonElement);
  const open = byId("open-setup", HTMLButtonElement);
  /** @type {OwnFile | void} */
  let ownFile;

  restart.onclick = () => session.send("restart");
  open.onclick = async () => {
    if (game.file_setting) ownFile ??= await createOwnFile(game, module).catch(toastError);
    if (ownFile || !game.file_setting) openSetup(session, ownFile ?? null);
  };
  session.watch(({ room }) => {
    // Another game in the middle of a daily game or a challenge would pass for a second try.
    const isTry = Boolean(room.contest && !room.replay);
    restart.disabled = open.disabled = !session.inControl || isTry;
  });
}

/**
 * @param {Session} session
 * @param {OwnFile | null} ownFile
 */
function openSetup(session, ownFile) {
  const { game, now } = session;
  if (!now) return;
  const dialog = byId("setup", HTMLDialogElement);
  const fault = byId("setup-error");
  const showFile = () => ownFile?.show(settings.values());
  const settings = createForm(withOwnChoice(game), currentSettings(game, now.room));
  const choosesSeat = game.seats.length > 1 && !game.simultaneous && !isPerson(now.room.opponent);
  const extras = createForm(choosesSeat ? [seatField(game.seats), SEED] : [SEED], {
    seat: game.seats[now.room.seat],
  });

  async function start() {
    const { seed, seat } = extras.values();
    const position = ownFile?.isOwn() ? await ownFile.store().catch(ownFile.refuse) : undefined;
    if (ownFile?.isOwn() && !position) return;
    const choices = {
      position: position || undefined,
      settings: position ? undefined : settings.values(),
      seat: seat ? game.seats.indexOf(`${seat}`) : undefined,
    };
    await session.ask("restart", { ...choices, seed });
    rememberChoices(game, choices);
    dialog.close();
  }

  fill(byId("setup-fields"), game.settings.length > 0 && settings.element, extras.element);
  if (ownFile)
    settings.element.querySelector(`.form-row:has([name=${game.file_setting}])`)?.after(ownFile.element);
  settings.element.addEventListener("change", ({ target }) => {
    if (target instanceof Element && target.closest(".form-row")) showFile();
  });
  showFile();
  setText(fault, "");
  byId("setup-form").onsubmit = (event) => {
    event.preventDefault();
    setText(fault, "");
    start().catch((error) => showBesideField(error, dialog) || setText(fault, messageOf(error)));
  };
  dialog.showModal();
}

/**
 * Returns the settings that would start this game again.
 * @param {GameInfo} game
 * @param {Room} room
 */
function currentSettings(game, room) {
  const query = new URLSearchParams(location.search);
  const chosen = { ...game.page_settings, ...lastChoices(game).settings };
  // A blank or "auto" follows the other settings, so only one that was asked for is taken from the game.
  for (const { name, default: usual } of game.settings) {
    const follows = (chosen[name] ?? usual ?? "auto") === "auto" && !query.has(name);
    if (!follows) chosen[name] = room.settings[name] ?? usual;
  }
  if (game.file_setting && !(game.file_setting in room.settings)) chosen[game.file_setting] = OWN;
  return chosen;
}

/**
 * @param {string[]} seats
 * @returns {Field}
 */
function seatField(seats) {
  return { name: "seat", label: "Your mark", type: "str", default: seats[0], choices: seats, help: "" };
}
