"""The protocol that every game's rules follow."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar, Generic, Literal, NamedTuple, Protocol, TypeVar

from pydantic import Field

from games.chance import Random
from games.errors import IllegalAction, InputError, Model, quoted

Outcome = Literal["win", "loss", "draw"]
Position = dict[str, Any]
Scalar = bool | int | float | str | None
"""The value of a game's setting, or of an agent's parameter."""
Settings = Mapping[str, Scalar]
Effects = dict[str, object]
"""JSON values for a game's renderer, which alone reads them."""

MAX_COUNT = 10**12
Count = Annotated[int, Field(strict=True, ge=0, le=MAX_COUNT)]


class State(Protocol):
    """An immutable, hashable value whose attributes are its position's fields. It hides nothing."""

    @property
    def moves(self) -> int: ...

    @property
    def idle_moves(self) -> int:
        """Moves since the last progress."""

    @property
    def draws(self) -> int:
        """Chance events so far. A step that calls its generator must raise this."""


class PositionModel(Model):
    """The fields that every position has."""

    moves: Count = 0
    idle_moves: Count = 0
    draws: Count = 0


class Stamp(NamedTuple):
    """How a move came to be made, in a game with a clock. A match keeps it beside the action."""

    seat: int
    ticks: int | None = None
    """Since the move before it. None if it was not played in real time."""
    keys: Mapping[str, int] = {}
    """How often a person pressed each key for it."""


S = TypeVar("S", bound=State)
A = TypeVar("A")


class Rules(ABC, Generic[S, A]):
    """One game's rules. The abstract methods are public; the rest serve rooms and the arena."""

    name: ClassVar[str]
    version: ClassVar[int] = 1
    """Raised when a stored match would play differently."""
    seats: ClassVar[tuple[str, ...]] = ("player",)
    """In a two-player game, the outcome is that of the first seat."""
    simultaneous: ClassVar[bool] = False
    """In real time, neither seat waits for the other. Elsewhere they move in the order that `mover` gives."""
    settings_model: ClassVar[type[Model]] = Model
    """Takes numbers as text too, since settings also come from a command line or a URL."""
    keyframe_interval: ClassVar[int] = 100
    """Moves between the positions that a match keeps whole. More suits quick moves and large positions."""
    file_setting: ClassVar[str | None] = None
    """The setting for which a user may bring a file, which `start_from_file` reads."""

    @abstractmethod
    def start(self, rng: Random, **settings: object) -> S: ...

    @abstractmethod
    def actions(self, state: S) -> Sequence[A]:
        """The legal actions in a fixed order; none exactly when the game is over."""

    @abstractmethod
    def step(self, state: S, action: A, rng: Random) -> S:
        """The state after `action`. Raises IllegalAction."""

    @abstractmethod
    def successors(self, state: S, action: A) -> Sequence[tuple[float, S]]:
        """Every state that `step` can give, with its probability."""

    @abstractmethod
    def outcome(self, state: S) -> Outcome | None: ...

    @abstractmethod
    def position(self, state: S) -> Position:
        """The state as JSON values, without loss."""

    @abstractmethod
    def parse(self, position: object) -> S:
        """The state of any well-formed position, reachable or not. Raises InputError."""

    def check_version(self, version: int) -> None:
        """Refuses a stored match that was played under other rules, since these might alter it."""
        if version != self.version:
            advice = "comes from a newer version of Pentacade" if version > self.version else "is too old"
            raise InputError(
                f"this game {advice}: it needs version {quoted(version)} of the rules of {self.name}, "
                f"and these are version {self.version}"
            )

    def start_from_file(self, data: bytes, rng: Random, **settings: object) -> S:
        raise InputError(f"{self.name} has no setting that a file can give")

    def mover(self, state: S) -> int:
        """The index of the seat whose turn it is."""
        return 0

    def with_mover(self, state: S, seat: int) -> S:
        """Returns the state with that seat to move. Only a simultaneous game has a choice."""
        return state

    def rounds_played(self, state: S) -> int:
        """Returns how many rounds have ended. In real time, the next begins after a countdown."""
        return 0

    def clock(self, state: S) -> int | None:
        """Returns the ticks played so far, if the game has a clock. Every simultaneous game has one."""
        return None

    def stamped(self, state: S, action: A, stamp: Stamp) -> S:
        """Returns the state in which `action` is about to be played, with its time and its keys counted."""
        return state

    def is_ranked_by_time(self, settings: Settings) -> bool:
        """Returns True if the best game is the quickest win, whatever it scored."""
        return False

    def score(self, state: S) -> int:
        return int(getattr(state, "score", 0))

    def stats(self, state: S) -> dict[str, int]:
        """The game's own figures, shown beside the score and averaged by the arena."""
        return {}

    def settings(self, state: S) -> dict[str, Scalar]:
        """The settings that can be read back from a state."""
        return {}

    def idle_limit(self, state: S) -> int | None:
        """The `idle_moves` at which an agent counts as going nowhere, if the game lets it."""
        return None

    def fault_penalty(self, settings: Settings) -> int:
        """Returns what stopping early could spare an agent. It is 0 unless a score can fall."""
        return 0

    def ceilings(self, settings: Settings) -> dict[str, int]:
        """Returns the most that the score and each of `stats` can be, where there is such a limit."""
        return {}

    def effects(self, before: S, action: A, after: S) -> Effects:
        """What a renderer needs to animate this move, so that it holds no rules of its own."""
        return {}

    def possible_results(self, state: S, action: A) -> Sequence[S]:
        """Returns the states that a person who follows a game played elsewhere may say that a move led to."""
        return [after for _, after in self.successors(state, action)]

    def action_to_json(self, action: A) -> Any:
        return action

    def legal_action(self, state: S, action: object) -> A:
        """The legal action that an outside value, as JSON or as itself, stands for. Raises IllegalAction."""
        actions = self.actions(state)
        # True equals 1 and 4.0 equals 4, but neither is a cell.
        if not isinstance(action, bool | float):
            for legal in actions:
                if legal == action:
                    return legal
        raise self.refusal(state, action)

    def listed_action(self, state: S, action: A) -> A:
        """The one among `actions` that a legal action amounts to, if a move can be made in several ways."""
        return action

    def refusal(self, state: S, action: object) -> IllegalAction:
        actions = self.actions(state)
        if not actions:
            return IllegalAction(f"action {quoted(action)} is not legal: the game is over")
        choices = quoted([self.action_to_json(legal) for legal in actions])
        return IllegalAction(f"action {quoted(action)} is not legal here (legal: {choices})")

    def winner(self, state: S) -> str | None:
        """The winning seat's name in a two-player game."""
        if len(self.seats) == 1 or (outcome := self.outcome(state)) in (None, "draw"):
            return None
        return self.seats[0 if outcome == "win" else 1]


AnyRules = Rules[Any, Any]


def is_stalled(rules: Rules[S, A], state: S) -> bool:
    """Returns True once a game has gone on without progress for as long as an agent may."""
    limit = rules.idle_limit(state)
    return limit is not None and state.idle_moves >= limit
