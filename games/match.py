"""A match: a seed, a tree of lines that begin at one position, and a cursor in that tree."""

from collections.abc import Iterator, Mapping
from itertools import takewhile, zip_longest
from typing import Any, Generic

from msgspec import Struct
from msgspec.structs import replace

from games.chance import Chance
from games.errors import InputError
from games.line import OPENING, PERSON, Line, Mover, Segment, advance
from games.rules import A, Rules, S, Stamp

__all__ = ["MAX_LINES", "OPENING", "PERSON", "AnyMatch", "Match", "Mover", "advance", "opening"]

MAX_LINES = 1000


def opening(rules: Rules[S, A], seed: int, /, **settings: object) -> S:
    return rules.start(Chance(seed), **settings)


class Match(Struct, Generic[S, A], frozen=True, eq=False):
    """An immutable value. No method but `without_line` returns a match that lacks a move of this one.

    match = Match.begin(rules, opening(rules, seed), seed)
    match = match.play("left", Mover(PERSON))
    match = match.seek(0).play("up", Mover("champion"))  # A variation.
    """

    rules: Rules[S, A]
    seed: int
    lines: Mapping[int, Line[S, A]]
    """By id."""
    line_id: int
    index: int
    """The cursor: how many moves of that line lead to `state`."""
    state: S
    next_id: int = 1
    """An id is never used twice, so whoever stores the lines can tell a new one from a deleted one."""

    @classmethod
    def begin(cls, rules: Rules[S, A], start: S, seed: int) -> "Match[S, A]":
        return cls(rules, seed, {0: Line((), Segment(0, start), 0, start)}, 0, 0, start)

    @property
    def line(self) -> Line[S, A]:
        return self.lines[self.line_id]

    @property
    def main_id(self) -> int:
        return next(line_id for line_id, line in self.lines.items() if line.parent is None)

    @property
    def start(self) -> S:
        return self.line.segment_at(0).start

    @property
    def at_end(self) -> bool:
        return self.index == self.line.length

    @property
    def actions(self) -> list[A]:
        """The moves that lead to the cursor."""
        return [action for segment in self.line.segments for action in segment.actions][: self.index]

    @property
    def next_seat(self) -> int:
        """The seat that made the move after the cursor or, at a line's end, the one whose turn it is."""
        return self.rules.mover(self.line.end) if self.at_end else self.line.run_at(self.index).seat

    def with_mover(self, seat: int) -> "Match[S, A]":
        """Has that seat make the next move, in a game whose seats move at once."""
        if self.rules.mover(self.state) == seat:
            return self
        return replace(self, state=self.rules.with_mover(self.line.end if self.at_end else self.state, seat))

    def play(
        self, action: A, mover: Mover, result: S | None = None, stamp: Stamp | None = None
    ) -> "Match[S, A]":
        """Makes a move at the cursor. Short of a line's end, that starts a variation. Raises InputError.

        `result`, one of the rules' `possible_results`, says what chance did, in place of the seed.
        """
        line_id, line, next_id = self.line_id, self.line, self.next_id
        if stamp is None and self.rules.simultaneous:
            stamp = Stamp(self.rules.mover(self.state))
        state = advance(self.rules, self.state, action, self.seed, stamp) if result is None else result
        if self.index < line.length:
            if len(self.lines) >= MAX_LINES:
                raise InputError(f"a game may have {MAX_LINES:,} lines; delete one to try another")
            line = line.branched(line_id, self.index, self.state)
            line_id, next_id = next_id, next_id + 1
        lines = {
            **self.lines,
            line_id: line.extended(self.rules, action, mover, state, result is not None, stamp),
        }
        return Match(self.rules, self.seed, lines, line_id, self.index + 1, state, next_id)

    def seek(self, index: int | None = None, line_id: int | None = None) -> "Match[S, A]":
        """Moves the cursor: by default within its line, and to the line's end. Raises InputError."""
        line_id = self.line_id if line_id is None else line_id
        line = self._line(line_id)
        index = line.length if index is None else index
        if not 0 <= index <= line.length:
            raise InputError(f"move {index} is outside this game, which has {line.length} moves")
        if index == line.length:
            return replace(self, line_id=line_id, index=index, state=line.end)
        segment = line.segment_at(index)
        reached, state = segment.first, segment.start
        if line_id == self.line_id and reached < self.index <= index:
            reached, state = self.index, self.state
        for number in range(reached, index):
            state = advance(self.rules, state, line.action_at(number), self.seed, line.stamp_at(number))
        if self.rules.simultaneous:
            state = self.rules.with_mover(state, line.run_at(index).seat)
        return replace(self, line_id=line_id, index=index, state=state)

    def history(self) -> Iterator[tuple[S, A | None]]:
        """Yields each state up to the cursor with the action played in it. The last has none."""
        for segment in takewhile(lambda segment: segment.first < self.index, self.line.segments):
            state, count = segment.start, self.index - segment.first
            for action, stamp in zip_longest(segment.actions[:count], segment.stamps[:count]):
                yield self.rules.with_mover(state, stamp.seat) if stamp else state, action
                state = advance(self.rules, state, action, self.seed, stamp)
        yield self.state, None

    def line_playing(self, action: A, result: S | None = None) -> int | None:
        """Returns the id of a line that already makes this move at the cursor, with this result if given."""
        sharing = [self.line_id]
        for line_id in sharing:
            line = self.lines[line_id]
            makes_it = line.length > self.index and line.action_at(self.index) == action
            if makes_it and result in (None, self.seek(self.index + 1, line_id).state):
                return line_id
            links = [(key, other.fork) for key, other in self.lines.items() if other.parent == line_id]
            links += [] if line.parent is None else [(line.parent, line.fork)]
            sharing += [key for key, fork in links if fork >= self.index and key not in sharing]
        return None

    def with_main_line(self, line_id: int) -> "Match[S, A]":
        """Makes that line the root of the tree, by turning round each link on the way to the old root."""
        line = self._line(line_id)
        lines = {**self.lines, line_id: line.attached(None, 0)}
        while (parent := line.parent) is not None:
            lines[parent] = self.lines[parent].attached(line_id, line.fork)
            line_id, line = parent, self.lines[parent]
        return replace(self, lines=lines)

    def without_line(self, line_id: int) -> "Match[S, A]":
        """Deletes the moves that only this line has. The branch that follows it furthest takes its place."""
        deleted = self._line(line_id)
        lines = {key: line for key, line in self.lines.items() if key != line_id}
        if not lines:
            raise InputError("a game's only line cannot be deleted; delete the game in History")
        branches = sorted((line.fork, key) for key, line in lines.items() if line.parent == line_id)
        heir = deleted.parent
        if branches:
            fork, heir = branches.pop()
            lines[heir] = lines[heir].attached(deleted.parent, min(fork, deleted.fork))
            lines |= {key: lines[key].attached(heir, fork) for fork, key in branches}
        return replace(self.seek(line_id=heir) if line_id == self.line_id else self, lines=lines)

    def _line(self, line_id: int) -> Line[S, A]:
        if line_id not in self.lines:
            raise InputError(f"this game has no line {line_id}")
        return self.lines[line_id]


AnyMatch = Match[Any, Any]
