// The board, its frame, and the tag that says whose move it is.

/** @import { Scene } from "../../types.js" */
/** @import { Thought } from "../../net/protocol.js" */
/** @import { RoomState, Session } from "./session.js" */
import { Board } from "../../board/board.js";
import { byId, h, setText } from "../../ui/dom.js";
import { onPreference, preference, remember } from "../../ui/preferences.js";
import { playSound } from "../../board/sound.js";
import { agentName, playerNames } from "../../ui/players.js";
import { isOurMove } from "./session.js";

/** A picture up to this wide leaves room for a column beside it. */
const NARROW_ASPECT = 1.2;

/** @typedef {{scene: Scene, thought: Thought | null, playable: boolean}} Picture */

/**
 * @param {Session} session
 * @param {(picture: Picture) => Picture} [present] Changes what is shown.
 */
export function mountBoard(session, present = (picture) => picture) {
  const { game, module } = session;
  const page = byId("play");
  const overlay = byId("overlay", HTMLInputElement);
  const tag = h("p", { class: "tag" });
  /** @type {number | null} The move that a click has already answered. */
  let answered = null;

  const board = new Board(byId("board"), module, {
    label: `${game.title} board`,
    onAction(action) {
      // The second half of a double click is not a second move.
      const index = session.now?.frame.index ?? null;
      if (answered !== index) session.input("act", { action });
      answered = index;
    },
  });
  board.element.append(tag);

  session.on("scene", (scene) => {
    if (!session.now) return;
    const { room, frame } = session.now;
    const named = { ...scene, names: playerNames(room.players, game.seats), best: room.best_run?.end };
    const thought = thoughtAbout(session.now, scene.index);
    const picture = present({ scene: named, thought, playable: session.inControl && isOurMove(session.now) });
    const sounds = board.show(picture.scene, picture.thought, picture.playable);
    if (!(room.speed === "turbo" && (room.ai || frame.status === "playback")))
      for (const name of sounds) playSound(module.sounds[name]);
  });

  session.watch((now) => {
    const { room, frame } = now;
    answered = null;
    const agent = movingAgent(now);
    board.setControl(frame.outcome ? "nobody" : agent ? "ai" : "person");
    setText(tag, describeTurn(now, agent, game.seats));
    setData("shape", board.aspect() <= NARROW_ASPECT ? "narrow" : "wide");
    setData("role", room.role);
    setData("origin", room.origin);
    page.toggleAttribute(
      "data-restricted",
      room.origin === "puzzle" || Boolean(room.contest && !room.replay),
    );
    page.toggleAttribute("data-sealed", room.sealed);
    setData("steering", `${room.realtime && !room.ai && frame.status === "running"}`);
  });

  /**
   * @param {string} name
   * @param {string} value
   */
  function setData(name, value) {
    if (page.dataset[name] !== value) page.dataset[name] = value;
  }

  function showOverlay() {
    overlay.checked = preference("overlay", true);
    board.setOverlay(overlay.checked);
  }

  overlay.onchange = () => remember("overlay", overlay.checked);
  onPreference(showOverlay);
  showOverlay();
  return board;
}

/**
 * Returns the thought to draw. Where seats move at once, only its own seat's move makes it old.
 * @param {RoomState} now
 * @param {number} index That of the scene on show.
 */
function thoughtAbout({ frame, thought }, index) {
  if (!thought || !frame.seats) return thought;
  return { ...thought, index: thought.index < frame.seats[thought.seat].last_move ? index - 1 : index };
}

/**
 * Returns the SPEC of the agent that makes the next move, if an agent does.
 * @param {RoomState} now
 */
function movingAgent({ room, frame }) {
  if (frame.status === "playback")
    return frame.seats || frame.recorded_by === "person" ? null : frame.recorded_by;
  return room.controllers[frame.mover] && (frame.stand_ins?.[frame.mover] || room.controllers[frame.mover]);
}

/**
 * @param {RoomState} now
 * @param {string | null} agent
 * @param {string[]} seats
 */
function describeTurn(now, agent, seats) {
  const { room, frame } = now;
  if (room.origin === "puzzle") return seats.length > 1 ? `Puzzle · ${seats[room.seat]} to move` : "Puzzle";
  if (frame.outcome) return "Game over";
  if (frame.status === "waiting") return "Waiting";
  if (frame.status === "playback") return agent ? `Replaying · ${agentName(agent)}` : "Replaying";
  if (room.origin === "analysis" && !agent)
    return seats.length > 1 ? `${seats[frame.mover]} to move` : "Analysis";
  if (frame.index < frame.length && frame.status !== "running") return "Looking back";
  const mark = seats.length > 1 && !frame.seats ? ` · ${seats[frame.mover]}` : "";
  const paused = frame.status === "paused" ? " · paused" : "";
  if (agent) return `AI · ${agentName(agent)}${mark}${paused}`;
  if (room.role === "spectator") return `Live${mark}${paused}`;
  if (room.opponent === "person") return `${seats[frame.mover]} to move`;
  if (!room.seats.includes(frame.mover)) return `${playerNames(room.players, seats)[frame.mover]}${mark}`;
  return `${mark ? "Your move" : "You"}${mark}${paused}`;
}
