"""Real time for a person: Pac-Man keeps going, and takes each turn that was asked for as soon as he can."""

from typing import NamedTuple, Self, cast

from msgspec.structs import replace

from games.driver import TICKS_PER_SECOND, Driver, View
from games.grid import DIRECTIONS, Direction
from games.pacman.state import Action, State
from games.pacman.view import rounds_per_second, view_of

TURN_MEMORY_ROUNDS = 3
"""How long the next turn waits for its junction once its key is up."""
MAX_QUEUED_TURNS = 4
CAUGHT_TICKS = 2000
CLEARED_TICKS = 2000
READY_TICKS = 1500


class Turn(NamedTuple):
    direction: Direction
    rounds_left: int = TURN_MEMORY_ROUNDS


class PacmanDriver(Driver[State, Action], frozen=True):
    held: tuple[Direction, ...] = ()
    turns: tuple[Turn, ...] = ()
    waited: int = 0

    realtime = True
    holdable_keys = DIRECTIONS

    def released(self) -> Self:
        return replace(self, held=(), turns=())

    def key(self, state: State, key: str, down: bool) -> tuple[Self, None]:
        direction = cast(Direction, key)
        held = tuple(other for other in self.held if other != direction)
        if not down:
            return replace(self, held=held), None
        turns = self.turns[:-1] if self.turns and self.turns[-1].direction == direction else self.turns
        return replace(
            self, held=(*held, direction), turns=(*turns, Turn(direction))[-MAX_QUEUED_TURNS:]
        ), None

    def due_in(self, state: State) -> int:
        # The first key starts the game, and should be seen to at once.
        return self.pace(state) - self.waited if state.moves else 0

    def tick(self, state: State, ticks: int) -> tuple[Self, Action | None]:
        if ticks < self.due_in(state):
            return replace(self, waited=self.waited + ticks), None
        if state.caught or state.cleared:
            return replace(self, turns=(), waited=0), "stop"
        action, turns = self._steer(state)
        if turns and (waiting := turns[0]).direction not in self.held:
            older = Turn(waiting.direction, waiting.rounds_left - 1)
            turns = (older, *turns[1:]) if older.rounds_left else turns[1:]
        return replace(self, turns=turns, waited=0), action

    def view(self, state: State) -> View:
        return {
            **view_of(state),
            "ready": _is_ready(state),
            "stride": _round_ticks(state) / self.pace(state),
            "turn": self.turns[0].direction if self.turns else None,
        }

    def pace(self, state: State) -> int:
        if state.caught:
            return CAUGHT_TICKS
        if state.cleared:
            return CLEARED_TICKS
        return READY_TICKS if _is_ready(state) else _round_ticks(state)

    def _steer(self, state: State) -> tuple[Action, tuple[Turn, ...]]:
        """Returns this round's action, and the turns that still wait."""
        legal = self.rules.actions(state)
        for index, turn in enumerate(self.turns):
            # A later key overrules a turn that is still waiting for its junction, unless it only says "on".
            if turn.direction in legal and (index == 0 or turn.direction != state.heading):
                return turn.direction, self.turns[index + 1 :]
        wishes = (*self.held[-1:], state.heading, *reversed(self.held))
        return next((wish for wish in wishes if wish and wish in legal), "stop"), self.turns


def _round_ticks(state: State) -> int:
    return round(TICKS_PER_SECOND / rounds_per_second(state))


def _is_ready(state: State) -> bool:
    """Returns True if the board has just been set up again."""
    return state.rules == "arcade" and state.moves > 0 and state.clock == 0 and state.heading is None
