"""Means and rates with confidence intervals, and one agent's summary."""

from collections import Counter
from collections.abc import Sequence
from math import inf, isfinite
from statistics import fmean, median, stdev
from typing import Any

from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from ai.arena.rows import Row

CONFIDENCE = 0.95
ALPHA = round(1 - CONFIDENCE, 9)
MILESTONE_PREFIX = "max_"
"""A game's figure that is named so is also reported as the share of games that reached each value."""


def mean_interval(
    values: Sequence[float], bounds: tuple[float, float] | None = None
) -> tuple[float, float, float]:
    """Returns the mean, and the ends of its 95% interval, which lie within `bounds`.

    Between two finite bounds, as with a match's points, the interval is Wilson's, which keeps a width when
    every game ends alike. Otherwise it is Student's, and a single value leaves it as wide as the bounds.
    """
    mean, count = fmean(values), len(values)
    least, most = bounds or (-inf, inf)
    if isfinite(span := most - least):
        shares = proportion_confint(count * (mean - least) / span, count, ALPHA, method="wilson")
        low, high = (least + span * float(share) for share in shares)
    else:
        margin = stats.t.isf(ALPHA / 2, count - 1) * stdev(values) / count**0.5 if count > 1 else inf
        low, high = mean - float(margin), mean + float(margin)
    return mean, min(max(low, least), mean), max(min(high, most), mean)


def estimate_mean(values: Sequence[float], bounds: tuple[float, float] | None = None) -> dict[str, Any]:
    """Returns the mean with its interval and the spread of the values. One value is too few for either."""
    mean, low, high = mean_interval(values, bounds)
    spread = {"median": median(values), "min": min(values), "max": max(values)}
    if len(values) < 2:
        return {"mean": mean, "low": None, "high": None, "sd": None, **spread}
    return {"mean": mean, "low": low, "high": high, "sd": stdev(values), **spread}


def estimate_rate(hits: int, trials: int) -> dict[str, float]:
    """Returns a share with Wilson's interval, which stays honest at 0% and 100%."""
    low, high = stats.binomtest(hits, trials).proportion_ci(CONFIDENCE, method="wilson")
    return {"rate": hits / trials, "low": float(low), "high": float(high)}


def summarise(rows: Sequence[Row]) -> dict[str, Any]:
    if not rows:
        return {"games": 0}
    outcomes = Counter(row.outcome for row in rows)
    names = dict.fromkeys(name for row in rows for name in row.stats)
    figures = {name: [row.stats[name] for row in rows if name in row.stats] for name in names}
    moves = [row.moves for row in rows]
    return {
        "games": len(rows),
        "score": estimate_mean([row.score for row in rows]),
        "wins": estimate_rate(outcomes["win"], len(rows)),
        "outcomes": dict(outcomes.most_common()),
        "moves": estimate_mean(moves),
        "ms_per_move": fmean([row.ms_per_move for row in rows], moves if any(moves) else None),
        "stats": {name: estimate_mean(values) for name, values in figures.items()},
        "reached": {
            name: _reached(values) for name, values in figures.items() if name.startswith(MILESTONE_PREFIX)
        },
    }


def _reached(values: Sequence[float]) -> dict[str, float]:
    return {str(mark): sum(value >= mark for value in values) / len(values) for mark in sorted(set(values))}
