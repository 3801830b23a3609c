"""Means and rates with confidence intervals, and one agent's summary."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean, median, stdev
from typing import Any

from scipy import stats

from ai.arena.rows import Row

CONFIDENCE = 0.95
MILESTONE_PREFIX = "max_"
"""A game's figure that is named so is also reported as the share of games that reached each value."""


def estimate_mean(values: Sequence[float]) -> dict[str, Any]:
    """Returns the mean with Student's t interval, which one value is too few for."""
    mean = fmean(values)
    spread = {"median": median(values), "min": min(values), "max": max(values)}
    if len(values) < 2:
        return {"mean": mean, "low": None, "high": None, "sd": None, **spread}
    sd = stdev(values)
    margin = float(stats.t.ppf((1 + CONFIDENCE) / 2, len(values) - 1)) * sd / len(values) ** 0.5
    return {"mean": mean, "low": mean - margin, "high": mean + margin, "sd": sd, **spread}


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
