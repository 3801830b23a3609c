// The form that says what to compare.

/** @import { Field, GameInfo, Values } from "../../net/protocol.js" */
import { byId, fill, h, iconButton, setText } from "../../ui/dom.js";
import { createForm } from "../../ui/form.js";
import { labelOf } from "../../ui/format.js";
import { createAgentPicker, isOffered, removable } from "../../ui/picker.js";

/**
 * @typedef {object} RunRequest
 * @property {string} game
 * @property {string[]} agents
 * @property {Values} [settings]
 * @property {string} [opponent]
 * @property {boolean} [round_robin]
 * @property {ChosenFile | null} [file]
 */

/** @typedef {{name: string, bytes: number[]}} ChosenFile In a form that can be remembered. */

/** More than the server takes, so that it refuses a larger file and says why. */
const MAX_FILE_BYTES = 300_000;

const bounds = byId("setup").dataset;
/** @type {Field[]} */
const LENGTH = [
  {
    name: "games",
    type: "int",
    default: Number(bounds.usualGames),
    low: 1,
    high: Number(bounds.games),
    help: "For each agent, or each pair of a round robin. More games tell smaller gaps from noise.",
  },
  {
    name: "max_moves",
    label: "Move limit",
    type: "int",
    default: null,
    low: 1,
    high: Number(bounds.moves),
    help: "Blank plays each game to its end, which the strongest agents may never reach.",
  },
];
/** @type {Field[]} */
const SEED = [{ name: "seed", label: "First seed", type: "int", default: 1, low: 0, help: "" }];

/**
 * @param {GameInfo[]} games
 * @param {(RunRequest & Record<string, any>) | null} last The choices to show at first.
 */
export function createSetup(games, last) {
  const select = byId("game", HTMLSelectElement);
  const add = byId("add-agent", HTMLButtonElement);
  const addClass = byId("add-class", HTMLButtonElement);
  const roundRobin = byId("round-robin", HTMLInputElement);
  const upload = byId("upload", HTMLInputElement);
  const length = createForm(LENGTH, last ?? {});
  const seed = createForm(SEED, last ?? {});
  let game = games.find(({ name }) => name === last?.game) ?? games[0];
  let settings = createForm([]);
  /** @type {ReturnType<typeof createAgentPicker>[]} */
  let pickers = [];
  /** @type {ReturnType<typeof createAgentPicker> | null} */
  let opponent = null;
  /** @type {Promise<ChosenFile | null>} */
  let file = Promise.resolve(null);

  /** @param {RunRequest | null} wanted */
  function showGame(wanted) {
    const spec = wanted?.opponent && isOffered(game.agents, wanted.opponent) ? wanted.opponent : "random";
    opponent =
      game.seats.length > 1 ? createAgentPicker({ label: "Against", agents: game.agents, spec }) : null;
    fill(byId("opponent"), opponent?.element);
    byId("pairing").hidden = !opponent;
    byId("opponent").hidden = roundRobin.checked = Boolean(opponent && wanted?.round_robin);
    byId("own-file").hidden = !game.file_setting;
    setText(byId("own-file-name"), `Your own ${game.file_setting} file`);
    file = Promise.resolve(wanted?.file ?? null);
    showSettings(wanted?.settings, wanted?.file?.name);
    const kept = wanted?.agents.filter((each) => isOffered(game.agents, each)) ?? [];
    showAgents(kept.length > 0 ? kept : firstChoices(game));
  }

  /**
   * A file takes the place of the setting that it stands for.
   * @param {Values} [values]
   * @param {string} [fileName]
   */
  function showSettings(values, fileName) {
    const fields = game.settings.filter(({ name }) => !fileName || name !== game.file_setting);
    settings = createForm(fields, values);
    fill(byId("settings"), fields.length > 0 ? settings.element : null, seed.element);
    byId("chosen-file").hidden = !fileName;
    if (!fileName) upload.value = "";
    fill(
      byId("chosen-file"),
      h("span", { class: "muted" }, labelOf(game.file_setting ?? "")),
      h("b", {}, fileName),
      iconButton("close", "Remove the file", () => chooseFile(undefined)),
    );
  }

  /** @param {File | undefined} chosen */
  function chooseFile(chosen) {
    file = chosen ? readFile(chosen) : Promise.resolve(null);
    showSettings(settings.changed(), chosen?.name);
  }

  /** The agents of the server's folder that load. */
  function wholeClass() {
    return game.agents.filter(({ own, error }) => own && !error).map(({ name }) => name);
  }

  function offerClass() {
    addClass.hidden = wholeClass().length < 2;
    addClass.disabled = wholeClass().every((name) => specs().includes(name));
    setText(
      addClass,
      addClass.disabled ? `${specs().length} agents entered` : `Add your ${wholeClass().length} agents`,
    );
  }

  /** @param {string[]} chosen */
  function showAgents(chosen) {
    pickers = chosen.map((spec, index) =>
      createAgentPicker({ label: `Agent ${index + 1}`, agents: game.agents, spec }),
    );
    fill(byId("agents"), pickers.map(agentRow));
    add.disabled = chosen.length >= Number(bounds.agents);
    offerClass();
  }

  /**
   * @param {{element: HTMLElement}} picker
   * @param {number} index
   */
  function agentRow(picker, index) {
    return removable(picker, {
      label: `Remove agent ${index + 1}`,
      allowed: pickers.length > 1,
      onRemove() {
        showAgents(specs().toSpliced(index, 1));
        add.focus();
      },
    });
  }

  function specs() {
    return pickers.map((picker) => picker.spec());
  }

  add.onclick = () => {
    const unused = game.agents.find(({ name, error }) => !error && !specs().includes(name));
    showAgents([...specs(), (unused ?? game.agents[0]).name]);
  };
  addClass.onclick = () => showAgents([...new Set([...specs(), ...wholeClass()])]);
  roundRobin.onchange = () => (byId("opponent").hidden = roundRobin.checked);
  upload.onchange = () => chooseFile(upload.files?.[0]);
  select.onchange = () => {
    game = games[select.selectedIndex];
    showGame(null);
  };
  // The browser cannot point at a wrong field inside closed details.
  const more = byId("more", HTMLDetailsElement);
  more.addEventListener("invalid", () => (more.open = true), true);

  fill(
    select,
    games.map(({ name, title }) => h("option", { value: name, selected: name === game.name }, title)),
  );
  fill(byId("length"), length.element);
  showGame(last?.game === game.name ? last : null);

  return {
    /** @returns {Promise<RunRequest>} */
    read: async () => ({
      game: game.name,
      agents: specs(),
      opponent: roundRobin.checked ? undefined : opponent?.spec(),
      round_robin: roundRobin.checked,
      settings: settings.changed(),
      file: await file,
      ...length.values(),
      ...seed.values(),
    }),

    /** @param {GameInfo[]} fresh The same games, with the agents that they have now. */
    setGames(fresh) {
      games = fresh;
      game = games[select.selectedIndex];
      for (const picker of [...pickers, opponent]) picker?.setAgents(game.agents);
      offerClass();
    },
  };
}

/** @param {File} file */
async function readFile(file) {
  return { name: file.name, bytes: [...new Uint8Array(await file.slice(0, MAX_FILE_BYTES).arrayBuffer())] };
}

/**
 * The champion, against the visitor's own agent if there is one.
 * @param {GameInfo} game
 */
function firstChoices({ agents }) {
  const rival = agents.find(({ own, error }) => own && !error) ?? agents[1];
  return [agents[0].name, rival.name];
}
