"""A live game: a match, who holds its seats, and the phase that it is in. Every part is immutable."""

from collections.abc import Mapping
from typing import Any, Literal

from msgspec import Raw, Struct
from msgspec.structs import replace

from games.driver import Animation, Driver
from games.line import Help
from games.match import AnyMatch

Speed = float | Literal["turbo"]
AnyDriver = Driver[Any, Any]

SPEEDS: tuple[Speed, ...] = (0.25, 0.5, 1, 2, 4, 8, 16, "turbo")
CHAMPION = "champion"


class Seat(Struct, frozen=True):
    """A seat with neither a person nor `ai` is vacant, and waits for an invited friend."""

    person: str | None = None
    agent: str = CHAMPION
    """The SPEC of the agent that moves while `ai` is on."""
    ai: bool = False
    help: frozenset[Help] = frozenset()
    """What it has been given so far. Each of its moves records this."""


class Waiting(Struct, frozen=True):
    """A seat is vacant."""


class Ready(Struct, frozen=True):
    """A real-time game waits for its first key."""


class Countdown(Struct, frozen=True):
    """A real-time game is about to be a person's again."""

    ends: int


class Running(Struct, frozen=True):
    since: int
    """By hand, the tick that the driver has reached. For an agent, the tick at which its turn began."""


class Playback(Struct, frozen=True):
    """The recorded moves after the cursor are being shown."""

    since: int


class Stepping(Struct, frozen=True):
    """An agent makes this many moves, after which the game is paused."""

    moves: int


class Paused(Struct, frozen=True):
    since: int
    automatic: bool = False
    """Nobody asked for it: the players left, or have a hint to read."""


class Over(Struct, frozen=True):
    """The position on show has an outcome."""


Phase = Waiting | Ready | Countdown | Running | Playback | Stepping | Paused | Over


class Request(Struct, frozen=True):
    """A question to an agent about the position on show. An answer to any other request is dropped."""

    id: int
    tick: int
    seat: int
    agent: str
    state: Any
    explain: bool
    moves: int = 1
    """The most that it may make in a row, which is more than one only in turbo."""
    follows: bool = False
    """Its last answer led to this very state."""
    hint_for: str | None = None
    """The person who asked, if it is for a hint and not for a move."""


class Answer(Struct, frozen=True):
    actions: tuple[Any, ...]
    """As JSON, and not yet checked."""
    agent: str
    """Whoever really chose them, which may be a stand-in."""
    insight: Raw | None = None
    """Why it chose the last one. The engine only passes this on."""
    tree: Raw | None = None


class Plan(Struct, frozen=True):
    """A checked move that is on screen but not yet played."""

    animation: Animation
    agent: str
    shown_at: int
    waited: int
    """The ticks of its time on screen that thinking used up."""
    in_step: bool = False
    """It leads to the state that the agent expects."""


class Thought(Struct, frozen=True):
    """An answer whose insight is on show, about the position at `index`."""

    index: int
    seat: int
    answer: Answer
    hint_for: str | None = None


class Session(Struct, frozen=True):
    """One instance of an agent in a seat. It may remember the game, so any jump in the game ends it."""

    id: int
    first_index: int
    reached_index: int = -1


class LiveGame(Struct, frozen=True, kw_only=True, eq=False):
    match: AnyMatch
    seats: tuple[Seat, ...]
    phase: Phase
    driver: AnyDriver
    parked: Mapping[int, AnyDriver] = {}
    """For each line whose end the cursor has left, the driver there, which may hold a falling piece."""
    preferences: Mapping[str, object] = {}
    previous: Any = None
    """The state before the last move, unless the cursor jumped here."""

    next_move: Request | Answer | Plan | None = None
    """How far an agent's move, or a recorded one, has come."""
    hint: Request | None = None
    thought: Thought | None = None
    sessions: Mapping[int, Session] = {}
    """By seat."""
    serial: int = 0
    """The id of the latest request."""
    notice: str | None = None
    """Why play was stopped."""

    speed: Speed = 1
    explain: bool = False
    """Somebody can see an agent's thinking."""
    max_agent_moves: int = 1_000_000
    pace: int | None = None
    """Ticks for each of an agent's moves, in place of the driver's."""
    hold_at: int | None = None
    """No move is made at this index. A race keeps its lanes level with it."""

    @property
    def turn(self) -> int:
        """The seat that is to move."""
        return self.match.rules.mover(self.match.state) if len(self.seats) > 1 else 0

    @property
    def is_automatic(self) -> bool:
        """The next move is not one for a person's hands."""
        return isinstance(self.phase, (Playback, Stepping)) or self.seats[self.turn].ai

    @property
    def between_friends(self) -> bool:
        return len({seat.person for seat in self.seats if seat.person or not seat.ai}) > 1

    def seats_of(self, person: str | None) -> list[int]:
        return [index for index, seat in enumerate(self.seats) if person and seat.person == person]

    def with_seat(self, index: int, **changes: object) -> "LiveGame":
        seat = replace(self.seats[index], **changes)
        return replace(self, seats=(*self.seats[:index], seat, *self.seats[index + 1 :]))

    def with_help(self, given: Help, seats: list[int] | range) -> "LiveGame":
        live = self
        for index in seats:
            if given not in self.seats[index].help:
                live = live.with_seat(index, help=self.seats[index].help | {given})
        return live
