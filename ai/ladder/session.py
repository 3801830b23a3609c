"""The ladders' worker. It plays on while it is asked to, and hands over each game as it goes."""

from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from time import monotonic
from typing import Any, NamedTuple

from msgspec import convert

from ai.arena.executor import Referees, core_count
from ai.ladder.batch import BATCH_SECONDS, Referee, play_batch
from ai.ladder.schedule import Pairing, Schedule
from ai.ladder.standings import standings
from ai.ladder.terms import Finished, Progress, Result, Standing, conditions_of
from ai.runtime.entrant import Entrant

MAX_JOBS = 4
MAX_CLUSTER_JOBS = 64
_WAIT_SECONDS = 1
_SLOW_SECONDS = 2 * BATCH_SECONDS
"""Another batch may start beside one that has taken this long, so that slow agents hold nobody up."""


class _Ladder:
    def __init__(self, game: str, entrants: dict[str, Entrant], results: list[Result]) -> None:
        self.conditions, self.entrants, self.results = conditions_of(game), entrants, results
        self.schedule = Schedule([], [], {})
        self.is_rated = False

    def rate(self) -> dict[str, Standing]:
        """Brings the schedule up to date, and returns the standing of each present version."""
        yardsticks = [version for version, entrant in self.entrants.items() if entrant.kind == "built-in"]
        found = standings(self.conditions, self.results, yardsticks)
        self.schedule, self.is_rated = Schedule(list(self.entrants), self.results, found), True
        return {version: found[version] for version in self.entrants if version in found}


class _Batch(NamedTuple):
    game: str
    pairing: Pairing
    referees: Referee
    began: float


class Session:
    def __init__(self) -> None:
        self._jobs = min(core_count(), MAX_JOBS)
        self._threads = ThreadPoolExecutor(2 * self._jobs)
        self._idle: list[Referee] = [Referees() for _ in range(2 * self._jobs)]
        """One for each batch, whose agents then stay loaded from game to game."""
        self._ladders: dict[str, _Ladder] = {}
        self._running: dict[Future[list[Finished]], _Batch] = {}

    def use_cluster(self, address: str) -> None:
        """Plays on a Dask cluster, with a batch for each thread that its workers have now."""
        from ai.arena.cluster import ClusterExecutor

        cluster = ClusterExecutor([], address)
        self._jobs = min(max(cluster.threads, 1), MAX_CLUSTER_JOBS)
        self._threads, self._idle = ThreadPoolExecutor(2 * self._jobs), [cluster] * (2 * self._jobs)

    def enter(self, game: str, entrants: dict[str, dict[str, Any]], results: list[dict[str, Any]]) -> None:
        """Takes a ladder's present entrants, by version, and the games that have been stored for it."""
        present = {version: Entrant(**entrant) for version, entrant in entrants.items()}
        self._ladders[game] = _Ladder(game, present, convert(results, list[Result]))

    def advance(self) -> Progress:
        """Waits a moment for a batch to end, and starts whichever should follow."""
        finished = []
        for future in wait(self._running, _WAIT_SECONDS, FIRST_COMPLETED).done:
            batch = self._running.pop(future)
            self._idle.append(batch.referees)
            finished += future.result()
            self._ladders[batch.game].results += [each.result for each in future.result()]
            self._ladders[batch.game].is_rated = False
        news: dict[str, Standing] = {}
        for ladder in self._ladders.values():
            news |= {} if ladder.is_rated else ladder.rate()
        while self._has_room() and self._start_next():
            pass
        return Progress(finished, news, [game for game in self._ladders if self._is_unsettled(game)])

    def finish(self) -> None:
        """Ends the referees' processes, which on a cluster would outlive this one."""
        for referees in {*self._idle, *(batch.referees for batch in self._running.values())}:
            referees.close()

    def _is_unsettled(self, game: str) -> bool:
        return any(batch.game == game for batch in self._running.values()) or bool(self._next_pairing(game))

    def _has_room(self) -> bool:
        recent = sum(monotonic() < batch.began + _SLOW_SECONDS for batch in self._running.values())
        return bool(self._idle) and recent < self._jobs

    def _next_pairing(self, game: str) -> Pairing | None:
        ladder = self._ladders[game]
        busy = {version for batch in self._running.values() for version in batch.pairing}
        return ladder.schedule.next_pairing(len(ladder.conditions.rules.seats), busy)

    def _start_next(self) -> bool:
        """Starts a batch, if any ladder wants one. The ladders take turns."""
        for game in list(self._ladders):
            if pairing := self._next_pairing(game):
                ladder = self._ladders[game] = self._ladders.pop(game)
                referees = self._idle.pop()
                future = self._threads.submit(
                    play_batch, referees, ladder.conditions, pairing, ladder.entrants
                )
                self._running[future] = _Batch(game, pairing, referees, monotonic())
                return True
        return False
