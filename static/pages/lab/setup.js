// The choice of learner, its parameters and its game's settings.

/** @import { GameInfo } from "../../net/protocol.js" */
/** @import { Card, Learner } from "./types.js" */
import { byId, fill, h, setText } from "../../ui/dom.js";
import { createForm } from "../../ui/form.js";

/**
 * @param {Learner[]} learners
 * @param {GameInfo[]} games
 * @param {() => void} onChoice
 */
export function createSetup(learners, games, onChoice) {
  const select = byId("learner", HTMLSelectElement);
  const gameOf = (/** @type {Learner} */ learner) =>
    /** @type {GameInfo} */ (games.find(({ name }) => name === learner.game));
  const learner = () => learners[select.selectedIndex];
  let [parameters, settings] = [createForm([]), createForm([])];

  /** @param {Card} [card] */
  function showForms(card) {
    setText(byId("description"), learner().description);
    parameters = createForm(learner().parameters, card?.parameters);
    settings = createForm(gameOf(learner()).settings, card?.settings ?? learner().settings);
    fill(byId("parameters"), parameters.element);
    fill(byId("settings"), settings.element);
  }

  /** @param {{game: string, agent: string}} card */
  function learnerOf({ game, agent }) {
    return /** @type {Learner} */ (learners.find((each) => each.game === game && each.agent === agent));
  }

  /** @param {{game: string, agent: string}} card */
  function nameOf(card) {
    return `${gameOf(learnerOf(card)).title}: ${card.agent}`;
  }

  const options = learners.map((each) => h("option", { value: `${each.game} ${each.agent}` }, nameOf(each)));
  fill(select, options);
  // Open on the game that has the most learners to compare.
  const rivals = (/** @type {Learner} */ { game }) => learners.filter((each) => each.game === game).length;
  select.selectedIndex = learners.findIndex((each) => rivals(each) === Math.max(...learners.map(rivals)));
  select.onchange = () => {
    showForms();
    onChoice();
  };
  showForms();

  return {
    learner,
    learnerOf,
    nameOf,

    wanted() {
      const { game, agent } = learner();
      return { game, agent, parameters: parameters.values(), settings: settings.values() };
    },

    /** Shows the choices of a run that was found or opened. @param {Card} card */
    adopt(card) {
      select.selectedIndex = learners.indexOf(learnerOf(card));
      showForms(card);
    },

    /** Names a run by how it differs from the defaults. @param {Card} card */
    describe(card) {
      const used = learnerOf(card);
      const defaults = Object.fromEntries(
        [...used.parameters, ...gameOf(used).settings].map((field) => [field.name, field.default]),
      );
      const changes = Object.entries({ ...card.parameters, ...card.settings })
        .filter(([name, value]) => value !== { ...defaults, ...used.settings }[name])
        .map(([name, value]) => `${name.replaceAll("_", " ")} ${value}`);
      return [nameOf(card), ...changes].join(", ");
    },
  };
}
