"""One training run in the lab, in a low-priority worker of its own."""

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from time import monotonic

from ai.training.request import Request
from games.errors import InputError
from server import runtime
from server.agents.process import Channel, WorkerError
from server.errors import Unavailable
from server.lab.curve import Curve
from server.lab.exhibit import Exhibit
from server.quick_json import encode
from server.services import Services
from server.sockets.audience import Audience

NAMESPACE = "/lab"
MAX_TRAINING_SECONDS = 20 * 60
MAX_LIFE_SECONDS = 2 * 3600

_PACED_SLICE_SECONDS = 0.1
_SLICE_SHARE = 0.15
"""A slice adds at most this share of the steps so far, or the curve's start would be a single jump."""
_SMALLEST_SLICE = 50
_CURVE_SECONDS = 0.25


class Experiment:
    def __init__(
        self, services: Services, request: Request, pace: float | None, ended: Callable[[], None]
    ) -> None:
        """`pace` is in steps a second, and None is flat out. `ended` is called once, when it is closed."""
        try:
            self._scratch = tempfile.mkdtemp(prefix="pentacade-lab-")
        except OSError as error:
            raise Unavailable(f"the lab cannot write its working files: {error.strerror}") from None
        self.request = request
        self.audience = Audience(NAMESPACE)
        self.status = "warming"
        self._limits = services.config.limits
        self._worker = services.pool.dedicated("ai.training.lab")
        self._channel: Channel | None = None
        self._ended: Callable[[], None] | None = ended
        self._pace = pace
        self._progress = {"steps": 0, "seconds": 0}
        self._error: str | None = None
        self._curve, self._exhibit = Curve(), Exhibit(request)
        self._curve_shown, self._curve_due = self._curve.encoded, 0.0
        self._card = encode(request._asdict())
        self._alarm = runtime.Alarm()
        self._slice_due = 0.0
        self._publish()
        runtime.spawn(self._work)
        runtime.spawn(self._show)

    def set_pace(self, pace: float | None) -> None:
        self._pace, self._slice_due = pace, 0
        self._alarm.ring()

    def pause(self, on: bool) -> None:
        if self.status in ("training", "paused"):
            self.status = "paused" if on else "training"
            self._alarm.ring()
            self._publish()

    def save(self, path: Path) -> None:
        if not self._channel or not self._progress["steps"] or self.status == "stopped":
            raise InputError("this run has nothing to save")
        try:
            self._channel.call("save", self._limits.move_seconds, path=str(path))
        except WorkerError as error:
            raise InputError(f"the weights could not be saved: {error}") from None

    def close(self, why: str | None = None) -> None:
        if self._ended:
            ended, self._ended = self._ended, None
            self.status, self._error = "stopped", why
            self._worker.close()
            self._alarm.ring()
            self._publish()
            shutil.rmtree(self._scratch, ignore_errors=True)
            ended()

    def _work(self) -> None:
        try:
            self._channel = channel = self._worker.open()
            channel.call(
                "begin", self._limits.warm_up_seconds, request=self.request._asdict(), scratch=self._scratch
            )
            self.status = "training"
            while self._ended:
                if self._exhibit.runs_low and self.audience:
                    self._exhibit.fetch(channel, self._limits.move_seconds)
                if self.status == "training" and monotonic() >= self._slice_due:
                    self._train(channel)
                else:
                    self._alarm.wait(self._slice_due - monotonic() if self.status == "training" else None)
        except (WorkerError, InputError) as error:
            self.close(f"Training stopped: {error}")
        finally:
            if self._channel:
                self._channel.close()

    def _train(self, channel: Channel) -> None:
        began, before = monotonic(), self._progress["steps"]
        most = max(_SMALLEST_SLICE, before * _SLICE_SHARE)
        if self._pace:
            most = min(most, self._pace * _PACED_SLICE_SECONDS)
        reply = channel.call("advance", self._limits.warm_up_seconds, most=max(1, round(most)))
        if (score := reply.pop("score")) is not None:
            self._curve.add(reply["steps"], score)
        self._progress = reply
        if self._pace:
            self._slice_due = began + (reply["steps"] - before) / self._pace
        if reply["seconds"] >= MAX_TRAINING_SECONDS and self._ended:
            self.status = "finished"

    def _show(self) -> None:
        began = watched = monotonic()
        while self._ended:
            if self.audience:
                watched = monotonic()
            if monotonic() - watched > self._limits.idle_seconds or monotonic() - began > MAX_LIFE_SECONDS:
                self.close("This run was put away, to make room for others.")
                return
            seconds = self._exhibit.step()
            self._publish()
            self._alarm.ring()
            runtime.sleep(seconds)

    def _publish(self) -> None:
        if monotonic() >= self._curve_due or self.status != "training":
            self._curve_shown, self._curve_due = self._curve.encoded, monotonic() + _CURVE_SECONDS
        self.audience.publish(
            {"status": self.status, "error": self._error, "pace": self._pace, **self._progress},
            card=self._card,
            curve=self._curve_shown,
            scene=self._exhibit.scene,
            insight=self._exhibit.insight,
        )
