// The analysis board: the game page, with no clock and with the champion's view always on.

import { loadModule } from "../../board/load.js";
import { fetchGame } from "../../net/http.js";
import { byId } from "../../ui/dom.js";
import { messageOf } from "../../ui/toast.js";
import { mountBanner, showFailure } from "../play/banner.js";
import { mountBoard } from "../play/board.js";
import { mountControllers } from "../play/controllers.js";
import { mountHelp } from "../play/help.js";
import { mountInput } from "../play/input.js";
import { mountLines } from "../play/lines.js";
import { mountPrinted } from "../play/printed.js";
import { mountScoreboard } from "../play/scoreboard.js";
import { mountScreenReader } from "../play/screen-reader.js";
import { mountSheet } from "../play/sheet.js";
import { mountTimeline } from "../play/timeline.js";
import { mountAdvice } from "./advice.js";
import { createCellPicker } from "./cell-picker.js";
import { mountEditor } from "./editor.js";
import { enterFromAddress, mountLinks } from "./links.js";
import { mountMoves } from "./moves.js";
import { mountPaste } from "./paste.js";
import { AnalysisSession } from "./session.js";

const { game: name = "", subject = "" } = byId("play").dataset;

try {
  const [game, module] = await Promise.all([fetchGame(name), loadModule(name)]);
  const session = new AnalysisSession(game, module, (await module.editor?.())?.default);
  const board = mountBoard(session, (picture) => session.present(picture));
  const picker = createCellPicker(board);
  mountBanner(session);
  mountScoreboard(session);
  mountControllers(session);
  mountTimeline(session);
  mountLines(session);
  mountSheet(session);
  mountPrinted(session);
  mountHelp(session);
  mountScreenReader(session);
  mountAdvice(session);
  mountMoves(session, picker);
  mountLinks(session);
  const edit = mountEditor(session, picker);
  mountPaste(session, edit);
  const takeKeys = mountInput(session, board);

  const doubt = await enterFromAddress(session, subject);
  takeKeys([]);
  if (doubt) edit(session.now?.frame.position, doubt);
} catch (error) {
  showFailure(messageOf(error), name);
}
