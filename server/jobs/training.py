"""One training run in the lab, in a low-priority worker of its own, and the game that its weights play."""

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from time import monotonic

from ai.training.request import Request
from games.errors import InputError
from games.registry import find_game
from server import runtime
from server.agents.process import Channel, WorkerError
from server.agents.remote import RemoteAgent
from server.errors import Unavailable
from server.jobs.curve import Curve
from server.live.autoplay import AutoPlay
from server.live.frames import NULL, Client, encode
from server.services import Services

MAX_TRAINING_SECONDS = 20 * 60
MAX_LIFE_SECONDS = 2 * 3600

_PACED_SLICE_SECONDS = 0.1
_SLICE_SHARE = 0.15
"""A slice adds at most this share of the steps so far, or the curve's start would be a single jump."""
_MIN_SLICE_STEPS = 50
_CURVE_SECONDS = 0.25
_WEIGHTS_SECONDS = 1
"""How often the board gets the newest weights."""
_MIN_MOVE_TICKS = 60
_REST_SECONDS = 0.8


class TrainingRun:
    def __init__(
        self, services: Services, request: Request, pace: float | None, on_close: Callable[[], None]
    ) -> None:
        """`pace` is in steps a second, and None is flat out."""
        try:
            self._weights = Path(tempfile.mkdtemp(prefix="pentacade-lab-"), "newest.npz")
        except OSError as error:
            raise Unavailable(f"the lab cannot write its working files: {error.strerror}") from None
        self.request = request
        self.clients: list[Client] = []
        self._services, self._limits, self._on_close = services, services.config.limits, on_close
        self._worker = services.pool.dedicated("ai.training.lab")
        self._channel: Channel | None = None
        self._board: AutoPlay | None = None
        self._status, self._pace = "warming", pace
        self._progress = {"steps": 0, "seconds": 0}
        self._error: str | None = None
        self._curve = Curve()
        self._large = {"card": encode(request._asdict()), "curve": encode([]), "scene": NULL, "thought": NULL}
        self._alarm = runtime.Alarm()
        self._slice_due = self._curve_due = self._weights_due = 0.0
        self._saved_steps = -1
        self._began = self._last_watched = monotonic()
        runtime.spawn(self._work)

    def join(self, client: Client) -> None:
        self.clients.append(client)
        self._attend()

    def leave(self, client: Client) -> None:
        self.clients.remove(client)
        self._attend()

    def set_pace(self, pace: float | None) -> None:
        self._pace, self._slice_due = pace, 0
        self._alarm.ring()

    def pause(self, on: bool) -> None:
        if self._status in ("training", "paused"):
            self._status = "paused" if on else "training"
            self._alarm.ring()
            self._publish()

    def save(self, path: Path) -> None:
        if not self._channel or not self._progress["steps"] or self._status == "stopped":
            raise InputError("this run has nothing to save")
        try:
            self._channel.call("save", self._limits.move_seconds, path=str(path))
        except WorkerError as error:
            raise InputError(f"the weights could not be saved: {error}") from None

    def close(self, why: str | None = None) -> None:
        if self._status != "stopped":
            self._status, self._error = "stopped", why
            self._worker.close()
            if self._board:
                self._board.close()
            self._alarm.ring()
            self._publish()
            shutil.rmtree(self._weights.parent, ignore_errors=True)
            self._on_close()

    def _attend(self) -> None:
        self._last_watched = monotonic()
        if self._board:
            self._board.watch(bool(self.clients))
        self._publish()

    def _work(self) -> None:
        try:
            self._channel = channel = self._worker.open()
            channel.call("begin", self._limits.warm_up_seconds, request=self.request._asdict())
            if self._status == "warming":
                self._status = "training"
            while self._status != "stopped":
                self._take_turn(channel)
        except (WorkerError, InputError) as error:
            self.close(f"Training stopped: {error}")
        finally:
            if self._channel:
                self._channel.close()

    def _take_turn(self, channel: Channel) -> None:
        now = monotonic()
        is_forgotten = not self.clients and now - self._last_watched > self._limits.idle_seconds
        if is_forgotten or now - self._began > MAX_LIFE_SECONDS:
            self.close("This run was put away, to make room for others.")
        elif self.clients and now >= self._weights_due and self._saved_steps != self._progress["steps"]:
            self._show_weights(channel)
        elif self._status == "training" and now >= self._slice_due:
            self._train(channel)
        else:
            wait = self._slice_due - now if self._status == "training" else _WEIGHTS_SECONDS
            self._alarm.wait(min(wait, _WEIGHTS_SECONDS))
        self._publish()

    def _train(self, channel: Channel) -> None:
        began, before = monotonic(), self._progress["steps"]
        most = max(_MIN_SLICE_STEPS, before * _SLICE_SHARE)
        if self._pace:
            most = min(most, self._pace * _PACED_SLICE_SECONDS)
        reply = channel.call("advance", self._limits.warm_up_seconds, most=max(1, round(most)))
        if (score := reply.pop("score")) is not None:
            self._curve.add(reply["steps"], score)
        self._progress = reply
        if self._pace:
            self._slice_due = began + (reply["steps"] - before) / self._pace
        if reply["seconds"] >= MAX_TRAINING_SECONDS and self._status != "stopped":
            self._status = "finished"

    def _show_weights(self, channel: Channel) -> None:
        """Goes through a real file, so that what plays here is what a saved agent will be."""
        channel.call("save", self._limits.move_seconds, path=str(self._weights))
        self._saved_steps, self._weights_due = self._progress["steps"], monotonic() + _WEIGHTS_SECONDS
        if self._board:
            self._board.is_outdated = True
        elif self._status != "stopped":
            self._board = AutoPlay(
                find_game(self.request.game),
                self.request.settings,
                [self.request.agent],
                self._open_agent,
                self._show_board,
                rest_seconds=_REST_SECONDS,
                min_move_ticks=_MIN_MOVE_TICKS,
                explain=True,
            )
            self._attend()

    def _open_agent(self, name: str, seed: int) -> RemoteAgent:
        catalogue = self._services.catalogue
        return RemoteAgent(catalogue, catalogue.with_weights(self.request.game, name, self._weights), seed)

    def _show_board(self) -> None:
        if self._board:
            runner = self._board.runner
            shown = {"scene": runner.encode_scene(), "thought": runner.scene.thought(runner.live, None)}
            self._large = self._large | shown
            self._publish()

    def _publish(self) -> None:
        if monotonic() >= self._curve_due or self._status != "training":
            self._large = self._large | {"curve": encode(self._curve.points)}
            self._curve_due = monotonic() + _CURVE_SECONDS
        fields = {"status": self._status, "error": self._error, "pace": self._pace, **self._progress}
        for client in self.clients:
            client.frames.show(fields, self._large)
