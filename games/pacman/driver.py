"""Real time for a person: Pac-Man keeps going, and takes each turn that was asked for as soon as he can."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from games.driver import Driver, View
from games.grid import Direction
from games.pacman.state import Action, State
from games.pacman.view import rounds_per_second, view_of
from games.rules import Rules

MEMORY_ROUNDS = 3
"""How long the next turn waits for its junction once its key is up."""
MOST_TURNS = 4
CAUGHT_SECONDS = 2.0
CLEARED_SECONDS = 2.0
READY_SECONDS = 1.5

_EARLY = 1e-6


@dataclass
class _Turn:
    direction: Direction
    rounds_left: int = MEMORY_ROUNDS


class PacmanDriver(Driver[State, Action]):
    realtime = True

    def __init__(self, rules: Rules[State, Action]) -> None:
        super().__init__(rules)
        self._elapsed = 0.0
        self._held: list[Direction] = []
        self._turns: list[_Turn] = []
        # A state's pace and view are asked for at every key and tick.
        self._paced: State | None = None
        self._viewed: State | None = None
        self._pace = 0.0
        self._view: View = {}

    def key(self, state: State, key: str, down: bool) -> None:
        direction = cast(Direction, key)
        if direction in self._held:
            self._held.remove(direction)
        if not down:
            return
        self._held.append(direction)
        if self._turns and self._turns[-1].direction == direction:
            self._turns.pop()
        self._turns = [*self._turns, _Turn(direction)][-MOST_TURNS:]

    def release_keys(self) -> None:
        self._held, self._turns = [], []

    def due_in(self, state: State) -> float:
        # The first key starts the game, and should be seen to at once.
        return max(self.pace(state) - self._elapsed, 0.0) if state.moves else 0.0

    def tick(self, state: State, seconds: float) -> Action | None:
        self._elapsed += seconds
        if self.due_in(state) > _EARLY:
            return None
        self._elapsed = 0.0
        if state.caught or state.cleared:
            self._turns = []
            return "stop"
        action = self._steer(state.heading, self.rules.actions(state))
        if self._turns and self._turns[0].direction not in self._held:
            self._turns[0].rounds_left -= 1
            self._turns = [turn for turn in self._turns if turn.rounds_left]
        return action

    def view(self, state: State) -> View:
        if state is not self._viewed:
            stride = 1 / rounds_per_second(state) / self.pace(state)
            self._viewed, self._view = state, {**view_of(state), "ready": _is_ready(state), "stride": stride}
        return {**self._view, "turn": self._turns[0].direction if self._turns else None}

    def pace(self, state: State) -> float:
        if state is not self._paced:
            self._paced, self._pace = state, _pace_of(state)
        return self._pace

    def _steer(self, heading: Direction | None, legal: Sequence[Action]) -> Action:
        for index, turn in enumerate(self._turns):
            # A later key overrules a turn that is still waiting for its junction, unless it only says "on".
            if turn.direction in legal and (index == 0 or turn.direction != heading):
                del self._turns[: index + 1]
                return turn.direction
        wishes = (*self._held[-1:], heading, *reversed(self._held))
        return next((wish for wish in wishes if wish and wish in legal), "stop")


def _pace_of(state: State) -> float:
    if state.caught:
        return CAUGHT_SECONDS
    if state.cleared:
        return CLEARED_SECONDS
    return READY_SECONDS if _is_ready(state) else 1 / rounds_per_second(state)


def _is_ready(state: State) -> bool:
    """The board has just been set up again."""
    return state.rules == "arcade" and state.moves > 0 and state.clock == 0 and state.heading is None
