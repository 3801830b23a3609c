"""Starts workers, picks one for each seat, and ends those that nobody needs."""

import os
from collections import defaultdict
from contextlib import closing, suppress
from time import monotonic

from server import runtime
from server.agents.process import Worker, WorkerError
from server.agents.scheduler import Scheduler

AGENT_NICENESS = 5
LOW_PRIORITY_NICENESS = 10
"""Far below any live game, yet high enough for a busy machine to answer a person who waits."""
BACKGROUND_NICENESS = 15
SEAT_MODULE = "ai.runtime.session"

CORES = os.cpu_count() or 1
PLAIN_WORKERS = min(max(CORES, 2), 4)
COMPILED_WORKERS = 2
"""Each holds Numba and the champions' weights, so memory sets their number."""
_IDLE_SECONDS = 1800
_SWEEP_SECONDS = 5
_WARM_UP_SECONDS = 60


class Pool:
    """Plain Python agents, compiled ones and the referees of outside ones have workers of their own.

    So a textbook agent never waits for a compiler, and a kernel never waits for the interpreter's lock.
    """

    def __init__(self) -> None:
        self._groups: dict[str, list[Worker]] = defaultdict(list)
        self._homes: dict[str, Worker] = {}
        self._closed = False
        self.scheduler = Scheduler(CORES)
        runtime.spawn(self._sweep)

    def start_plain_workers(self) -> None:
        """Starts them ahead of the first move, which then waits for no import. They are never idled out."""
        while len(self._groups["plain"]) < PLAIN_WORKERS:
            runtime.spawn(_warm_up, self._start("plain"))

    def for_plain(self) -> Worker:
        return self._least_busy("plain", PLAIN_WORKERS)

    def for_compiled(self, game: str) -> Worker:
        """Returns the one worker that loads this game's kernels and weights. They use every core."""
        if game not in self._homes or not self._homes[game].alive:
            self._homes[game] = self._least_busy("compiled", COMPILED_WORKERS)
        return self._homes[game]

    def for_outside(self) -> Worker:
        """Returns the worker that starts outside agents' processes, and checks what they say."""
        worker = self._least_busy("outside", 1)
        if worker.channels >= (most := runtime.capacity().outside_agents):
            raise WorkerError(f"{most} of the folder's agents are playing already")
        return worker

    def for_background(self, has_kernels: bool) -> Worker:
        """Returns a worker of low priority, which no live game shares."""
        return self._least_busy(
            "background compiled" if has_kernels else "background", 1, LOW_PRIORITY_NICENESS
        )

    def has_prepared(self, game: str, name: str) -> bool:
        home = self._homes.get(game)
        return home is not None and home.alive and (game, name) in home.prepared

    def dedicated(self, module: str, niceness: int = BACKGROUND_NICENESS) -> Worker:
        """Returns a process for the caller alone, who closes it. `module` offers a `Session`."""
        return self._start("dedicated", module, niceness)

    def close(self) -> None:
        self._closed = True
        workers = [worker for group in self._groups.values() for worker in group]
        for worker in workers:
            worker.close()
        for worker in workers:
            worker.wait()

    def _start(self, group: str, module: str = SEAT_MODULE, niceness: int = AGENT_NICENESS) -> Worker:
        if self._closed:
            raise WorkerError("the server is stopping")
        try:
            self._groups[group].append(worker := Worker(module, niceness))
        except OSError as error:
            raise WorkerError(f"no process could be started for it: {error.strerror}") from None
        return worker

    def _least_busy(self, name: str, size: int, niceness: int = AGENT_NICENESS) -> Worker:
        group = [worker for worker in self._groups[name] if worker.alive]
        if len(group) < size and all(worker.channels for worker in group):
            return self._start(name, niceness=niceness)
        return min(group, key=lambda worker: (worker.calls, worker.channels))

    def _sweep(self) -> None:
        while not self._closed:
            for name, group in self._groups.items():
                for worker in group:
                    is_idle = not worker.channels and monotonic() > worker.last_used + _IDLE_SECONDS
                    if not worker.alive or (is_idle and name not in ("plain", "dedicated")):
                        worker.close()
                group[:] = [worker for worker in group if worker.alive]
            runtime.sleep(_SWEEP_SECONDS)


def _warm_up(worker: Worker) -> None:
    with suppress(WorkerError), closing(worker.open()) as channel:
        channel.call("warm_up", _WARM_UP_SECONDS)
