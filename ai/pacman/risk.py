"""Sets each plan's worth against the risk of its first move, searching only as hard as the choice needs."""

from collections.abc import Mapping
from typing import NamedTuple

from ai.pacman.kernels.safety import Scratch, risk_of
from ai.pacman.kernels.tables import Tables
from ai.pacman.tuning import Tuning

MIN_ODDS = tuple(0.3**level for level in range(2, 9))
"""Each pass of the search follows lines that are this unlikely."""
PASS_COST_RATIO = 3
"""About how much more each pass costs than those before it."""
NEGLIGIBLE_POINTS = 0.2
"""Points' worth of risk that is not worth a closer look."""


class RiskResult(NamedTuple):
    way: int
    risks: dict[int, float]
    """For ways that were not chosen, perhaps only a bound that was enough to rule them out."""


class RiskSearch:
    def __init__(self, tables: Tables, scratch: Scratch, tuning: Tuning, nodes: int) -> None:
        self.tables, self.scratch, self.death_cost, self.budget = tables, scratch, tuning.death_cost, nodes
        for name in ("rounds", "min_escape", "radius", "cornered", "relief", "tolerance"):
            scratch.limits[name] = getattr(tuning, name)
        self.depth = tuning.rounds
        self._first_node = self._node()

    @property
    def nodes(self) -> int:
        return self._node() - self._first_node

    def choose(self, values: Mapping[int, float]) -> RiskResult:
        for min_odds in MIN_ODDS[: 1 if self.tables.rules["arcade"] else None]:
            self.scratch.limits["min_odds"] = min_odds
            self.scratch.limits["search"] += 1
            result = self._one_pass(values)
            is_settled = result.risks[result.way] * self.death_cost < NEGLIGIBLE_POINTS and result.way == max(
                values, key=values.__getitem__
            )
            if is_settled or self.nodes * PASS_COST_RATIO > self.budget:
                break
        return result

    def risk(self, way: int, bound: float = 1.0) -> float:
        self.scratch.limits["last_node"] = self._node() + self.budget
        return risk_of(self.tables, self.scratch, way, min(bound, 1.0))

    def _one_pass(self, values: Mapping[int, float]) -> RiskResult:
        """Searches the moves in order of worth, so that a safe first choice spares the rest."""
        first, *others = sorted(values, key=values.__getitem__, reverse=True)
        chosen, risks = first, {first: self.risk(first)}
        for way in others:
            affordable = risks[chosen] - (values[chosen] - values[way]) / self.death_cost
            if affordable > 0:
                risks[way] = self.risk(way, affordable)
                if risks[way] < affordable:
                    chosen = way
        return RiskResult(chosen, risks)

    def _node(self) -> int:
        return int(self.scratch.limits["nodes"])
