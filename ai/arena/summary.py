"""One agent's summary: the means and rates of its games."""

from collections import Counter
from collections.abc import Sequence
from math import inf
from statistics import fmean

from ai.arena.document import Estimate, Summary
from ai.arena.estimates import POINTS_BOUNDS, estimate_mean, estimate_rate
from ai.arena.plan import Conditions
from ai.arena.rows import Row
from games.registry import rules as rules_of

MILESTONE_PREFIX = "max_"
"""A game's figure that is named so is also reported as the share of games that reached each value."""


def summarise(rows: Sequence[Row], conditions: Conditions) -> Summary:
    if not rows:
        return {"games": 0}
    outcomes = Counter(row.outcome for row in rows)
    names = dict.fromkeys(name for row in rows for name in row.stats)
    figures = {name: [row.stats[name] for row in rows if name in row.stats] for name in names}
    rules, moves = rules_of(conditions.game), [row.moves for row in rows]
    ceilings = {"moves": conditions.max_moves or inf, **rules.ceilings(conditions.settings)}

    def estimate(name: str, values: Sequence[float], least: float = 0) -> Estimate:
        found = estimate_mean(values)
        if found["low"] is not None and found["high"] is not None:
            found["low"] = max(found["low"], least)
            found["high"] = min(found["high"], max(ceilings.get(name, inf), found["max"]))
        return found

    scores = [row.score for row in rows]
    return {
        "games": len(rows),
        "score": estimate_mean(scores, POINTS_BOUNDS)
        if len(conditions.rules.seats) > 1
        else estimate("score", scores, -inf if rules.fault_penalty(conditions.settings) else 0),
        "wins": estimate_rate(outcomes["win"], len(rows)),
        "outcomes": dict(outcomes.most_common()),
        "faults": sum(row.ended_in_fault for row in rows),
        "moves": estimate("moves", moves),
        "ms_per_move": fmean([row.ms_per_move for row in rows], moves if any(moves) else None),
        "stats": {name: estimate(name, values) for name, values in figures.items()},
        "reached": {
            name: _reached(values) for name, values in figures.items() if name.startswith(MILESTONE_PREFIX)
        },
    }


def _reached(values: Sequence[float]) -> dict[str, float]:
    return {str(mark): sum(value >= mark for value in values) / len(values) for mark in sorted(set(values))}
