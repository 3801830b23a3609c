// The list of a game's lines: its main line, and the variations.

/** @import { Line } from "../../net/protocol.js" */
/** @import { Session } from "./session.js" */
import { confirmDeletion } from "../../ui/confirm.js";
import { byId, fill, h, iconButton, setText } from "../../ui/dom.js";
import { counted, formatNumber } from "../../ui/format.js";
import { playerName, playerNames } from "../../ui/players.js";

/** @param {Session} session */
export function mountLines(session) {
  const [part, list] = [byId("lines", HTMLFieldSetElement), byId("line-list")];
  /** @type {Map<number, ReturnType<typeof createItem>>} */
  let items = new Map();
  /** @type {Line[]} */
  let listed = [];
  let layout = "";

  session.watch(({ room, frame }) => {
    part.hidden = room.lines.length < 2;
    part.disabled = !session.inControl;
    if (part.hidden) return;
    // The buttons outlast a change of figures, so that neither a click nor the focus is lost.
    const next =
      room.lines === listed
        ? layout
        : JSON.stringify(room.lines.map(({ id, parent, fork }) => [id, parent, fork]));
    if (next !== layout) {
      const mainFirst = room.lines.toSorted((one, other) => Number(isMain(other)) - Number(isMain(one)));
      items = new Map(mainFirst.map((line) => [line.id, createItem(session, line)]));
      fill(
        list,
        [...items.values()].map(({ element }) => element),
      );
    }
    [listed, layout] = [room.lines, next];
    const { length, score, outcome, index } = frame;
    for (const line of room.lines) {
      const onShow = line.id === frame.line;
      items
        .get(line.id)
        ?.show(onShow && index === length ? { ...line, length, score, outcome } : line, onShow);
    }
  });
}

/** @param {Line} line */
function isMain({ parent }) {
  return parent === null;
}

/**
 * @param {Session} session
 * @param {Line} line
 */
function createItem(session, line) {
  const { id } = line;
  const name = isMain(line) ? "Main line" : `From move ${formatNumber(line.fork + 1)}`;
  const facts = h("small");
  const onclick = () => session.send("seek", { line: id });
  const open = h("button", { type: "button", class: "line", onclick }, h("strong", {}, name), facts);

  async function remove() {
    const question = `Delete the line “${name}”? The moves that only it has are lost for good.`;
    if (await confirmDeletion(question)) session.send("delete_line", { line: id });
  }

  const element = h(
    "li",
    { "data-testid": "variation" },
    open,
    !isMain(line) &&
      iconButton("flag", "Make it the main line", () => session.send("main_line", { line: id })),
    iconButton("trash", "Delete this line", remove),
  );
  return {
    element,
    /**
     * @param {Line} latest
     * @param {boolean} onShow
     */
    show(latest, onShow) {
      setText(facts, describeLine(latest, session.game.seats));
      if (open.ariaCurrent === `${onShow}`) return;
      open.ariaCurrent = `${onShow}`;
      if (onShow) byId("line-list").scrollTop = element.offsetTop;
    },
  };
}

/**
 * @param {Line} line
 * @param {string[]} seats
 */
function describeLine({ length, score, outcome, by }, seats) {
  const ending = outcome && { win: `${seats[0]} wins`, loss: `${seats[1]} wins`, draw: "a draw" }[outcome];
  const result = seats.length > 1 ? ending : `${outcome ? "ended on" : "score"} ${formatNumber(score)}`;
  const names = playerNames(by, seats)
    .filter((_, seat) => playerName(by[seat]))
    .join(", ");
  return [counted(length, "move"), result, names].filter(Boolean).join(" · ");
}
