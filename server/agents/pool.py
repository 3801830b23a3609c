"""Starts workers, picks one for each seat, and ends those that nobody needs."""

import os
from collections.abc import Hashable
from time import monotonic

from server import runtime
from server.agents.process import Worker
from server.agents.switchboard import Switchboard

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


class Pool:
    """Plain Python agents, compiled ones and each user's file have workers of their own.

    So a textbook agent never waits for a compiler, and a kernel never waits for the interpreter's lock.
    """

    def __init__(self) -> None:
        self._switchboard = Switchboard()
        self._groups: dict[Hashable, list[Worker]] = {}
        self._homes: dict[str, Worker] = {}
        self._dedicated: list[Worker] = []
        self._closed = False
        runtime.spawn(self._sweep)

    def for_plain(self) -> Worker:
        return self._least_busy("plain", PLAIN_WORKERS)

    def for_compiled(self, game: str) -> Worker:
        """A game's kernels and weights are loaded once. Kernels use every core from one process."""
        if game not in self._homes or not self._homes[game].alive:
            self._homes[game] = self._least_busy("compiled", COMPILED_WORKERS)
        return self._homes[game]

    def for_own(self, version: Hashable) -> Worker:
        """The one process of this version of a user's file."""
        return self._least_busy(version, 1)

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

    def _least_busy(self, key: Hashable, size: int) -> Worker:
        group = self._groups[key] = [worker for worker in self._groups.get(key, []) if worker.alive]
        if len(group) < size and all(worker.channels for worker in group):
            group.append(Worker(self._switchboard, SEAT_MODULE, AGENT_NICENESS))
        return min(group, key=lambda worker: (worker.calls, worker.channels))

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
