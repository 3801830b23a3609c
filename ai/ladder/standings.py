"""What a ladder's games say of each version."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache
from statistics import fmean

from ai.arena.estimates import mean_interval
from ai.arena.plan import Conditions
from ai.arena.ranking import credited_score
from ai.arena.ratings import rate
from ai.arena.rows import Ending, Row
from ai.ladder.terms import Result, Standing

YARDSTICK_RATING = 1500
"""The yardsticks' mean. They never change, so ratings can be compared from week to week."""

Interval = tuple[float, float, float]


def standings(
    conditions: Conditions, results: Sequence[Result], yardsticks: Collection[str]
) -> dict[str, Standing]:
    """Returns the standing of each version that has played at least two games."""
    games = Counter(version for result in results for version in (result.version, result.opponent))
    faults = Counter(result.version for result in results if _as_row(result).ended_in_fault)
    faults.update(result.opponent for result in results if result.opponent and result.forfeit)
    is_solo = len(conditions.rules.seats) == 1
    intervals = _mean_scores(conditions, results) if is_solo else _ratings(results, yardsticks)
    return {
        version: Standing(*interval, games[version], faults[version])
        for version, interval in intervals.items()
        if games[version] > 1
    }


def _mean_scores(conditions: Conditions, results: Sequence[Result]) -> dict[str, Interval]:
    scores = defaultdict(list)
    for result in results:
        scores[result.version].append(credited_score(_as_row(result), conditions))
    return {version: mean_interval(values) for version, values in scores.items()}


def _ratings(results: Sequence[Result], yardsticks: Collection[str]) -> dict[str, Interval]:
    games = [(result.version, result.opponent, result.score) for result in results if result.opponent]
    versions = dict.fromkeys(version for first, second, _ in games for version in (first, second))
    index = {version: number for number, version in enumerate(versions)}
    rated = rate(len(index), [(index[first], index[second], points) for first, second, points in games])
    anchors = [rated[index[version]].value for version in yardsticks if version in index]
    shift = YARDSTICK_RATING - fmean(anchors) if anchors else 0
    return {
        version: (value + shift, low + shift, high + shift)
        for version, (value, low, high) in zip(versions, rated, strict=True)
    }


def _as_row(result: Result) -> Row:
    return _row(result.outcome, result.score)


@lru_cache(maxsize=2**16)
def _row(outcome: Ending, score: float) -> Row:
    """Returns as much of a bench's row as says what a game counts for. Each is needed after every batch."""
    return Row(seed=0, outcome=outcome, score=score, moves=0, ms_per_move=0, stats={})
