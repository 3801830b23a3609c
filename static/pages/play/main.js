// The page on which a game is played, watched or replayed.

import { byId } from "../../shell/dom.js";
import { fetchGame } from "../../shell/http.js";
import { keepEarlyKeys } from "../../shell/keys.js";
import { loadModule } from "../../shell/load.js";
import { messageOf } from "../../shell/toast.js";
import { mountBanner, showFailure } from "./banner.js";
import { enterFromAddress } from "./entry.js";
import { mountHelp } from "./help.js";
import { mountInput } from "./input.js";
import { mountNarrator } from "./narrator.js";
import { mountReview } from "./review.js";
import { mountScoreboard } from "./scoreboard.js";
import { mountSeat } from "./seat.js";
import { Session } from "./session.js";
import { mountSetup } from "./setup.js";
import { mountSharing } from "./share.js";
import { mountSheet } from "./sheet.js";
import { mountStage } from "./stage.js";
import { mountTimeline } from "./timeline.js";

const takeEarlyKeys = keepEarlyKeys();
const { game: name = "", mode = "play", subject = "" } = byId("play").dataset;

try {
  const [game, module] = await Promise.all([fetchGame(name), loadModule(name)]);
  const session = new Session(game, module);
  const board = mountStage(session);
  mountBanner(session);
  mountScoreboard(session);
  mountSeat(session);
  mountTimeline(session);
  mountSheet(session);
  mountSetup(session);
  mountHelp(session);
  mountReview(session);
  mountSharing(session);
  mountNarrator(session);
  const takeKeys = mountInput(session, board);

  await enterFromAddress(session, mode, subject);
  takeKeys(takeEarlyKeys());
} catch (error) {
  takeEarlyKeys();
  showFailure(messageOf(error), name);
}
