"""Snake in real time: the snake keeps moving, and a person's keys queue up turns."""

from collections import deque

from games.driver import Driver, View
from games.grid import DIRECTIONS, OPPOSITE, Direction
from games.rules import Rules
from games.snake.state import SnakeState

PERSON_PACE = 0.125
AGENT_PACE = 0.04
QUEUED_TURNS = 2
_ROUNDING = 1e-6


class SnakeDriver(Driver[SnakeState, Direction]):
    realtime = True

    def __init__(self, rules: Rules[SnakeState, Direction]) -> None:
        super().__init__(rules)
        self._turns: deque[Direction] = deque()
        self._last_move: Direction | None = None
        self._waited = 0.0

    def key(self, state: SnakeState, key: str, down: bool) -> None:
        if not down or key not in DIRECTIONS or len(self._turns) == QUEUED_TURNS:
            return
        turn = key
        # A key is judged against the turn before it, so that up-then-left while moving right is a U-turn.
        heading = self._turns[-1] if self._turns else state.heading or self._last_move
        reverses = OPPOSITE[turn] == heading and state.heading is not None
        if turn != heading and not reverses:
            self._turns.append(turn)

    def release_keys(self) -> None:
        self._turns.clear()
        self._waited = 0.0

    def due_in(self, state: SnakeState) -> float | None:
        has_heading = len(state.packed) > 1 or self._turns or self._last_move
        if not has_heading or self.rules.outcome(state):
            return None
        return max(PERSON_PACE - self._waited, 0.0)

    def tick(self, state: SnakeState, seconds: float) -> Direction | None:
        self._waited += seconds
        if self._waited < PERSON_PACE - _ROUNDING:
            return None
        self._waited = 0.0
        # A snake of one cell may have queued a reversal and then grown.
        if self._turns and self._turns[0] not in self.rules.actions(state):
            self._turns.popleft()
        self._last_move = self._turns.popleft() if self._turns else state.heading or self._last_move
        return self._last_move

    def view(self, state: SnakeState) -> View:
        return {"turn": self._turns[0]} if self._turns else {}

    def pace(self, state: SnakeState) -> float:
        return AGENT_PACE
