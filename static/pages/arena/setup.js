// The form that says what to compare.

/** @import { Field, GameInfo, Values } from "../../net/protocol.js" */
import { byId, fill, h, setText } from "../../ui/dom.js";
import { createForm } from "../../ui/form.js";
import { createAgentPicker, removable } from "../../ui/picker.js";
import { parseSpec } from "../../net/spec.js";

/**
 * @typedef {object} RunRequest
 * @property {string} game
 * @property {string[]} agents
 * @property {Values} [settings]
 * @property {string} [opponent]
 * @property {File} [file]
 */

const bounds = byId("setup").dataset;
/** @type {Field[]} */
const LENGTH = [
  {
    name: "games",
    type: "int",
    default: Number(bounds.usualGames),
    low: 1,
    high: Number(bounds.games),
    help: "For each agent. More games tell smaller gaps from noise.",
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
  const upload = byId("upload", HTMLInputElement);
  const length = createForm(LENGTH, last ?? {});
  const seed = createForm(SEED, last ?? {});
  let game = games.find(({ name }) => name === last?.game) ?? games[0];
  let settings = createForm([]);
  /** @type {ReturnType<typeof createAgentPicker>[]} */
  let pickers = [];
  /** @type {ReturnType<typeof createAgentPicker> | null} */
  let opponent = null;

  /** @param {string} spec */
  function isOffered(spec) {
    return game.agents.some(({ name }) => name === parseSpec(spec).name);
  }

  /** @param {RunRequest | null} wanted */
  function showGame(wanted) {
    const spec = wanted?.opponent && isOffered(wanted.opponent) ? wanted.opponent : "random";
    opponent =
      game.seats.length > 1 ? createAgentPicker({ label: "Against", agents: game.agents, spec }) : null;
    settings = createForm(game.settings, wanted?.settings);
    fill(byId("opponent"), opponent?.element);
    fill(byId("settings"), game.settings.length > 0 ? settings.element : null, seed.element);
    byId("own-file").hidden = !game.file_setting;
    setText(byId("own-file-name"), `Your own ${game.file_setting} file`);
    upload.value = "";
    const kept = wanted?.agents.filter(isOffered) ?? [];
    showAgents(kept.length > 0 ? kept : firstChoices(game));
  }

  /** @param {string[]} chosen */
  function showAgents(chosen) {
    pickers = chosen.map((spec, index) =>
      createAgentPicker({ label: `Agent ${index + 1}`, agents: game.agents, spec }),
    );
    fill(byId("agents"), pickers.map(agentRow));
    add.disabled = chosen.length >= Number(bounds.agents);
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
    /** @returns {RunRequest} */
    read: () => ({
      game: game.name,
      agents: specs(),
      opponent: opponent?.spec(),
      settings: settings.changed(),
      file: upload.files?.[0],
      ...length.values(),
      ...seed.values(),
    }),

    /** @param {GameInfo[]} fresh The same games, with the agents that they have now. */
    setGames(fresh) {
      games = fresh;
      game = games[select.selectedIndex];
      for (const picker of [...pickers, opponent]) picker?.setAgents(game.agents);
    },
  };
}

/**
 * The champion, against the visitor's own agent if there is one.
 * @param {GameInfo} game
 */
function firstChoices({ agents }) {
  const rival = agents.find(({ own, error }) => own && !error) ?? agents[1];
  return [agents[0].name, rival.name];
}
