"""One spell of training in the lab: a low-priority worker, whose checkpoints go to the database."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import monotonic
from typing import Any, Literal

from msgspec.structs import replace

from games.errors import InputError
from server import runtime
from server.agents.process import Channel, Worker, WorkerError
from server.jobs.curve import Curve
from server.services import Services
from server.storage.lab_runs import LabRun, RunFiles, load_files, make_room, save_run
from server.storage.leases import Lease, LeaseLost

MAX_TRAINING_SECONDS = 20 * 60
MAX_LIFE_SECONDS = 2 * 3600
CHECKPOINT_SECONDS = 5

_PACED_SLICE_SECONDS = 0.1
_SLICE_SHARE = 0.15
"""A slice adds at most this share of the steps so far, or the curve's start would be a single jump."""
_MIN_SLICE_STEPS = 50
_WEIGHTS_SECONDS = 1
"""How often the weights file is brought up to date."""


def lease_name(visitor: str) -> str:
    """A visitor's sockets reach whichever server holds the lease of this name."""
    return f"visitor:{visitor}"


class Training:
    """Trains `run`, and changes it as it goes, until it is stopped or its time is up.

    The newest weights are in the file `weights`. `on_change` may not wait.
    """

    def __init__(
        self,
        services: Services,
        run: LabRun,
        weights: Path,
        pace: float | None,
        on_change: Callable[[], None],
    ) -> None:
        """`pace` is in steps a second, and None is flat out."""
        self.status: Literal["warming", "training", "paused", "stopped", "finished"] = "warming"
        self.error: str | None = None
        self.began = monotonic()
        self.is_stopping = self.has_ended = False
        self.written_steps = self.stored_steps = run.steps
        """How far the weights file and the database have got."""
        self._services, self._limits, self._on_change = services, services.config.limits, on_change
        self._run, self._pace, self._curve = run, pace, Curve(run.curve)
        self._weights, self._checkpoint = weights, weights.with_suffix(".checkpoint")
        self._last_second = run.seconds + MAX_TRAINING_SECONDS
        self._lease: Lease | None = None
        self._worker: Worker | None = None
        self._channel: Channel | None = None
        self._alarm, self._working = runtime.Alarm(), runtime.new_lock()
        self._slice_due = self._weights_due = self._checkpoint_due = 0.0
        self._is_abandoned = False
        runtime.spawn(self._work)

    def set_pace(self, pace: float | None) -> None:
        self._pace, self._slice_due = pace, 0
        self._alarm.ring()

    def pause(self, on: bool) -> None:
        if self.status in ("training", "paused"):
            self.status, self._checkpoint_due = "paused" if on else "training", 0
            self._alarm.ring()
            self._on_change()

    def stop(self) -> None:
        """Ends it once all that it has learnt is stored, without waiting for that."""
        self.is_stopping, self._checkpoint_due = True, 0
        self._alarm.ring()
        if self.status == "warming":
            self.abandon()

    def abandon(self) -> None:
        """Ends it without storing any more."""
        self.is_stopping = self._is_abandoned = True
        self._alarm.ring()
        if self._worker:
            self._worker.close()

    def newest_weights(self) -> bytes | None:
        """Returns None if there are none but those that are stored. Raises InputError."""
        with self._working:
            if self.has_ended or self._run.steps == self.stored_steps:
                return None
            try:
                self._write_weights()
                return runtime.off_hub(self._weights.read_bytes)
            except (WorkerError, OSError):
                raise InputError("the weights could not be read from the trainer") from None

    def _work(self) -> None:
        try:
            self._begin()
            while not self._is_abandoned:
                with self._working:
                    wait = self._take_turn()
                if wait is None:
                    break
                self._on_change()
                self._alarm.wait(wait)
        except (WorkerError, InputError, OSError) as error:
            if not self._is_abandoned:
                self.error = f"Training stopped: {getattr(error, 'strerror', None) or error}"
        finally:
            for part in (self._worker, self._channel):
                if part:
                    part.close()
            if self._lease:
                self._services.leases.release(self._lease)
            self.status = "finished" if self._is_out_of_time() else "stopped"
            self.has_ended = True
            self._on_change()

    def _begin(self) -> None:
        services, run = self._services, self._run
        self._lease = services.leases.take(lease_name(run.visitor))
        if run.steps:
            files = services.database.browse(partial(load_files, key=run.id))
            runtime.off_hub(self._checkpoint.write_bytes, files.checkpoint)
        else:
            services.database.run(make_room)
        if self._is_abandoned:
            return
        self._worker = services.pool.dedicated("ai.training.lab")
        self._channel = self._worker.open()
        resumed = str(self._checkpoint) if run.steps else None
        self._call("begin", request=run.request._asdict(), checkpoint=resumed)
        self.status, self.began = "training", monotonic()

    def _take_turn(self) -> float | None:
        """Does whatever is due. Returns the seconds until more may be, or None at the end."""
        now, steps = monotonic(), self._run.steps
        if self._is_out_of_time() and not self.is_stopping:
            self.stop()
        if now >= self._checkpoint_due and steps and (self.is_stopping or steps != self.stored_steps):
            # If the database refuses, the worker stays, and with it all that is not stored.
            return None if self._store() else 0
        if self.is_stopping:
            return _WEIGHTS_SECONDS if steps else None
        if now >= self._weights_due and steps != self.written_steps:
            self._write_weights()
        elif self.status == "training" and now >= self._slice_due:
            self._train()
        else:
            return min(self._slice_due - now, _WEIGHTS_SECONDS) if self.status == "training" else 1
        return 0

    def _is_out_of_time(self) -> bool:
        return self._run.seconds >= self._last_second or monotonic() > self.began + MAX_LIFE_SECONDS

    def _train(self) -> None:
        run = self._run
        began, before = monotonic(), run.steps
        most = max(_MIN_SLICE_STEPS, before * _SLICE_SHARE)
        if self._pace:
            most = min(most, self._pace * _PACED_SLICE_SECONDS)
        run.steps, run.seconds, score = self._call("advance", most=max(1, round(most)))
        if score is not None:
            self._curve.add(run.steps, score)
        if self._pace:
            self._slice_due = began + (run.steps - before) / self._pace

    def _write_weights(self) -> None:
        self._call("save", weights=str(self._weights), checkpoint=None)
        self.written_steps, self._weights_due = self._run.steps, monotonic() + _WEIGHTS_SECONDS

    def _store(self) -> bool:
        """Returns True if it has stored the run as stopped."""
        assert self._lease
        run = replace(
            self._run, curve=list(self._run.curve), running=not self.is_stopping, updated=time.time()
        )
        self._checkpoint_due = monotonic() + CHECKPOINT_SECONDS
        try:
            self._call("save", weights=str(self._weights), checkpoint=str(self._checkpoint))
            self.written_steps = run.steps
            files = runtime.off_hub(
                lambda: RunFiles(self._weights.read_bytes(), self._checkpoint.read_bytes())
            )
            self._services.leases.write(self._lease, partial(save_run, run=run, files=files))
        except LeaseLost:
            raise
        except InputError as error:
            self.error = f"This run is not stored yet, and the lab keeps trying: {error}"
            return False
        self.error, self.stored_steps = None, run.steps
        return not run.running

    def _call(self, method: str, /, **arguments: object) -> Any:
        assert self._channel
        return self._channel.call(method, self._limits.warm_up_seconds, **arguments)
