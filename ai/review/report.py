"""The review of one line of a game: which moves are judged, and what is kept of the judgements."""

from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec import Struct

from ai.review.accuracy import accuracy_of
from ai.review.judgement import Judgement, Label
from ai.review.scale import scale_of
from games.line import OPENING, PERSON
from games.match import AnyMatch
from games.rules import Position

VERSION = 1
"""Raised when a scale or the report changes, so that stored reviews are made again."""
JUDGED_BY_HAND = 2000
JUDGED_OF_AGENTS = 600
"""Of a seat's moves. In a longer game, a third of these are its last moves and the rest are spread evenly."""
MAX_FAULTS = 100


class Fault(Struct):
    """A move with a label, and the position in which it was played."""

    index: int
    seat: int
    label: Label
    judgement: Judgement
    position: Position


class Side(Struct):
    accuracy: float | None
    judged: int
    moves: int
    counts: dict[Label, int]


class Report(Struct):
    line: int
    length: int
    title: str
    is_opposed: bool
    chances: list[tuple[int, int, float]]
    """For each judged move: its index, its seat, and the mover's chance after it."""
    faults: list[Fault]
    """The costliest, in the order of play."""
    sides: list[Side]


def moves_of(match: AnyMatch, seat: int) -> tuple[list[range], int]:
    """Returns the person's moves in that seat, or else the agents', and how many of them may be judged."""
    runs = [
        (run.mover.name, range(run.first, run.first + count))
        for run, count in match.line.counted_runs()
        if run.seat == seat and run.mover.name != OPENING
    ]
    by_hand = [moves for name, moves in runs if name == PERSON]
    return (by_hand, JUDGED_BY_HAND) if by_hand else ([moves for _, moves in runs], JUDGED_OF_AGENTS)


def sample_of(runs: Sequence[range], size: int) -> dict[int, float]:
    """Returns the indexes of the moves to judge, each with the number of moves that it stands for."""
    total = sum(map(len, runs))
    last = total if total <= size else size // 3
    spread, early = size - last, total - last
    places = {step * early // spread: early / spread for step in range(spread if early else 0)}
    places |= dict.fromkeys(range(early, total), 1.0)
    sample, remaining, passed, run = {}, iter(runs), 0, range(0)
    for place, weight in places.items():
        while place >= passed + len(run):
            passed, run = passed + len(run), next(remaining)
        sample[run[place - passed]] = weight
    return sample


class ReportBuilder:
    """Takes a judgement for each of `indexes`, in order."""

    def __init__(self, match: AnyMatch) -> None:
        self._match = match
        seats = [moves_of(match, seat) for seat in range(len(match.rules.seats))]
        self._totals = [sum(map(len, runs)) for runs, _ in seats]
        self._samples = [sample_of(runs, size) for runs, size in seats]
        self._judged: dict[int, Judgement] = {}
        self._faults: list[Fault] = []
        self.indexes = sorted(index for sample in self._samples for index in sample)

    def add(self, at: AnyMatch, judgement: Judgement) -> None:
        """`at` has its cursor before the move."""
        self._judged[at.index] = judgement
        if label := judgement.label:
            seat, position = at.line.run_at(at.index).seat, at.rules.position(at.state)
            self._faults.append(Fault(at.index, seat, label, judgement, position))
            if len(self._faults) > MAX_FAULTS:
                self._faults.remove(min(self._faults, key=lambda fault: fault.judgement.loss))

    def build(self) -> Report:
        line, scale = self._match.line, scale_of(self._match.rules.name)
        return Report(
            self._match.line_id,
            line.length,
            scale.title,
            scale.is_opposed,
            [(index, line.run_at(index).seat, round(each.played, 3)) for index, each in self._judged.items()],
            self._faults,
            [self._side(sample, total) for sample, total in zip(self._samples, self._totals, strict=True)],
        )

    def _side(self, sample: Mapping[int, float], total: int) -> Side:
        judged = [(self._judged[index], weight) for index, weight in sample.items() if index in self._judged]
        counts = Counter(label for judgement, _ in judged if (label := judgement.label))
        return Side(accuracy_of(judged), len(sample), total, dict(counts))
