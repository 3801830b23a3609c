"""The game that a learner's current weights play beside its curve."""

from collections import deque
from typing import Any

from ai.player import is_stalled
from ai.training.request import Request
from games.chance import wrapped_seed
from games.match import advance, opening
from games.registry import find_game
from server.agents.process import Channel
from server.quick_json import encode
from server.scene import Move, scene_of

_SECONDS_AHEAD = 0.6
"""Moves are fetched this far ahead, to cover the slice of training in which the worker cannot answer."""
_QUICKEST_PACE = 0.06
_ENDING_SECONDS = 0.8


class Exhibit:
    def __init__(self, request: Request) -> None:
        self._game = find_game(request.game)
        self._settings = request.settings
        self._seed = request.seed
        self._state = opening(self._game.rules, self._seed, **self._settings)
        self._last: Move | None = None
        self._pace = max(self._game.driver(self._game.rules).pace(self._state), _QUICKEST_PACE)
        self._batch = max(1, round(_SECONDS_AHEAD / self._pace))
        self._coming: deque[tuple[str, str, float]] = deque()
        self.scene, self.insight = self._scene(), "null"

    @property
    def runs_low(self) -> bool:
        return len(self._coming) <= self._batch

    def fetch(self, channel: Channel, deadline: float) -> None:
        rules = self._game.rules
        if rules.outcome(self._state) or is_stalled(rules, self._state):
            self._coming.append((self._scene(), "", _ENDING_SECONDS))
            self._seed = wrapped_seed(self._seed + 1)
            self._state, self._last = opening(rules, self._seed, **self._settings), None
        position = rules.position(self._state)
        for sent, insight in channel.call(
            "play", deadline, position=position, seed=self._seed, moves=self._batch
        ):
            self._coming.append((self._scene(), insight, self._pace))
            self._last = Move(self._state, rules.legal_action(self._state, sent))
            self._state = advance(rules, self._state, self._last.action, self._seed)

    def step(self) -> float:
        """Moves on to the next scene, if it is there. Gives the seconds for which to show it."""
        if not self._coming:
            return self._pace
        self.scene, insight, seconds = self._coming.popleft()
        self.insight = insight or self.insight
        return seconds

    def _scene(self) -> str:
        state: Any = self._state
        view = self._game.driver(self._game.rules).view(state)
        return encode(scene_of(self._game, state, state.moves, self._last, view, self._pace))
