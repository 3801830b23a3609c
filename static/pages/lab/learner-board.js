// The board on which the learner plays, and its thinking.

/** @import { Thought } from "../../net/protocol.js" */
/** @import { LabFrame } from "./types.js" */
import { Board } from "../../board/board.js";
import { byId, fill, setText } from "../../ui/dom.js";
import { formatNumber } from "../../ui/format.js";
import { loadModule } from "../../board/load.js";
import { createThinking } from "../../ui/thinking/panel.js";

/** @param {string} game */
export function createLearnerBoard(game) {
  /** @type {{board: Board, thinking: ReturnType<typeof createThinking>} | null} */
  let parts = null;
  /** @type {LabFrame["scene"]} */
  let scene;
  /** @type {Thought | null} */
  let thought = null;
  let destroyed = false;

  function draw() {
    if (!parts || !scene) return;
    parts.board.show(scene, thought);
    parts.thinking.show(thought);
    setText(byId("learner-score"), formatNumber(scene.score));
  }

  void loadModule(game).then((module) => {
    if (destroyed) return;
    fill(byId("board"));
    const board = new Board(byId("board"), module, { label: "The learner's game" });
    board.setControl("ai");
    parts = { board, thinking: createThinking(module.nameAction, "Its thinking shows here.") };
    fill(byId("thinking"), parts.thinking.element);
    draw();
  });

  return {
    /** @param {LabFrame} frame */
    show(frame) {
      scene = frame.scene ?? scene;
      if (frame.thought !== undefined)
        thought = frame.thought && { ...frame.thought, position: scene?.position };
      if (frame.scene || frame.thought !== undefined) draw();
    },

    destroy() {
      destroyed = true;
      parts?.board.destroy();
    },
  };
}
