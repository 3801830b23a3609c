// Who races, and on which board.

/** @import { AgentInfo, GameInfo } from "../../net/protocol.js" */
import { button, fill, h } from "../../ui/dom.js";
import { createForm } from "../../ui/form.js";
import { createAgentPicker, removable } from "../../ui/picker.js";
import { PERSON } from "./names.js";

const MIN_LANES = 2;
export const MAX_LANES = 4;

/**
 * @param {HTMLElement} holder
 * @param {GameInfo} game
 * @param {URLSearchParams} query May give `agent` (once a lane; "person" is you), `you`, `board`, `endless` and `seed`.
 * @param {() => void} onChange
 * @param {() => void} onFull Called in place of adding a lane too many.
 */
export function createLineup(holder, game, query, onChange, onFull) {
  const race = /** @type {NonNullable<GameInfo["race"]>} */ (game.race);
  const boards = Object.keys(race.boards);
  const lanes = firstLanes(query, race.agents);
  const pickers = h("div", { class: "stack" });
  const add = button("Add a lane", () =>
    lanes.length < MAX_LANES ? change(() => lanes.push("champion")) : onFull(),
  );
  let { agents } = game;
  const form = createForm(
    [
      { name: "board", type: "str", default: boards[0], choices: boards, help: "" },
      { name: "endless", label: "Race without end", type: "bool", default: false, help: "" },
      { name: "seed", type: "int", default: null, low: 0, help: "" },
    ],
    Object.fromEntries(query),
    onChange,
  );

  /** @param {() => unknown} edit */
  function change(edit) {
    edit();
    showPickers();
    onChange();
  }

  /**
   * @param {number} lane
   * @param {string} spec
   */
  function choose(lane, spec) {
    const seated = lanes.indexOf(PERSON);
    if (spec === PERSON && seated >= 0) {
      change(() => ([lanes[seated], lanes[lane]] = [lanes[lane], PERSON]));
    } else {
      lanes[lane] = spec;
      onChange();
    }
  }

  function showPickers() {
    const rows = lanes.map((spec, lane) => {
      const picker = createAgentPicker({
        label: `Lane ${lane + 1}`,
        agents,
        spec,
        people: { [PERSON]: "You" },
        onChange: (chosen) => choose(lane, chosen),
      });
      return removable(picker, {
        label: `Remove lane ${lane + 1}`,
        allowed: lanes.length > MIN_LANES,
        onRemove() {
          change(() => lanes.splice(lane, 1));
          add.focus();
        },
      });
    });
    fill(pickers, rows);
  }

  showPickers();
  fill(holder, pickers, add, form.element);
  return {
    read: () => ({ game: game.name, lanes: [...lanes], ...form.values() }),

    /** Returns the query that brings this line-up back. */
    query() {
      const options = Object.entries(form.changed()).map(([name, value]) => [name, `${value}`]);
      return new URLSearchParams([...lanes.map((spec) => ["agent", spec]), ...options]);
    },

    /** @param {AgentInfo[]} fresh */
    setAgents(fresh) {
      agents = fresh;
      showPickers();
    },
  };
}

/**
 * @param {URLSearchParams} query
 * @param {string[]} usual
 */
function firstLanes(query, usual) {
  const named = query.getAll("agent");
  if (query.get("you") === "1") return [PERSON, ...(named.length > 0 ? named : ["champion"])];
  return named.length >= MIN_LANES ? named : [...named, ...usual].slice(0, MAX_LANES);
}
