"""Sets each plan's worth against its learnt risk, searching on while the choice is in doubt."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from ai.pacman.kernels.danger import WEIGHTS
from ai.pacman.kernels.game import pack
from ai.pacman.kernels.lookahead import Lookahead, learnt_risk, new_lookahead
from ai.pacman.kernels.routes import routes_of
from ai.pacman.kernels.tables import tables_of
from ai.pacman.risk import RiskResult
from ai.training.weights import Arrays, Weights, load_weights
from games.pacman.state import State

SHIPPED_WEIGHTS = Path(__file__).with_name("champion.npz")
REACHES = tuple(100 * 3.0**level for level in range(10))
"""Each pass follows a line while its odds times its danger are above one in this many."""
PASS_COST_RATIO = 5
"""About how much more each pass costs than those before it."""
LARGEST_WEIGHT = 1000
DOUBT = 2.0
"""A risk may be out by this factor."""


def checked_arrays(weights: Weights) -> Arrays:
    arrays = {name: weights.array(name, np.float32, shape) for name, shape in WEIGHTS.items()}
    if max(abs(values).max() for values in arrays.values()) > LARGEST_WEIGHT:
        raise weights.damaged(f"a weight is larger than the limit of {LARGEST_WEIGHT:,}")
    return arrays


def load_lookahead(path: Path) -> Lookahead:
    memory = new_lookahead()
    for name, values in checked_arrays(load_weights(path, "pacman", "champion")).items():
        memory.network[name][:] = values
    return memory


class LearntRiskSearch:
    def __init__(self, state: State, memory: Lookahead, death_cost: float, nodes: int) -> None:
        self.tables, self.routes = tables_of(state), routes_of(state.board)
        self.memory, self.death_cost, self.budget = memory, death_cost, nodes
        pack(state, memory.stack)
        memory.memos["key"] = 0  # So that the answer does not depend on what was searched before.
        memory.counts["nodes"], memory.counts["last_node"], memory.counts["deepest"] = 0, nodes, 1

    @property
    def nodes(self) -> int:
        return int(self.memory.counts["nodes"])

    @property
    def depth(self) -> int:
        return int(self.memory.counts["deepest"])

    def glance(self, way: int) -> float:
        """Returns a move's risk as the network sees it one round later."""
        return learnt_risk(self.tables, self.routes, self.memory, way, 0.0)

    def risk(self, way: int) -> float:
        """Returns a closer look at a move that was ruled out at a glance."""
        self.memory.counts["last_node"] = self.nodes + self.budget
        return learnt_risk(self.tables, self.routes, self.memory, way, REACHES[0])

    def choose(self, values: Mapping[int, float]) -> RiskResult:
        """A pass that runs out of nodes is dropped, as it would favour the moves that it got to."""

        def worth(way: int, factor: float = 1.0) -> float:
            return values[way] - factor * risks[way] * self.death_cost

        risks = {way: self.glance(way) for way in values}
        for reach in REACHES:
            least = worth(max(values, key=worth), DOUBT)
            rivals = [way for way in values if worth(way) >= least]
            if (len(rivals) == 1 and reach > REACHES[0]) or self.nodes * PASS_COST_RATIO > self.budget:
                break
            deeper = {way: learnt_risk(self.tables, self.routes, self.memory, way, reach) for way in rivals}
            if self.nodes <= self.budget:
                risks |= deeper
        return RiskResult(max(values, key=worth), risks)
