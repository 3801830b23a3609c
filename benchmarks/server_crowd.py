"""The people in the server's benchmarks: those who play by hand, and those who watch an agent."""

import re
from collections import deque
from collections.abc import Iterable
from functools import partial
from random import Random
from time import perf_counter
from typing import Any

from benchmarks.server_rig import Loop, RoomClient, Served
from games.registry import all_games, find_game

CABINETS = [game.name for game in all_games() if game.cabinet is None]
KEYS_A_SECOND = 4
"""A brisk player. Each key also comes up again."""
CLICKS_A_SECOND = 1
_HELD_SECONDS = 0.06
_ARRIVAL_SECONDS = 0.005
_INPUT = re.compile(rb'"input":(\d+)')
_OVER = b'"status":"over"'


class Owner(RoomClient):
    """Opens a room of its own, and starts again whenever the game ends."""

    def __init__(self, loop: Loop, served: Served, game: str, **wish: Any) -> None:
        ticket = served.request("/app/rooms", {"game": game, **wish})
        super().__init__(loop, served, ticket["room"], ticket["token"])
        self.over = False

    def on_frame(self, text: bytes) -> None:
        was_over, self.over = self.over, _OVER in text
        if self.over and not was_over:
            self.emit("restart")


class Person(Owner):
    """Plays at random, and times each input until the frame that names it."""

    def __init__(self, loop: Loop, served: Served, game: str, seed: int, rate: float | None = None) -> None:
        super().__init__(loop, served, game)
        self._keys = find_game(game).driver.keys
        self._rate = rate or (KEYS_A_SECOND if self._keys else CLICKS_A_SECOND)
        self._rng = Random(seed)
        self._seq = self._answered = 0
        self.pending: deque[tuple[int, float]] = deque()
        self.delays: list[float] = []
        self.reordered = 0
        self.skipped = 0
        """Inputs that had no frame of their own."""
        self.playing = True

    def begin(self) -> None:
        self.loop.after(self._rng.random(), self._act)

    def on_frame(self, text: bytes) -> None:
        match = _INPUT.search(text)
        assert match
        answered = int(match[1])
        self.reordered += answered < self._answered
        self._answered = answered
        while self.pending and self.pending[0][0] <= answered:
            seq, sent = self.pending.popleft()
            self.skipped += seq != answered
            self.delays.append(perf_counter() - sent)
        super().on_frame(text)

    def _act(self) -> None:
        if self.closed or not self.playing:
            return
        self.loop.after(self._rng.uniform(0.5, 1.5) / self._rate, self._act)
        if not self.frames or self.over:
            return
        if self._keys:
            key = self._rng.choice(self._keys)
            self._input("key", key=key, down=True)
            self.loop.after(
                _HELD_SECONDS, lambda: None if self.closed else self.emit("key", key=key, down=False)
            )
        elif not self.pending and (frame := self.frame)["mover"] == 0:
            self._input("act", action=self._rng.choice(frame["actions"]))

    def _input(self, event: str, **fields: Any) -> None:
        self._seq += 1
        self.pending.append((self._seq, perf_counter()))
        self.emit(event, seq=self._seq, **fields)


def people(loop: Loop, served: Served, count: int) -> list[Person]:
    """They begin once all have arrived, since opening a room holds up the one thread that they share."""
    players = []
    for seed in range(count):
        players.append(Person(loop, served, CABINETS[seed % len(CABINETS)], seed))
        loop.run(_ARRIVAL_SECONDS)
    for player in players:
        player.begin()
    return players


def in_turbo(loop: Loop, served: Served, game: str, **wish: object) -> Owner:
    client = Owner(loop, served, game, ai=True, **wish)
    loop.wait(lambda: client.frames)
    client.emit("speed", speed="turbo")
    return client


def warm_up(loop: Loop, clients: Iterable[RoomClient]) -> None:
    """Waits until each chosen agent, and no stand-in, is moving."""

    def is_warm(client: RoomClient) -> bool:
        return bool((frame := client.frame).get("index")) and "stand_ins" not in frame

    for client in clients:
        loop.wait(partial(is_warm, client))


def take_delays(players: Iterable[Person]) -> list[float]:
    delays = []
    for player in players:
        delays += player.delays
        player.delays = []
    return delays
