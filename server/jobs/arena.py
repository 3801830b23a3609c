"""The benches that visitors have started. Each runs in a low-priority worker of its own."""

import secrets
import shutil
from contextlib import closing
from pathlib import Path
from tempfile import mkdtemp
from time import monotonic
from typing import Any

from ai.arena.plan import Plan
from games.errors import InputError
from server import runtime
from server.agents.pool import Pool
from server.agents.process import Channel, WorkerError
from server.errors import NotFound
from server.rates import Quota, RateLimit

FORMATS = ("json", "csv", "html")
RUNS_AT_ONCE = 2
RUNS_KEPT = 30
MAX_SECONDS = 30 * 60
UNATTENDED_SECONDS = 5 * 60

_LOWEST_PRIORITY = 19
_REPLY_SECONDS = 600
"""The worker answers within a second, unless the rooms leave it no time."""


class Run:
    def __init__(self, owner: str, plan: Plan) -> None:
        self.owner = owner
        self.running = True
        self._plan = plan
        self._total = plan.games * len(plan.agents)
        self._finished = 0
        self._report = ""
        self._edition = 0
        self._notice: str | None = None
        self._folder: Path | None = None
        self._began = self._watched = monotonic()

    def status(self, edition_seen: int | None) -> dict[str, Any]:
        self._watched = monotonic()
        return {
            "running": self.running,
            "finished": self._finished,
            "total": self._total,
            "notice": self._notice,
            "downloads": FORMATS if self._has_files() else (),
            "edition": self._edition,
            "report": None if edition_seen == self._edition else self._report,
        }

    def file(self, kind: str) -> Path:
        if kind not in FORMATS or not self._has_files():
            raise NotFound("this run has no such file; its files are written when it ends")
        return self._path(kind)

    def stop(self, why: str) -> None:
        if self.running:
            self._notice = self._notice or why

    def play(self, pool: Pool) -> None:
        try:
            with (
                pool.dedicated("ai.arena.session", _LOWEST_PRIORITY) as worker,
                closing(worker.open(_REPLY_SECONDS)) as channel,
            ):
                self._follow(channel)
        except (WorkerError, InputError, OSError) as error:
            self._notice = f"The run failed: {error}."
            self.discard()
        finally:
            self.running = False

    def discard(self) -> None:
        if self._folder:
            shutil.rmtree(self._folder, ignore_errors=True)
            self._folder = None

    def _follow(self, channel: Channel) -> None:
        self._folder = Path(mkdtemp(prefix="pentacade-arena-"))
        channel.call("start", _REPLY_SECONDS, plan=self._plan.model_dump(), scratch=str(self._folder))
        while self._finished < self._total and not self._notice:
            progress = channel.call("advance", _REPLY_SECONDS)
            self._finished = progress["finished"]
            self._publish(progress["report"])
            if monotonic() > self._began + MAX_SECONDS:
                self.stop(f"Stopped at the limit of {MAX_SECONDS // 60} minutes; `pentacade bench` has none.")
            elif monotonic() > self._watched + UNATTENDED_SECONDS:
                self.stop("Stopped, since its page was closed.")
        if self._finished:
            files = {kind: str(self._path(kind)) for kind in FORMATS}
            self._publish(channel.call("finish", _REPLY_SECONDS, files=files))
        if self._finished == self._total:
            self._notice = None

    def _publish(self, report: str | None) -> None:
        if report:
            self._report = report
            self._edition += 1

    def _has_files(self) -> bool:
        return self._folder is not None and self._finished > 0 and not self.running

    def _path(self, kind: str) -> Path:
        assert self._folder
        return self._folder / f"pentacade-{self._plan.conditions.game}-results.{kind}"


class Runs:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._runs: dict[str, Run] = {}
        self._quota = Quota("arena runs", 1, RUNS_AT_ONCE)
        self._rate = RateLimit("arena runs", rate=0.5, burst=10)

    def start(self, visitor: str, plan: Plan) -> str:
        self._rate.check(visitor)
        self._quota.take(visitor)
        ended = [key for key, run in self._runs.items() if not run.running]
        for key in ended[:-RUNS_KEPT]:
            self._runs.pop(key).discard()
        key = secrets.token_urlsafe(12)
        self._runs[key] = Run(visitor, plan)
        runtime.spawn(self._play, self._runs[key])
        return key

    def find(self, key: str) -> Run:
        if key not in self._runs:
            raise NotFound("that arena run is no longer kept")
        return self._runs[key]

    def running_for(self, visitor: str) -> str | None:
        return next((key for key, run in self._runs.items() if run.running and run.owner == visitor), None)

    def close(self) -> None:
        for run in self._runs.values():
            run.discard()

    def _play(self, run: Run) -> None:
        try:
            run.play(self._pool)
        finally:
            self._quota.give_back(run.owner)
