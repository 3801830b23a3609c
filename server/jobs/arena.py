"""The benches that visitors have started. Each runs in a low-priority worker, and outlasts a restart."""

import gzip
import shutil
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic

from msgspec.structs import replace

from ai.arena.plan import Plan
from games.errors import InputError
from server import runtime
from server.agents.process import Channel, WorkerError
from server.errors import NotFound, Unavailable
from server.jobs.arena_files import REPLAY_PREFIX, RunFiles
from server.jobs.arena_request import RunRequest
from server.rates import Quota, RateLimit
from server.services import Services
from server.storage.arena_runs import Run, delete_run, load_runs, run_to_forget, save_run

RUNS_AT_ONCE = 2
MAX_SECONDS = 60 * 60
LOWEST_NICENESS = 19

_REPLY_SECONDS = 600
"""The worker answers within a second, unless the rooms leave it no time."""
_AGENTS_WAIT_SECONDS = 120
"""How long a run that a restart cut short waits for a large folder of agents to be read."""


class Runs:
    def __init__(self, services: Services) -> None:
        self._services, self._database = services, services.database
        self._scratch = TemporaryDirectory(prefix="pentacade-arena-", ignore_cleanup_errors=True)
        # Where the database is only in memory, the files do not outlast it.
        self._folder = Path(self._scratch.name) if self._database.problem else services.config.data / "arena"
        self._quota = Quota("arena runs", 1, RUNS_AT_ONCE)
        self._rate = RateLimit("arena runs", rate=0.5, burst=10)
        self._closed = False
        self._runs = {run.id: run for run in self._database.run(load_runs)}
        services.library.replay_files[REPLAY_PREFIX] = self._read_replay
        for run in self._runs.values():
            if run.running:
                runtime.spawn(self._continue, run)

    def start(self, visitor: str, request: RunRequest) -> Run:
        plan = request.plan(self._services.catalogue, self._services.library)
        self._rate.check(visitor)
        self._quota.take(visitor)
        run = Run(visitor=visitor, request=request.model_dump(), total=plan.total_games)
        self._runs[run.id] = run
        self._save(run)
        runtime.spawn(self._play, run, plan)
        return run

    def find(self, key: str) -> Run:
        if key not in self._runs:
            raise NotFound("that arena run is no longer kept")
        return self._runs[key]

    def of(self, visitor: str) -> list[Run]:
        """Returns a visitor's runs, newest first."""
        return [run for run in reversed(self._runs.values()) if run.visitor == visitor]

    def files(self, run: Run) -> RunFiles:
        return RunFiles(self._folder.absolute() / run.id)

    def stop(self, run: Run, why: str) -> None:
        if run.running and not run.notice:
            run.notice = why
            self._save(run)

    def forget(self, run: Run) -> None:
        if run.running:
            raise InputError("cancel the run before deleting it")
        self._database.run(lambda connection: delete_run(connection, run.id))
        self._runs.pop(run.id, None)
        runtime.off_hub(shutil.rmtree, self.files(run).folder, True)

    def close(self) -> None:
        """Leaves the runs that are under way to be continued at the next start."""
        self._closed = True
        self._scratch.cleanup()

    def _continue(self, run: Run) -> None:
        request, deadline = RunRequest(**run.request), monotonic() + _AGENTS_WAIT_SECONDS
        while not (run.notice or self._closed):
            try:
                plan = request.plan(self._services.catalogue, self._services.library)
                self._quota.take(run.visitor)
            except InputError as error:
                if monotonic() > deadline or not self._services.config.agents:
                    run.notice = f"The server was restarted, and the run could not go on: {error}."
                runtime.sleep(1)
            else:
                self._play(run, plan)
                return
        self._end(run)

    def _play(self, run: Run, plan: Plan) -> None:
        scratch = Path(self._scratch.name, f"scratch-{run.id}")
        try:
            scratch.mkdir()
            with (
                self._services.pool.dedicated("server.jobs.arena_worker", LOWEST_NICENESS) as worker,
                closing(worker.open(_REPLY_SECONDS)) as channel,
            ):
                folders = {"folder": str(self.files(run).folder), "scratch": str(scratch)}
                run.finished = channel.call("start", _REPLY_SECONDS, plan=plan.model_dump(), **folders)
                self._follow(run, channel)
        except (WorkerError, InputError, OSError) as error:
            if not self._closed:  # The error may name the server's files.
                runtime.log.warning("An arena run failed: %s", error)
                run.notice = "The run failed; the server's terminal has the details."
        finally:
            self._quota.give_back(run.visitor)
            self._end(run)
            runtime.off_hub(shutil.rmtree, scratch, True)

    def _follow(self, run: Run, channel: Channel) -> None:
        deadline = monotonic() + MAX_SECONDS
        while run.finished < run.total and not run.notice:
            progress = channel.call("advance", _REPLY_SECONDS)
            run.finished = progress["finished"]
            if progress["written"]:
                run.edition += 1
                self._save(run)
            if monotonic() > deadline:
                self.stop(
                    run, f"Stopped at the limit of {MAX_SECONDS // 60} minutes; `pentacade bench` has none."
                )
        if run.finished:
            run.size = channel.call("finish", _REPLY_SECONDS)
            run.edition += 1
        if run.finished == run.total:
            run.notice = None

    def _end(self, run: Run) -> None:
        if self._closed:
            return
        run.running = False
        self._save(run)
        with suppress(Unavailable):
            while surplus := run_to_forget(self._runs.values()):
                self.forget(surplus)

    def _save(self, run: Run) -> None:
        """Stores the run as it is now. If that fails it plays on, and the next save makes up for it."""
        now = replace(run)
        with suppress(Unavailable):
            self._database.run(lambda connection: save_run(connection, now))

    def _read_replay(self, key: str) -> bytes | None:
        run, _, name = key.partition("-")
        if run not in self._runs or not (name.isascii() and name.isalnum()):
            return None
        packed = read_if_there(self.files(self._runs[run]).replay(name))
        return runtime.off_hub(gzip.decompress, packed) if packed else None


def read_if_there(path: Path) -> bytes | None:
    def read() -> bytes | None:
        with suppress(OSError):
            return path.read_bytes()
        return None

    return runtime.off_hub(read)
