"""One line of play: its moves, who made them, and keyframes from which any position is quickly reached."""

import zlib
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import zip_longest
from operator import attrgetter
from typing import Any, Generic, Literal, NamedTuple

from msgspec import Raw, Struct, json
from msgspec.structs import replace

from games.chance import Chance
from games.errors import InputError
from games.rules import A, Rules, S, Stamp

PERSON = "person"
FRIEND = "friend"
"""As an opponent, someone who is invited by a link. PERSON is someone at the same screen."""
OPENING = "opening"
"""Makes the random moves that vary a two-player game in the arena."""

Help = Literal["seed", "position", "race", "hint", "thinking", "rewind", "pause"]
"""A known seed, a start in mid-game, an agent on the same seed, a hint, an agent's thinking, a variation,
a clock that was stopped."""

MAX_STAMP_TICKS = 3_600_000
MAX_STAMP_PRESSES = 10_000

_FIRST = attrgetter("first")


def advance(rules: Rules[S, A], state: S, action: A, seed: int, stamp: Stamp | None = None) -> S:
    """Returns the state after `action` in the match with this seed."""
    if stamp:
        state = rules.stamped(rules.with_mover(state, stamp.seat), action, stamp)
    return rules.step(state, action, Chance(seed, state.draws))


class Mover(Struct, frozen=True, array_like=True):
    """Who made a move, and the help that their seat had been given by then."""

    name: str
    """PERSON, OPENING or an agent's SPEC."""
    person: str = ""
    """Tells one person from another."""
    help: frozenset[Help] = frozenset()


class Run(Struct, frozen=True, array_like=True):
    """Moves in a row by one mover in one seat. It lasts until the next run begins."""

    first: int
    seat: int
    mover: Mover


class Segment(NamedTuple, Generic[S, A]):
    """A keyframe, and the moves from there to the next one."""

    first: int
    start: S
    actions: tuple[A, ...] = ()
    is_stated: bool = False
    """A person said what chance did on the way to `start`, so the seed does not lead there."""
    stamps: tuple[Stamp | None, ...] = ()
    """For each action, as far as the last that has one."""

    def actions_json(self, rules: Rules[S, A]) -> Sequence[object]:
        return list(map(rules.action_to_json, self.actions))

    def pack(self, rules: Rules[S, A]) -> bytes:
        fields = [rules.position(self.start), self.actions_json(rules), self.is_stated, self.stamps]
        return zlib.compress(json.encode(fields), level=1)


class _Unpacked(Struct, array_like=True):
    start: Raw
    actions: list[Raw]
    is_stated: bool = False
    stamps: tuple[Stamp | None, ...] = ()


class PackedSegment(Generic[S, A]):
    """A stored segment. It is unpacked only when a position in it is wanted, so long games open at once."""

    def __init__(self, rules: Rules[S, A], seed: int, first: int, data: bytes) -> None:
        self.first = first
        self._rules, self._seed, self._data = rules, seed, data

    @cached_property
    def start(self) -> S:
        return self._rules.parse(json.decode(self._unpack().start))

    @cached_property
    def is_stated(self) -> bool:
        return self._unpack().is_stated

    @cached_property
    def stamps(self) -> tuple[Stamp | None, ...]:
        return self._unpack().stamps

    @cached_property
    def actions(self) -> tuple[A, ...]:
        state, actions = self.start, []
        try:
            for stored, stamp in zip_longest(self._unpack().actions, self.stamps):
                state = self._rules.with_mover(state, stamp.seat) if stamp else state
                actions.append(self._rules.legal_action(state, json.decode(stored)))
                state = advance(self._rules, state, actions[-1], self._seed, stamp)
        except InputError as error:
            raise InputError(f"the stored game is damaged: {error}") from None
        return tuple(actions)

    def actions_json(self, _rules: Rules[S, A]) -> Sequence[object]:
        return self._unpack().actions

    def pack(self, _rules: Rules[S, A]) -> bytes:
        return self._data

    def _unpack(self) -> _Unpacked:
        return json.decode(zlib.decompress(self._data), type=_Unpacked)


class Line(Struct, Generic[S, A], frozen=True, eq=False):
    """Every move from the start of a match. Lines share the segments that they have in common."""

    body: tuple[Segment[S, A] | PackedSegment[S, A], ...]
    tail: Segment[S, A] | PackedSegment[S, A]
    """The last segment stands apart, so that a move copies it alone."""
    length: int
    end: S
    runs: tuple[Run, ...] = ()
    parent: int | None = None
    """The id of the line that it branches from. Only the main line has none."""
    fork: int = 0
    """How many moves it shares with its parent."""

    @property
    def segments(self) -> tuple[Segment[S, A] | PackedSegment[S, A], ...]:
        return (*self.body, self.tail)

    def segment_at(self, index: int) -> Segment[S, A] | PackedSegment[S, A]:
        if index >= self.tail.first:
            return self.tail
        return self.body[bisect_right(self.body, index, key=_FIRST) - 1]

    def action_at(self, index: int) -> A:
        segment = self.segment_at(index)
        return segment.actions[index - segment.first]

    def stamp_at(self, index: int) -> Stamp | None:
        segment = self.segment_at(index)
        return segment.stamps[index - segment.first] if index - segment.first < len(segment.stamps) else None

    def run_at(self, index: int) -> Run:
        return self.runs[bisect_right(self.runs, index, key=_FIRST) - 1]

    def counted_runs(self, first: int = 0) -> Iterator[tuple[Run, int]]:
        """Yields each run with the number of its moves, leaving out those before move `first`."""
        ends = (*map(_FIRST, self.runs[1:]), self.length)
        for run, end in zip(self.runs, ends, strict=False):
            if end > first:
                yield run, end - max(run.first, first)

    def extended(
        self, rules: Rules[S, A], action: A, mover: Mover, end: S, is_stated: bool, stamp: Stamp | None
    ) -> "Line[S, A]":
        """Returns the line with one more move, which leads to `end`. A stated one becomes a keyframe."""
        body, runs, seat = self.body, self.runs, stamp.seat if stamp else rules.mover(self.end)
        last, stamps = self.tail, self.tail.stamps
        if stamp:
            stamps = (*stamps, *[None] * (len(last.actions) - len(stamps)), stamp)
        tail = Segment(last.first, last.start, (*last.actions, action), last.is_stated, stamps)
        if is_stated or len(tail.actions) >= rules.keyframe_interval:
            body, tail = (*body, tail), Segment(self.length + 1, end, (), is_stated)
        if not runs or runs[-1].seat != seat or runs[-1].mover != mover:
            runs = (*runs, Run(self.length, seat, mover))
        return Line(body, tail, self.length + 1, end, runs, self.parent, self.fork)

    def branched(self, parent: int, fork: int, state: S) -> "Line[S, A]":
        """Returns a new line of the first `fork` moves, which lead to `state`. `parent` is this one's id."""
        cut = self.segment_at(fork)
        kept = fork - cut.first
        return Line(
            self.body[: bisect_right(self.body, cut.first - 1, key=_FIRST)],
            Segment(cut.first, cut.start, cut.actions[:kept], cut.is_stated, cut.stamps[:kept]),
            fork,
            state,
            self.runs[: bisect_right(self.runs, fork - 1, key=_FIRST)],
            parent,
            fork,
        )

    def attached(self, parent: int | None, fork: int) -> "Line[S, A]":
        return replace(self, parent=parent, fork=fork)


AnyLine = Line[Any, Any]
