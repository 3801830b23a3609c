"""Starts workers, picks one for each seat, and ends those that nobody needs."""

import os
from collections.abc import Hashable
from time import monotonic

from server import runtime
from server.workers.process import Worker
from server.workers.switchboard import Switchboard

AGENT_NICENESS = 5
BACKGROUND_NICENESS = 15
SEAT_MODULE = "ai.worker.seat"

_CORES = os.cpu_count() or 1
PLAIN_WORKERS = min(max(_CORES, 2), 4)
COMPILED_WORKERS = 2
"""Each holds Numba and the champions' weights, so memory sets their number."""
_IDLE_SECONDS = {"plain": 600, "compiled": 1800}
_OWN_IDLE_SECONDS = 30
_SWEEP_SECONDS = 5


class SeatWorker(Worker):
    def __init__(self, switchboard: Switchboard) -> None:
        super().__init__(switchboard, SEAT_MODULE, AGENT_NICENESS)
        self.loaded: set[Hashable] = set()
        """The agents that it has warmed up, or is warming up."""


class Pool:
    """Plain Python agents, compiled ones and each user's file have workers of their own.

    So a textbook agent never waits for a compiler, and a kernel never waits for the interpreter's lock.
    """

    def __init__(self) -> None:
        self._switchboard = Switchboard()
        self._groups: dict[Hashable, list[SeatWorker]] = {}
        self._dedicated: list[Worker] = []
        self._closed = False
        runtime.spawn(self._sweep)

    def for_built_in(self, game: str, name: str, compiled: bool) -> Worker:
        if compiled:
            return self._place("compiled", COMPILED_WORKERS, (game, name))
        return self._place("plain", PLAIN_WORKERS, game)

    def for_own(self, version: Hashable) -> Worker:
        """The one process of this version of a user's file."""
        return self._place(version, 1, version)

    def dedicated(self, module: str, niceness: int = BACKGROUND_NICENESS) -> Worker:
        """A process for the caller alone, who closes it. `module` offers a `Session`."""
        worker = Worker(self._switchboard, module, niceness)
        self._dedicated.append(worker)
        return worker

    def close(self) -> None:
        self._closed = True
        workers = [*self._dedicated, *(worker for group in self._groups.values() for worker in group)]
        self._switchboard.close()
        for worker in workers:
            worker.close()
        for worker in workers:
            worker.wait()

    def _place(self, key: Hashable, size: int, agent: Hashable) -> Worker:
        group = self._groups[key] = [worker for worker in self._groups.get(key, []) if worker.alive]
        # An agent that has yet to warm up keeps clear of other seats if it can, since it may have to compile.
        ready = [
            worker for worker in group if not worker.calls and (agent in worker.loaded or not worker.channels)
        ]
        if not ready and len(group) < size:
            ready = [SeatWorker(self._switchboard)]
            group += ready
        worker = min(ready or group, key=lambda each: (each.calls, agent not in each.loaded, each.channels))
        worker.loaded.add(agent)
        worker.last_used = monotonic()
        return worker

    def _sweep(self) -> None:
        while not self._closed:
            for key, group in list(self._groups.items()):
                patience = _IDLE_SECONDS.get(str(key), _OWN_IDLE_SECONDS)
                for worker in group:
                    if not worker.channels and monotonic() - worker.last_used > patience:
                        worker.close()
                if not any(worker.alive for worker in group):
                    del self._groups[key]
            self._dedicated = [worker for worker in self._dedicated if worker.alive]
            runtime.sleep(_SWEEP_SECONDS)
