"""Snake in real time: the snake keeps moving, and a person's keys queue up turns."""

from typing import Self

from msgspec.structs import replace

from games.driver import Driver, View
from games.grid import DIRECTIONS, OPPOSITE, Direction
from games.snake.state import SnakeState

PERSON_PACE_TICKS = 125
AGENT_PACE_TICKS = 40
MAX_QUEUED_TURNS = 2


class SnakeDriver(Driver[SnakeState, Direction], frozen=True):
    turns: tuple[Direction, ...] = ()
    last_move: Direction | None = None
    """A snake of one cell has no heading of its own."""
    waited: int = 0

    realtime = True

    def released(self) -> Self:
        return replace(self, turns=(), waited=0)

    def key(self, state: SnakeState, key: str, down: bool) -> tuple[Self, None]:
        if not down or key not in DIRECTIONS or len(self.turns) == MAX_QUEUED_TURNS:
            return self, None
        # A key is judged against the turn before it, so that up-then-left while moving right is a U-turn.
        heading = self.turns[-1] if self.turns else state.heading or self.last_move
        reverses = OPPOSITE[key] == heading and state.heading is not None
        return self if key == heading or reverses else replace(self, turns=(*self.turns, key)), None

    def due_in(self, state: SnakeState) -> int | None:
        has_heading = len(state.packed) > 1 or self.turns or self.last_move
        return PERSON_PACE_TICKS - self.waited if has_heading else None

    def tick(self, state: SnakeState, ticks: int) -> tuple[Self, Direction | None]:
        if self.waited + ticks < PERSON_PACE_TICKS:
            return replace(self, waited=self.waited + ticks), None
        turns = self.turns
        # A snake of one cell may have queued a reversal and then grown.
        if turns and turns[0] not in self.rules.actions(state):
            turns = turns[1:]
        move = turns[0] if turns else state.heading or self.last_move
        return replace(self, turns=turns[1:], last_move=move, waited=0), move

    def view(self, state: SnakeState) -> View:
        return {"turn": self.turns[0]} if self.turns else {}

    def pace(self, state: SnakeState) -> int:
        return AGENT_PACE_TICKS
