"""A ladder's best agents play live for whoever watches. These games count for nothing."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypedDict

from msgspec import Raw

from ai.ladder.terms import MAX_MOVES, conditions_of
from games.engine.live_game import Over
from games.errors import InputError
from games.game import Game
from games.rules import is_stalled
from server import runtime
from server.agents.catalogue import Catalogue
from server.agents.remote import RemoteAgent
from server.live.autoplay import AutoPlay
from server.live.frames import NULL, Client, encode

_ROUNDS = {8: "Quarter-final", 4: "Semi-final", 2: "Final"}
"""By the number of agents that are left."""
_REST_SECONDS = 3
_WINNER_SECONDS = 20
_DUEL_MOVE_TICKS = 500


class Tie(TypedDict):
    round: str
    agents: Sequence[str]
    winner: str | None


class _Deserted(Exception):
    """Nobody is watching any more."""


class Exhibition:
    """Plays the top pairing again and again, or a knock-out of the top eight, or a solo game's leader."""

    def __init__(
        self, catalogue: Catalogue, game: Game, best_first: Callable[[], list[str]], is_knock_out: bool
    ) -> None:
        self._catalogue, self._game, self._best_first = catalogue, game, best_first
        self._is_knock_out = is_knock_out and len(game.rules.seats) > 1
        self._clients: list[Client] = []
        self._alarm = runtime.Alarm()
        self._is_running = False
        self._ties: list[Tie] = []
        self._caption: dict[str, object] = {}
        self._scene: Raw = NULL
        self._games = 0

    def join(self, client: Client) -> None:
        self._clients.append(client)
        if self._is_running:
            self._publish()
        else:
            self._is_running = True
            runtime.spawn(self._run)

    def leave(self, client: Client) -> None:
        self._clients.remove(client)
        self._alarm.ring()

    def _run(self) -> None:
        try:
            while self._clients:
                with suppress(_Deserted):
                    self._play_round()
        finally:
            self._is_running = False

    def _play_round(self) -> None:
        agents, seats = [], len(self._game.rules.seats)
        with suppress(InputError):
            agents = self._best_first()
        self._ties = []
        if len(agents) < seats:
            self._announce("Waiting for the first results", [])
            runtime.sleep(_REST_SECONDS)
        elif self._is_knock_out:
            self._play_knock_out(agents)
        elif seats == 1:
            self._play("The leader", agents[:1])
        else:
            self._play("The top pairing", agents[1::-1] if self._games % 2 else agents[:2])

    def _play_knock_out(self, seeds: list[str]) -> None:
        left = seeds[: max(size for size in _ROUNDS if size <= len(seeds))]
        while len(left) > 1:
            pairs = [
                sorted((left[number], left[-1 - number]), key=seeds.index) for number in range(len(left) // 2)
            ]
            ties = [Tie(round=_ROUNDS[len(left)], agents=pair, winner=None) for pair in pairs]
            self._ties += ties
            left = [self._play_tie(tie) for tie in ties]
        self._announce("The winner", left)
        runtime.sleep(_WINNER_SECONDS)

    def _play_tie(self, tie: Tie) -> str:
        """A draw is played again from the other seats. After another, the higher on the ladder goes on."""
        title, agents = tie["round"], tie["agents"]
        winner = self._play(title, agents) or self._play(f"{title}, replayed", agents[::-1]) or agents[0]
        tie["winner"] = winner
        return winner

    def _play(self, title: str, agents: Sequence[str]) -> str | None:
        """Plays one game, and returns its winner. Raises _Deserted."""

        def show() -> None:
            self._scene = board.runner.encode_scene(record=number)
            self._publish()
            self._alarm.ring()

        def has_ended() -> bool:
            live = board.runner.live
            return isinstance(live.phase, Over) or bool(live.notice) or live.match.index >= MAX_MOVES

        number = self._games = self._games + 1
        self._caption = {"title": title, "agents": agents}
        board = AutoPlay(
            self._game,
            conditions_of(self._game.name).settings,
            agents,
            self._open_agent,
            show,
            rest_seconds=_REST_SECONDS,
            min_move_ticks=_DUEL_MOVE_TICKS if len(agents) > 1 else 0,
        )
        try:
            show()
            while self._clients and not has_ended():
                self._alarm.wait(1)
        finally:
            board.close()
        if not self._clients:
            raise _Deserted
        winner, self._caption["result"] = self._verdict(board, agents)
        show()
        runtime.sleep(_REST_SECONDS)
        return winner

    def _verdict(self, board: AutoPlay, agents: Sequence[str]) -> tuple[str | None, str]:
        """Returns the winner, and a line that says how it ended without quoting an agent's error."""
        rules, live = self._game.rules, board.runner.live
        state = live.match.state
        has_failed = live.notice and not rules.outcome(state) and not is_stalled(rules, state)
        if len(agents) == 1:
            return None, "It failed" if has_failed else "Game over"
        if has_failed:
            winner = agents[1 - live.stopped_seat]
            return winner, f"{winner} wins by forfeit"
        if (seat := rules.winner(state)) is None:
            return None, "A draw"
        winner = agents[rules.seats.index(seat)]
        return winner, f"{winner} wins"

    def _open_agent(self, spec: str, seed: int) -> RemoteAgent:
        return RemoteAgent(self._catalogue, self._catalogue.choose(self._game.name, spec), seed)

    def _announce(self, title: str, agents: Sequence[str]) -> None:
        self._caption = {"title": title, "agents": agents}
        self._publish()

    def _publish(self) -> None:
        parts = {"caption": encode({**self._caption, "ties": self._ties}), "scene": self._scene}
        for client in self._clients:
            client.frames.show({}, parts)
