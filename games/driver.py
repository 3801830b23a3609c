"""The thin layer that turns a person's keys, and passing time, into the actions that agents return."""

from collections.abc import Mapping
from typing import Any, ClassVar, Generic, NamedTuple

from games.errors import InputError, quoted
from games.grid import DIRECTIONS
from games.rules import A, Rules, S

View = dict[str, Any]


class Performance(NamedTuple):
    """An agent's move as it is to be shown: views in order, and then the action to record."""

    views: list[View]
    action: Any


class Driver(Generic[S, A]):
    """Serves one match, and is made anew after a rewind. It has no clock: it is told how much time passed.

    Whoever calls `key` or `tick` plays the action that comes back before calling again.
    This base suits a turn-based game, where a key is the name of an action.
    """

    realtime: ClassVar[bool] = False
    """A real-time game waits for a first key, can be paused, and counts down when handed back."""
    keys: ClassVar[tuple[str, ...]] = DIRECTIONS
    timed_keys: ClassVar[tuple[str, ...]] = ()
    """Those that act over time while held. No other may change `view` or `due_in` by coming up."""

    def __init__(self, rules: Rules[S, A]) -> None:
        self.rules = rules

    def configure(self, preferences: Mapping[str, Any]) -> None:
        """Takes the person's handling preferences. Raises InputError."""
        if preferences:
            raise InputError(f"this game has no preference {quoted(next(iter(preferences)))}")

    def key(self, state: S, key: str, down: bool) -> A | None:
        """One of `keys` went down or up. A key that can do nothing here is not an error."""
        if not down:
            return None
        return next((action for action in self.rules.actions(state) if action == key), None)

    def release_keys(self) -> None:
        """Forgets held keys and queued turns: the game was paused or changed hands."""

    def due_in(self, state: S) -> float | None:
        """Seconds until `tick` has something to do, or None if only a key can move the game."""
        return None

    def tick(self, state: S, seconds: float) -> A | None:
        """Time passed, no more than `due_in` gave, with a person in the seat and the game running."""
        return None

    def view(self, state: S) -> View:
        """What is on screen but not in the state, such as a falling piece."""
        return {}

    def pace(self, state: S) -> float:
        """Seconds for which this state stays on screen while an agent plays at normal speed."""
        return 0.2

    def situation(self, state: S) -> S:
        """The state as an agent that took over now would have to see it."""
        return state

    def perform(self, state: S, action: A, shown: bool) -> Performance:
        """Makes an action chosen for `situation(state)` into one that is legal in `state`.

        With `shown` false (turbo) no views are wanted.
        """
        return Performance([], action)
