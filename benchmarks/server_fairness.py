"""People who wait for opponents and hints in a full arcade: `python -m benchmarks.server_fairness [SECONDS]`.

Of 300 rooms, 30 hold people who play ultimate, 10 hold people who ask for hints, and the rest are watched.
"""

import re
import sys
from abc import ABC, abstractmethod
from random import Random
from statistics import median
from time import perf_counter

from benchmarks.server_crowd import CABINETS, Owner, warm_up
from benchmarks.server_rig import Loop, Served, arcade, percentiles
from server.config import Limits

SECONDS = 25
OPPONENTS = 30
HINTS = 10
THINKING_SECONDS = 3
"""How long a person takes, on average, before the next move or hint."""
_ARRIVAL_SECONDS = 0.01
_SETTLING_SECONDS = 5
_INDEX = re.compile(rb'"index":(\d+)')


class Watcher(Owner):
    def __init__(self, loop: Loop, served: Served, game: str) -> None:
        super().__init__(loop, served, game, ai=True)
        self.game = game
        self.moved_at: list[float] = []
        self.was_told = False
        self._index = b""

    def on_frame(self, text: bytes) -> None:
        index = _INDEX.search(text)
        if index and index[1] != self._index:
            self._index = index[1]
            self.moved_at.append(perf_counter())
        self.was_told |= b'"slowed":true' in text
        super().on_frame(text)


class Waiter(Owner, ABC):
    """Thinks, asks for something, and times the answer."""

    def __init__(self, loop: Loop, served: Served, game: str, seed: int) -> None:
        super().__init__(loop, served, game)
        self.rng = Random(seed)
        self.waits: list[float] = []
        self.asked_at: float | None = None
        self._think()

    @abstractmethod
    def ask(self) -> None: ...

    @abstractmethod
    def is_answer(self, text: bytes) -> bool: ...

    def on_frame(self, text: bytes) -> None:
        super().on_frame(text)
        if self.asked_at and (self.over or self.is_answer(text)):
            self.waits.append(perf_counter() - self.asked_at)
            self.asked_at = None
            self._think()

    def _think(self) -> None:
        self.loop.after(self.rng.uniform(0.5, 1.5) * THINKING_SECONDS, self._act)

    def _act(self) -> None:
        if self.frames and not self.over:
            self.ask()
            self.asked_at = perf_counter()
        else:
            self._think()


class Player(Waiter):
    """Waits until the opponent's reply has been played, which includes the time that it is shown first."""

    def ask(self) -> None:
        self._awaited = self.frame["index"] + 2
        self.emit("act", action=self.rng.choice(self.frame["actions"]))

    def is_answer(self, text: bytes) -> bool:
        return bool(self.frame["index"] >= self._awaited)


class HintAsker(Waiter):
    def ask(self) -> None:
        self.emit("restart")
        self.emit("hint")

    def is_answer(self, text: bytes) -> bool:
        return b'"hint":true' in text


def main(seconds: float) -> None:
    with arcade() as served:
        loop = Loop()
        first = [Owner(loop, served, game, ai=True) for game in (*CABINETS, "ultimate")]
        warm_up(loop, first)
        for client in first:
            client.close()
        watchers = []
        for each in range(Limits.rooms - OPPONENTS - HINTS):
            watchers.append(Watcher(loop, served, CABINETS[each % len(CABINETS)]))
            loop.run(_ARRIVAL_SECONDS)
        players = [Player(loop, served, "ultimate", seed) for seed in range(OPPONENTS)]
        askers = [HintAsker(loop, served, CABINETS[seed % len(CABINETS)], seed) for seed in range(HINTS)]
        loop.run(_SETTLING_SECONDS)

        for waiter in (*players, *askers):
            waiter.waits.clear()
        began, cpu, worker_cpu = perf_counter(), served.cpu(), served.worker_cpu()
        loop.run(seconds)
        ended = perf_counter()
        for name, waiters in (("An opponent's move", players), ("A hint", askers)):
            unanswered = [ended - waiter.asked_at for waiter in waiters if waiter.asked_at]
            waits = [wait for waiter in waiters for wait in waiter.waits]
            late = sum(wait > 1 for wait in (*waits, *unanswered))
            print(f"{name}: {percentiles(waits)}; {late} took more than a second")
        for game in CABINETS:
            _report(game, [watcher for watcher in watchers if watcher.game == game], began, ended)
        shares = (served.cpu() - cpu) / seconds, (served.worker_cpu() - worker_cpu) / seconds
        print("The server used {:.0%} of a core, and its workers {:.0%}".format(*shares))
        refusals = sum(len(client.refusals) for client in (*watchers, *players, *askers))
        print(f"Refusals: {refusals}; dropped: {loop.dropped}")


def _report(game: str, watchers: list[Watcher], began: float, ended: float) -> None:
    moves = [[moment for moment in watcher.moved_at if moment > began] for watcher in watchers]
    rates = [len(each) / (ended - began) for each in moves]
    pause = max(b - a for each in moves for a, b in zip([began, *each], [*each, ended], strict=True))
    print(
        f"{len(watchers)} watch {game}: {median(rates):.1f} moves a second, {min(rates):.1f} in the slowest; "
        f"longest pause {pause:.1f} s; {sum(each.was_told for each in watchers)} were told of slowing"
    )


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else SECONDS)
