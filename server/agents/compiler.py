"""Fills the kernel cache from start-up, with whatever someone is waiting for first."""

from collections.abc import Callable
from contextlib import closing

from ai.registry import PACKAGES, agents_of
from ai.runtime.compiled import forget_kernels, needs_compiling
from ai.runtime.entrant import Entrant
from games.errors import InputError
from server import runtime
from server.agents.pool import CORES, SEAT_MODULE, Pool
from server.agents.process import Worker, WorkerError, WorkerLost

_NICENESS = 10
"""Below the agents that are playing. Lower still would starve it, and it cannot be raised again."""
_MAX_PROCESSES = min(CORES, 4)
_POLL_SECONDS = 0.05


class Compiler:
    """Each game's agents share kernels, so one process prepares them all, one after another.

    While nobody waits, one game is compiled at a time. It is dropped for any that someone does wait for,
    and keeps the kernels that it had finished.
    """

    def __init__(self, pool: Pool, seconds: float) -> None:
        self._pool, self._seconds = pool, seconds
        self._pending = [
            (game, name) for game in PACKAGES for name in agents_of(game) if needs_compiling(game, name)
        ]
        self._awaited: list[tuple[str, str]] = []
        self._workers: dict[str, Worker] = {}
        runtime.spawn(self._schedule)

    def is_pending(self, game: str, name: str) -> bool:
        return (game, name) in self._pending

    def wait(self, game: str, name: str, is_urgent: bool, is_wanted: Callable[[], bool]) -> None:
        """Returns once the agent's kernels are in the cache, or have failed to compile, or are not wanted."""
        if is_urgent:
            self._awaited.append((game, name))
        while self.is_pending(game, name) and is_wanted():
            runtime.sleep(_POLL_SECONDS)
        if is_urgent:
            self._awaited.remove((game, name))

    def close(self) -> None:
        self._pending.clear()

    def _schedule(self) -> None:
        try:
            while self._pending:
                awaited = [game for game, name in self._awaited if self.is_pending(game, name)]
                under_way = next(iter(self._workers), self._pending[0][0])
                games = list(dict.fromkeys(awaited))[:_MAX_PROCESSES] or [under_way]
                for game in self._workers.keys() - games:
                    self._workers.pop(game).close()
                for game in games - self._workers.keys():
                    self._workers[game] = self._pool.dedicated(SEAT_MODULE, _NICENESS)
                    runtime.spawn(self._compile, game, self._workers[game])
                runtime.sleep(_POLL_SECONDS)
        finally:
            self.close()

    def _compile(self, game: str, worker: Worker) -> None:
        while self._workers.get(game) is worker:
            jobs = [
                job for job in (*self._awaited, *self._pending) if job[0] == game and job in self._pending
            ]
            if not jobs or not worker.alive:
                self._workers.pop(game).close()
                return
            try:
                with closing(worker.open()) as channel:
                    entrant = Entrant.built_in(jobs[0][1]).model_dump()
                    channel.call("begin", self._seconds, game=game, entrant=entrant, seed=0)
            except (WorkerError, InputError) as error:
                if self._workers.get(game) is not worker or not self._pending:
                    return
                if isinstance(error, WorkerLost):  # A damaged cache entry can crash its loader.
                    runtime.off_hub(forget_kernels, game)
            # After a failure too: whoever wants the agent then tries it, and is told what goes wrong.
            self._pending = [job for job in self._pending if job != jobs[0]]
