// The list of saved weights.

/** @import { Saved } from "./types.js" */
import { request, withQuery } from "../../net/http.js";
import { confirmDeletion } from "../../ui/confirm.js";
import { byId, fill, h, icon, iconButton } from "../../ui/dom.js";
import { toastError } from "../../ui/toast.js";

/** @param {Saved} saved */
const watchAddress = ({ game, settings, spec }) =>
  withQuery(`/play/${game}`, { ...settings, agent: spec, ai: 1 });

/** @param {Saved} saved */
const raceAddress = ({ game, spec, board }) => withQuery(`/race/${game}`, { agent: spec, board });

/** Says what can be done with weights that have just been saved. @param {Saved} saved */
export function announceSaved(saved) {
  fill(
    byId("saved"),
    `Saved “${saved.name}”. `,
    h("a", { href: watchAddress(saved) }, "Watch it play"),
    saved.board ? [", ", h("a", { href: raceAddress(saved) }, "race it")] : null,
    " or enter it in the ",
    h("a", { href: "/arena" }, "arena"),
    ".",
  );
}

/**
 * Lists them, with those that the visitor may delete first.
 * @param {Saved[]} all
 * @param {(saved: Saved) => string} learnerName
 * @param {() => void} onChange
 */
export function listSaved(all, learnerName, onChange) {
  /** @param {Saved} saved */
  function row(saved) {
    const address = `/app/lab/weights/${saved.id}`;
    const download = `Download ${saved.name}`;

    async function remove() {
      if (!(await confirmDeletion(`The weights “${saved.name}” will be gone from every list of agents.`)))
        return;
      fill(byId("saved"));
      request(address, undefined, "DELETE").catch(toastError).finally(onChange);
    }

    return h(
      "li",
      { "data-testid": "lab-weights" },
      h(
        "span",
        { class: "lab-name" },
        h("b", {}, saved.name),
        h("span", { class: "muted" }, learnerName(saved)),
      ),
      h("a", { href: watchAddress(saved), "aria-label": `Watch ${saved.name}` }, "Watch"),
      saved.board && h("a", { href: raceAddress(saved), "aria-label": `Race ${saved.name}` }, "Race"),
      h(
        "a",
        {
          href: address,
          download: true,
          class: "button quiet square",
          "aria-label": download,
          title: download,
        },
        icon("download"),
      ),
      saved.deletable && iconButton("trash", `Delete ${saved.name}`, remove),
    );
  }

  const rows = all.toSorted((a, b) => Number(b.deletable) - Number(a.deletable)).map(row);
  fill(byId("weights"), rows.length > 0 ? rows : h("li", { class: "muted" }, "None have been saved yet."));
}
