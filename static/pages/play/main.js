// The page on which a game is played, watched or replayed.

import { byId } from "../../ui/dom.js";
import { fetchGame } from "../../net/http.js";
import { keepEarlyKeys } from "../../input/keys.js";
import { loadModule } from "../../board/load.js";
import { messageOf } from "../../ui/toast.js";
import { mountBanner, showFailure } from "./banner.js";
import { enterFromAddress } from "./join.js";
import { mountClock } from "./clock.js";
import { mountFriend } from "./friend.js";
import { mountHelp } from "./help.js";
import { mountInput } from "./input.js";
import { mountLines } from "./lines.js";
import { mountModes } from "./modes.js";
import { mountPrinted } from "./printed.js";
import { mountScreenReader } from "./screen-reader.js";
import { mountContest } from "./contest.js";
import { mountRecordedThinking } from "./recorded-thinking.js";
import { mountReview } from "./review.js";
import { mountScoreboard } from "./scoreboard.js";
import { mountControllers, mountHint } from "./controllers.js";
import { Session } from "./session.js";
import { mountSetup } from "./setup.js";
import { mountSharing } from "./share.js";
import { mountSheet } from "./sheet.js";
import { mountThinking } from "./thinking.js";
import { mountBoard } from "./board.js";
import { mountTimeline } from "./timeline.js";
import { mountTitle } from "./title.js";

const takeEarlyKeys = keepEarlyKeys();
const { game: name = "", mode = "play", subject = "" } = byId("play").dataset;

try {
  const [game, module] = await Promise.all([fetchGame(name), loadModule(name)]);
  const session = new Session(game, module);
  const board = mountBoard(session);
  mountBanner(session);
  mountFriend(session);
  mountTitle(session, mode, subject);
  mountModes(session);
  mountClock(session);
  mountScoreboard(session);
  mountControllers(session);
  mountHint(session);
  mountTimeline(session);
  mountLines(session);
  mountSheet(session);
  mountThinking(session);
  mountPrinted(session);
  mountSetup(session);
  mountHelp(session);
  mountReview(session, board);
  mountRecordedThinking(session);
  mountContest(session, ["daily", "challenge"].includes(mode) ? subject : null);
  mountSharing(session);
  mountScreenReader(session);
  const takeKeys = mountInput(session, board);

  if (mode === "puzzle") await (await import("./puzzle.js")).enterPuzzle(session, board, subject);
  else await enterFromAddress(session, mode, subject);
  takeKeys(takeEarlyKeys());
} catch (error) {
  takeEarlyKeys();
  showFailure(messageOf(error), name);
}
