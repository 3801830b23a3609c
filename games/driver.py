"""The thin layer that turns a person's keys, and passing time, into the actions that agents return."""

from collections.abc import Mapping
from typing import Any, ClassVar, Generic, NamedTuple, Self

from msgspec import Struct

from games.errors import InputError, quoted
from games.grid import DIRECTIONS
from games.rules import A, Rules, S

TICKS_PER_SECOND = 1000

View = dict[str, Any]


class Animation(NamedTuple):
    """An agent's move as it is to be shown: views in order, and then the action to record."""

    views: list[View]
    action: Any
    is_brief: bool = False
    """It takes a small part of its seat's time, and the next move takes the rest."""


class Driver(Struct, Generic[S, A], frozen=True):
    """An immutable value: the keys that are held, the timers, and whatever else is not yet a move.

    It has no clock, and is told how many ticks have passed. Whoever calls `key` or `tick` plays the action
    that comes back before calling again, and calls neither once the game is over.
    This base suits a turn-based game, where a key is the name of an action.
    """

    rules: Rules[S, A]

    realtime: ClassVar[bool] = False
    """A real-time game waits for a first key, can be paused, and counts down when handed back."""
    keys: ClassVar[tuple[str, ...]] = DIRECTIONS
    holdable_keys: ClassVar[tuple[str, ...]] = ()
    """Those that act for as long as they are down. `key` is not told when any other comes up."""

    def configured(self, preferences: Mapping[str, object]) -> Self:
        """Takes the person's handling preferences. Raises InputError."""
        if preferences:
            raise InputError(f"this game has no preference {quoted(next(iter(preferences)))}")
        return self

    def restarted(self) -> Self:
        """Returns a driver with the same preferences, for a position that this one did not lead to."""
        return type(self)(self.rules)

    def released(self) -> Self:
        """Forgets held keys and queued turns, since the game was paused or changed hands."""
        return self

    def key(self, state: S, key: str, down: bool) -> tuple[Self, A | None]:
        """Takes one of `keys` going down or up. A key that can do nothing here is not an error."""
        return self, next((action for action in self.rules.actions(state) if down and action == key), None)

    def due_in(self, state: S) -> int | None:
        """Returns the ticks until `tick` has something to do, or None if only a key can move the game."""
        return None

    def tick(self, state: S, ticks: int) -> tuple[Self, A | None]:
        """Lets time pass, no more than `due_in` gave, with a person in the seat and the game running."""
        return self, None

    def view(self, state: S) -> View:
        """Returns what is on screen but not in the state, such as a falling piece."""
        return {}

    def pace(self, state: S) -> int:
        """Returns the ticks for which this state stays on screen while an agent plays at normal speed."""
        return 200

    def situation(self, state: S) -> S:
        """Returns the state as an agent that took over now would have to see it."""
        return state

    def animate(self, state: S, action: A, shown: bool) -> Animation:
        """Makes an action chosen for `situation(state)` into one that is legal in `state`.

        With `shown` false (turbo) no views are wanted.
        """
        return Animation([], action)
