"""The benches that visitors have started. Each runs in a low-priority worker, under a lease.

A run is stored as it goes, so that any server can show it, and one can go on with it after a stop. So one
that finds no place waits in the database, and one that gives its place up loses only the games being played.
"""

import gzip
import shutil
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic

from msgspec.structs import replace

from ai.arena.plan import Plan
from ai.saving import save
from games.errors import InputError
from server import runtime
from server.agents.process import Channel, WorkerError
from server.clients import Standing
from server.errors import HeldElsewhere, NotFound, TooMany, Unavailable
from server.jobs import arena_files as files
from server.jobs.arena_request import RunRequest
from server.rates import RateLimit
from server.services import Services
from server.storage.arena_runs import Run, delete_run, load_file, load_runs, run_to_forget, save_run
from server.storage.leases import Lease

RUNS_AT_ONCE = 2
MAX_UNDER_WAY = 60
"""With those that wait for a place."""
MAX_SECONDS = 60 * 60
LOWEST_NICENESS = 19

_LEASE = "arena:"
_REPLY_SECONDS = 600
"""The worker answers within a second, unless the rooms leave it no time."""
_AGENTS_WAIT_SECONDS = 120
"""How long a run that a restart cut short waits for a large folder of agents to be read."""


class Runs:
    def __init__(self, services: Services) -> None:
        self._services, self._database, self._leases = services, services.database, services.leases
        self._scratch = TemporaryDirectory(prefix="pentacade-arena-", ignore_cleanup_errors=True)
        self._clients = services.clients
        self._starting, self._sharing = runtime.new_lock(), runtime.new_lock()
        self._rate = RateLimit("arena runs", rate=0.5, burst=10)
        self._closed = False
        self._playing: dict[str, Run] = {}
        """The runs that this server has under way."""
        self._giving_way: Run | None = None
        services.library.replay_files[files.REPLAY_PREFIX] = self._read_replay
        services.leases.on_beat.append(self._share_places)

    def start(self, visitor: str, request: RunRequest) -> Run:
        plan = request.plan(self._services.catalogue, self._services.library)
        self._rate.check(visitor, self._clients.standing(visitor))
        self._clients.note_presence(visitor)
        with self._starting:
            under_way = self._database.browse(partial(load_runs, running=True))
            if any(each.visitor == visitor for each in under_way):
                raise TooMany("you already have as many arena runs as one visitor may (1)")
            if len(under_way) >= MAX_UNDER_WAY:
                self._shorten_queue(visitor, under_way)
            run = Run(visitor=visitor, request=request.model_dump(), total=plan.total_games)
            self._database.run(partial(save_run, run=run, folder=self._folder(run)))
        with suppress(Unavailable):
            self._share_places()
        return run

    def is_waiting(self, run: Run) -> bool:
        is_here = run.id in self._playing
        return run.running and not is_here and not self._leases.other_holder(_LEASE + run.id)

    def find(self, key: str) -> Run:
        if found := self._database.browse(partial(load_runs, id=key)):
            return found[0]
        raise NotFound("that arena run is no longer kept")

    def of(self, visitor: str) -> list[Run]:
        """Returns a visitor's runs, newest first."""
        return self._database.browse(partial(load_runs, visitor=visitor))[::-1]

    def all(self) -> list[Run]:
        return self._database.browse(load_runs)[::-1]

    def read(self, run: str, name: str) -> bytes | None:
        return self._database.browse(partial(load_file, run=run, name=name))

    def stop(self, run: Run, why: str) -> None:
        """Raises HeldElsewhere if another server is playing it."""
        if run.running:
            self._hold(run.id, why)
        if (playing := self._playing.get(run.id)) and not playing.notice:
            playing.notice = why

    def forget(self, run: Run) -> None:
        if run.running:
            raise InputError("cancel the run before deleting it")
        self._database.run(partial(delete_run, key=run.id))

    def close(self) -> None:
        """Leaves the runs that are under way to another server, or to the next start."""
        self._closed = True
        self._scratch.cleanup()

    def _shorten_queue(self, visitor: str, under_way: list[Run]) -> None:
        """Ends a run that has not begun, to make space for this visitor's. Raises Unavailable."""
        owners = {
            run.id: run.visitor for run in under_way if not run.finished and run.id not in self._playing
        }
        while key := self._clients.job_to_displace(visitor, owners):
            del owners[key]
            with suppress(HeldElsewhere):
                self._hold(key, "It gave up its place in the queue, because the arena was full.")
                return
        raise Unavailable("the arena has all the runs that it can take")

    def _share_places(self) -> None:
        """Plays the runs that no server is playing, in order, but first those whose owners are there."""
        with self._sharing:
            under_way = self._database.browse(partial(load_runs, running=True))
            for run in sorted(under_way, key=lambda run: -self._clients.standing(run.visitor)):
                if self._closed:
                    return
                with suppress(HeldElsewhere):
                    if len(self._playing) < RUNS_AT_ONCE:
                        self._hold(run.id)
                    elif self.is_waiting(run):
                        self._make_way(run)
                        return

    def _make_way(self, waiting: Run) -> None:
        is_wanted = self._clients.standing(waiting.visitor) is Standing.PRESENT
        if is_wanted and not self._giving_way and not any(run.notice for run in self._playing.values()):
            owners = {key: run.visitor for key, run in self._playing.items()}
            if key := self._clients.job_to_displace(waiting.visitor, owners):
                self._giving_way = self._playing[key]

    def _hold(self, key: str, notice: str | None = None) -> None:
        """Goes on with a run that no server is playing, if this is one. With a `notice` it ends at once."""
        if key in self._playing:
            return
        lease = self._leases.take(_LEASE + key)
        found = self._database.browse(partial(load_runs, id=key, running=True))
        if key in self._playing:
            return
        if found:
            self._playing[key], found[0].notice = found[0], notice
            runtime.spawn(self._continue, found[0], lease)
        else:
            self._leases.release(lease)

    def _continue(self, run: Run, lease: Lease) -> None:
        request, deadline = RunRequest(**run.request), monotonic() + _AGENTS_WAIT_SECONDS
        while not (run.notice or self._closed or lease.is_lost):
            try:
                plan = request.plan(self._services.catalogue, self._services.library)
                if earlier := self.read(run.id, name := files.results("json", with_output=True)):
                    runtime.off_hub(save, self._folder(run) / name, earlier)
            except InputError as error:
                may_pass = self._services.config.agents or isinstance(error, Unavailable)
                if monotonic() > deadline or not may_pass:
                    run.notice = f"The run could not go on: {error}."
                runtime.sleep(1)
            else:
                self._play(run, lease, plan)
                return
        self._end(run, lease)

    def _play(self, run: Run, lease: Lease, plan: Plan) -> None:
        scratch = Path(self._scratch.name, f"scratch-{run.id}")
        try:
            scratch.mkdir()
            with (
                self._services.pool.dedicated("server.jobs.arena_worker", LOWEST_NICENESS) as worker,
                closing(worker.open(_REPLY_SECONDS)) as channel,
            ):
                folders = {"folder": str(self._folder(run)), "scratch": str(scratch)}
                order = {"plan": plan.model_dump(), "run": run.id, "cluster": self._services.config.cluster}
                run.finished = channel.call("start", _REPLY_SECONDS, **order, **folders)
                self._follow(run, lease, channel)
        except (WorkerError, InputError, OSError) as error:
            if not self._closed:  # The error may name the server's files.
                runtime.log.warning("An arena run failed: %s", error)
                run.notice = "The run failed; the server's terminal has the details."
        finally:
            runtime.off_hub(shutil.rmtree, scratch, True)
            self._end(run, lease)

    def _follow(self, run: Run, lease: Lease, channel: Channel) -> None:
        deadline = monotonic() + MAX_SECONDS
        while run.finished < run.total and not (run.notice or lease.is_lost or run is self._giving_way):
            progress = channel.call("advance", _REPLY_SECONDS)
            if progress["written"] or progress["finished"] > run.finished:
                run.finished, run.edition = progress["finished"], run.edition + progress["written"]
                with suppress(Unavailable):  # It plays on, and the next save makes up for this one.
                    self._save(run, lease)
            if monotonic() > deadline:
                run.notice = (
                    f"Stopped at the limit of {MAX_SECONDS // 60} minutes; `pentacade bench` has none."
                )
        channel.call("finish", _REPLY_SECONDS)
        run.edition += bool(run.finished)
        if run.finished == run.total:
            run.notice = None

    def _end(self, run: Run, lease: Lease) -> None:
        run.running = run is self._giving_way and not run.notice and run.finished < run.total
        while not (self._closed or lease.is_lost):
            try:
                self._save(run, lease)
                break
            except Unavailable:
                runtime.sleep(1)
        self._let_go(run, lease)
        with suppress(Unavailable):
            while surplus := run_to_forget(self._database.browse(load_runs)):
                self.forget(surplus)

    def _let_go(self, run: Run, lease: Lease) -> None:
        runtime.off_hub(shutil.rmtree, self._folder(run), True)
        self._leases.release(lease)
        del self._playing[run.id]
        if run is self._giving_way:
            self._giving_way = None

    def _save(self, run: Run, lease: Lease) -> None:
        """Stores the run and its new files, while its worker is not writing any. Raises Unavailable."""
        self._leases.write(lease, partial(save_run, run=replace(run), folder=self._folder(run)))
        runtime.off_hub(shutil.rmtree, self._folder(run), True)

    def _folder(self, run: Run) -> Path:
        """Returns where the files wait that are not yet stored."""
        return Path(self._scratch.name, run.id)

    def _read_replay(self, key: str) -> bytes | None:
        run, _, name = key.partition("-")
        packed = self.read(run, files.replay(name))
        return runtime.off_hub(gzip.decompress, packed) if packed else None
