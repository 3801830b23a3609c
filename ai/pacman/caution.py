"""Sets each plan's worth against the risk of its first move, searching only as hard as the choice needs."""

from collections.abc import Mapping
from typing import NamedTuple

from ai.pacman.kernels.chart import Chart
from ai.pacman.kernels.safety import Desk, risk_of
from ai.pacman.temperament import Temperament

LEAST_ODDS = tuple(0.3**level for level in range(2, 9))
"""Each pass of the search follows lines that are this unlikely."""
GROWTH = 3
"""About how much more each pass costs than those before it."""
HARMLESS = 0.2
"""Points' worth of risk that is not worth a closer look."""


class Verdict(NamedTuple):
    way: int
    risks: dict[int, float]
    """For ways that were not chosen, perhaps only a bound that was enough to rule them out."""


class Caution:
    def __init__(self, chart: Chart, desk: Desk, temperament: Temperament, nodes: int) -> None:
        self.chart, self.desk, self.death_cost, self.budget = chart, desk, temperament.death_cost, nodes
        for name in ("rounds", "least_escape", "radius", "cornered", "relief", "tolerance"):
            desk.limits[name] = getattr(temperament, name)
        self._first_node = self._node()

    @property
    def nodes(self) -> int:
        return self._node() - self._first_node

    def choose(self, values: Mapping[int, float]) -> Verdict:
        for least_odds in LEAST_ODDS[: 1 if self.chart.terms["arcade"] else None]:
            self.desk.limits["least_odds"] = least_odds
            self.desk.limits["search"] += 1
            verdict = self._one_pass(values)
            is_settled = verdict.risks[verdict.way] * self.death_cost < HARMLESS and verdict.way == max(
                values, key=values.__getitem__
            )
            if is_settled or self.nodes * GROWTH > self.budget:
                break
        return verdict

    def risk(self, way: int, bound: float = 1.0) -> float:
        self.desk.limits["last_node"] = self._node() + self.budget
        return risk_of(self.chart, self.desk, way, min(bound, 1.0))

    def _one_pass(self, values: Mapping[int, float]) -> Verdict:
        """In order of worth, so that a safe first choice spares the rest their search."""
        first, *others = sorted(values, key=values.__getitem__, reverse=True)
        chosen, risks = first, {first: self.risk(first)}
        for way in others:
            affordable = risks[chosen] - (values[chosen] - values[way]) / self.death_cost
            if affordable > 0:
                risks[way] = self.risk(way, affordable)
                if risks[way] < affordable:
                    chosen = way
        return Verdict(chosen, risks)

    def _node(self) -> int:
        return int(self.desk.limits["nodes"])
