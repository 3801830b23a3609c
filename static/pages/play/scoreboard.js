// The counters, the game's own figures, and how the game is ranked.

/** @import { Help, Room } from "../../net/protocol.js" */
/** @import { Session } from "./session.js" */
import { byId, fill, h, setText } from "../../ui/dom.js";
import { formatTime, labelOf } from "../../ui/format.js";
import { playerName, playerNames } from "../../ui/players.js";
import { toast } from "../../ui/toast.js";

/** @type {Record<Help, string>} */
const HELP_NAMES = {
  seed: "a chosen seed",
  position: "a set position",
  race: "a race",
  hint: "a hint",
  thinking: "an agent’s thinking",
  rewind: "a move taken back",
  pause: "a pause",
};
/** @type {Record<string, string>} */
const ORIGINS = { daily: "Daily game · one try", challenge: "Challenge · one try", puzzle: "Puzzle" };
const LIST = new Intl.ListFormat("en-GB");

/** @param {Session} session */
export function mountScoreboard(session) {
  const { seats } = session.game;
  const [score, moves, stats] = [byId("score"), byId("moves"), byId("stats")];
  const [counters, recordName, record] = [byId("counters"), byId("record-name"), byId("record")];
  /** @type {Room | undefined} */
  let last;

  session.watch((now) => {
    const { room, frame } = now;
    const hasClock = room.by_time && room.origin !== "analysis";
    setText(byId("score-name"), hasClock ? "Time" : "Score");
    if (!hasClock) setText(score, frame.score);
    setText(moves, frame.moves);
    if (seats.length > 1) {
      const sides = tallyOf(room, seats);
      setText(recordName, sides.map(({ name }) => name).join(" : "));
      setText(record, sides.map(({ wins }) => wins).join(" : "));
    } else if (room.by_time) {
      setText(recordName, "Best");
      setText(record, room.best_run ? formatTime(room.best_run.ticks) : "–");
    } else {
      // A finished game's score is in `best` already, if it is this visitor's.
      const running = room.origin === "new" && !room.replay ? frame.score : 0;
      setText(recordName, room.kind === "ai" ? "AI best" : "Best");
      setText(record, Math.max(bestOf(room), running));
    }
    // Long numbers shrink to fit.
    const digits = `${[score, record, moves].reduce((sum, each) => sum + Math.max(4, each.textContent.length), 0)}`;
    if (counters.style.getPropertyValue("--digits") !== digits)
      counters.style.setProperty("--digits", digits);
    setText(stats, describeStanding(room));
    showFigures(
      session.module.figures?.(frame) ??
        Object.entries(frame.stats).map(([name, value]) => [labelOf(name), value]),
    );

    const wasUnaided = last?.record === room.record && last.kind === "human" && !last.replay;
    if (wasUnaided && room.kind === "assisted" && room.origin === "new" && session.inControl && !room.ai) {
      toast(`This game now counts as assisted, because of ${describeHelp(room)}.`);
    }
    last = room;
  });
}

/**
 * Returns the score to beat. A person's is the best of both their lists, so that help never lowers it.
 * @param {Room} room
 */
export function bestOf({ kind, best: { human = 0, assisted = 0, ai = 0 } }) {
  return kind === "ai" ? ai : Math.max(human, assisted);
}

/**
 * Returns each side's wins. Marks change hands between games, so a player's own side comes first.
 * @param {Room} room
 * @param {string[]} seats
 */
export function tallyOf({ players, tally, seat }, seats) {
  const sides = playerNames(players, seats).map((name, index) => ({ name, wins: tally?.wins[index] ?? 0 }));
  return seat && !players.every(({ you }) => you) ? sides.toReversed() : sides;
}

/** @param {Room} room */
function describeHelp({ help, players, seat }) {
  const { you, people, agents } = players[seat];
  const reasons = help
    .filter((given) => given !== "thinking" || agents.length === 0)
    .map((given) => HELP_NAMES[given]);
  if (agents.length > 0) reasons.push("an agent’s moves");
  if (people.length + Number(you) > 1) reasons.push("another person’s moves");
  return LIST.format(reasons);
}

/** @param {[label: string, value: string | number][]} figures */
function showFigures(figures) {
  const list = byId("figures");
  const emptyFigure = () => h("div", {}, h("dt", { class: "caption" }), h("dd"));
  if (list.children.length !== figures.length) fill(list, figures.map(emptyFigure));
  // A phone has room for one, and for no long name.
  const [shortest] = figures.toSorted(([one], [other]) => one.length - other.length);
  for (const [index, [label, value]] of figures.entries()) {
    list.children[index].classList.toggle("shortest", label === shortest[0]);
    const [term, detail] = list.children[index].children;
    setText(term, label);
    setText(detail, value);
  }
}

/** @param {Room} room */
function describeStanding(room) {
  const [player] = room.players;
  const facts = [
    room.players.length === 1 && !player.you && !room.ai && `Played by ${playerName(player)}`,
    room.tally && `Draws ${room.tally.draws}`,
    room.origin !== "new"
      ? (ORIGINS[room.origin] ?? "Unranked")
      : room.kind === "assisted" && `Assisted by ${describeHelp(room)}`,
    room.spectators > 0 && `${room.spectators} watching`,
  ];
  return facts.filter(Boolean).join(" · ");
}
