"""What a game counts for, so that a fault never pays, and the order of the agents."""

from collections.abc import Sequence
from typing import NamedTuple

from ai.arena.plan import Conditions
from ai.arena.rows import Row
from games.registry import rules as rules_of


class Place(NamedTuple):
    agent: int
    """Its index in the order given."""
    rank: int


def credited_score(row: Row, conditions: Conditions, lowest: float = 0) -> float:
    """Returns what a game counts for: its score, unless it ended in a timeout, a crash or an illegal move.

    Such a game loses all its points. Where a score can fall, stopping early would still spare an agent the
    cost of dying or of dawdling, so it is charged both, on top of any debt. A table of several agents passes
    the `lowest` score in it, so that no fault counts for more than any game that was played out.
    """
    if not row.ended_in_fault:
        return row.score
    return min(row.score, lowest, 0) - rules_of(conditions.game).fault_penalty(conditions.settings)


def credited_scores(table: Sequence[Sequence[Row]], conditions: Conditions) -> list[list[float]]:
    """Returns what each game counts for, given the games of each agent of a table."""
    lowest = min((row.score for rows in table for row in rows), default=0)
    return [[credited_score(row, conditions, lowest) for row in rows] for rows in table]


def rank(values: Sequence[float], fault_rates: Sequence[float] | None = None) -> list[Place]:
    """Returns the agents best first: by value, such as a mean or a rating, and then by fewest faults.

    Agents that are level on both share a rank, and keep the order given: 1, 2, 2, 4.
    """
    faults = fault_rates or [0] * len(values)
    keys = [(-value, rate) for value, rate in zip(values, faults, strict=True)]
    ordered = sorted(keys)
    agents = sorted(range(len(keys)), key=keys.__getitem__)
    return [Place(agent, ordered.index(keys[agent]) + 1) for agent in agents]
