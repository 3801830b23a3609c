// Names for whoever moved in a game. They follow from the moves, never from the switch or the seat.

/** @import { Player } from "../net/protocol.js" */
import { parseSpec } from "../net/spec.js";

/**
 * Returns an agent's short name, which for one trained in the lab is the name that it was saved under.
 * @param {string} spec
 */
export function agentName(spec) {
  const { name, values } = parseSpec(spec);
  return values.weights ?? name;
}

/**
 * @param {string} standIn
 * @param {string} chosen
 */
export function describeStandIn(standIn, chosen) {
  return `${agentName(standIn)} is standing in while ${agentName(chosen)} gets ready`;
}

/**
 * Returns everyone who moved in a seat: "You", "champion", "Ada + champion".
 * @param {Player} player
 * @param {string} [unnamed] What to call a person who has no nickname.
 */
export function playerName({ you, people, agents }, unnamed = "Anonymous") {
  const names = [...(you ? ["You"] : []), ...people.map((name) => name ?? unnamed), ...agents.map(agentName)];
  return names.filter((name, index) => names.indexOf(name) === index).join(" + ");
}

/**
 * Returns a name for each seat. Two at one screen go by their marks, and other namesakes add theirs.
 * @param {Player[]} players
 * @param {string[]} seats
 */
export function playerNames(players, seats) {
  const names = players.map((player, seat) => {
    const facesYou = players[1 - seat]?.you && !player.you;
    return (
      playerName(player, facesYou ? "Your friend" : "Anonymous") ||
      (seats.length > 1 ? seats[seat] : "Nobody")
    );
  });
  if (players.length === 1) return names;
  if (players.every(({ you }) => you)) return names.map((name, seat) => name.replace("You", seats[seat]));
  return names[0] === names[1] ? names.map((name, seat) => `${name} (${seats[seat]})`) : names;
}

/**
 * Returns the players in a phrase: "You against medium".
 * @param {Player[]} players
 * @param {string[]} seats
 * @param {number} first The seat to name first.
 */
export function describePlayers(players, seats, first) {
  const names = playerNames(players, seats);
  return (first ? names.toReversed() : names)
    .join(" against ")
    .replace(/against You(?=r friend| \+|$)/, "against you");
}
