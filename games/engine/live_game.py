"""A live game: a match, who holds its seats, and the phase that it is in. Every part is immutable."""

from collections.abc import Callable, Mapping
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
SIMULTANEOUS_TURBO = 32
"""What turbo means where seats move at once, since neither agent can play a batch by itself."""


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
    """A real-time game waits for its first key. Friends who move at once each press one."""

    pressed: frozenset[int] = frozenset()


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
    pace: int | None = None
    """The ticks that the agent takes for a move, if it has a rate of its own."""


class Plan(Struct, frozen=True):
    """A checked move that is on screen but not yet played."""

    animation: Animation
    agent: str
    shown_at: int
    waited: int
    """The ticks of its time on screen that thinking used up."""
    in_step: bool = False
    """It leads to the state that the agent expects."""
    pace: int | None = None
    """In place of the driver's: the agent's own, or the time that a recorded move took."""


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


class Stopwatch(Struct, frozen=True):
    """In a game with a clock, the time that the next move's stamp will record."""

    since: int
    """The tick up to which time has been counted."""
    lap: float = 0


class OtherSeat(Struct, frozen=True):
    """Where seats move at once, the fields of LiveGame that belong to the seat that is not its `turn`."""

    index: int
    driver: AnyDriver
    next_move: Request | Answer | Plan | None = None
    thought: Thought | None = None
    since: int = 0
    """That of its Running phase."""


class LiveGame(Struct, frozen=True, kw_only=True, eq=False):
    """The engine deals with one seat at a time. Where seats move at once, `for_seat` turns to the other."""

    match: AnyMatch
    seats: tuple[Seat, ...]
    phase: Phase
    driver: AnyDriver
    parked: Mapping[int, AnyDriver] = {}
    """For each line whose end the cursor has left, the driver there, which may hold a falling piece."""
    preferences: Mapping[str, object] = {}
    previous: Any = None
    """The state before the last move, unless the cursor jumped here."""
    other: OtherSeat | None = None
    stopwatch: Stopwatch | None = None
    presses: Mapping[str, int] = {}
    """In a game for one with a clock, how often each key has gone down since the last move."""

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
    stopped_seat: int = 0
    """The one whose agent caused that."""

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
        if self.other:
            return 1 - self.other.index
        return self.match.rules.mover(self.match.state) if len(self.seats) > 1 else 0

    @property
    def seats_by_hand(self) -> list[int]:
        return [index for index, seat in enumerate(self.seats) if not seat.ai]

    @property
    def tempo(self) -> Speed:
        """The speed that holds now. An agent that moves at once with a person keeps to its own rate."""
        if not self.other or isinstance(self.phase, Playback):
            return self.speed
        return 1 if self.seats_by_hand else SIMULTANEOUS_TURBO if self.speed == "turbo" else self.speed

    @property
    def requests(self) -> list[Request]:
        """Those that wait for an answer."""
        coming = (self.next_move, self.other and self.other.next_move, self.hint)
        return [each for each in coming if isinstance(each, Request)]

    @property
    def is_automatic(self) -> bool:
        """The next move is not one for a person's hands."""
        return isinstance(self.phase, (Playback, Stepping)) or self.seats[self.turn].ai

    @property
    def between_friends(self) -> bool:
        return len({seat.person for seat in self.seats if seat.person or not seat.ai}) > 1

    def seats_of(self, person: str | None) -> list[int]:
        return [index for index, seat in enumerate(self.seats) if person and seat.person == person]

    def for_seat(self, seat: int) -> "LiveGame":
        """Returns the same game with that seat as its `turn`, if seats move at once."""
        if not (other := self.other):
            return self
        match, phase = self.match.with_mover(seat), self.phase
        if seat != other.index:
            return self if match is self.match else replace(self, match=match)
        since = phase.since if isinstance(phase, Running) else 0
        return replace(
            self,
            match=match,
            phase=Running(other.since) if isinstance(phase, Running) else phase,
            driver=other.driver,
            next_move=other.next_move,
            thought=other.thought,
            other=OtherSeat(self.turn, self.driver, self.next_move, self.thought, since),
        )

    def for_moving_seats(self) -> list["LiveGame"]:
        """Returns the game for both seats if they move at once, and otherwise for the one that is to move."""
        return [self.for_seat(0), self.for_seat(1)] if self.other else [self]

    def with_each_mover(self, change: Callable[["LiveGame"], "LiveGame"]) -> "LiveGame":
        """Makes a change for each of `for_moving_seats`."""
        if not self.other:
            return change(self)
        return change(change(self.for_seat(self.other.index)).for_seat(self.turn))

    def with_seat(self, index: int, **changes: object) -> "LiveGame":
        seat = replace(self.seats[index], **changes)
        return replace(self, seats=(*self.seats[:index], seat, *self.seats[index + 1 :]))

    def with_help(self, given: Help, seats: list[int] | range) -> "LiveGame":
        live = self
        for index in seats:
            if given not in self.seats[index].help:
                live = live.with_seat(index, help=self.seats[index].help | {given})
        return live
