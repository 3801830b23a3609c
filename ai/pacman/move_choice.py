"""One move of the champion: its plans, their risks, and their explanation."""

from functools import cache
from itertools import takewhile
from random import Random

from ai.insight import Candidate, Insight, Shape, Tree
from ai.pacman.kernels.game import pack
from ai.pacman.kernels.lookahead import Lookahead, new_lookahead
from ai.pacman.kernels.safety import Scratch, new_scratch
from ai.pacman.kernels.tables import NOWHERE, tables_of
from ai.pacman.learnt_risk import LearntRiskSearch
from ai.pacman.plans import Mode, Plan, Planner
from ai.pacman.risk import RiskSearch
from ai.pacman.shapes import ghost_heat, with_moves_drawn
from ai.pacman.tuning import suits_network, tuning_for
from games.pacman import GAME
from games.pacman.state import ACTIONS, State

PLAN_MOVES_SHOWN = 24
PLANS_IN_TREE = 4
NOTABLE_RISK = 0.01

_REASONS: dict[Mode, str] = {
    "eat": "Eats, on a tour of {walk} more moves.",
    "fruit": "Goes for the fruit, {walk} moves away.",
    "lure": "Leaves the last pellets, and waits by a capsule for the ghosts to gather.",
    "ambush": "The ghosts stand well: a capsule now is worth {gain:.0f} points more than one saved.",
    "hunt": "Hunts the scared ghosts, for about {gain:.0f} points.",
    "capsule": "Spends a capsule to get through.",
}


class MoveChoice:
    def __init__(
        self, state: State, scratch: Scratch, lookahead: Lookahead, nodes: int, caution: float
    ) -> None:
        tables, tuning = tables_of(state), tuning_for(state)
        pack(state, scratch.stack)
        self.state = state
        self.planner = Planner(state, tables, scratch.stack)
        self.plans = self.planner.plans()
        self.best: dict[int, Plan] = {}
        for plan in self.plans:
            self.best.setdefault(plan.way, plan)
        self.tuning = tuning._replace(death_cost=caution * tuning.death_cost)
        self.risks = (
            LearntRiskSearch(state, lookahead, self.tuning.death_cost, nodes)
            if suits_network(state)
            else RiskSearch(tables, scratch, self.tuning, nodes)
        )
        self.result = self.risks.choose({way: plan.value for way, plan in self.best.items()})
        self.action = ACTIONS[self.result.way]

    def explain(self) -> Insight:
        risks = {way: self._full_risk(way) for way in sorted(self.best)}
        chosen = self.best[self.result.way]
        is_fleeing = chosen.value < 0 and risks[self.plans[0].way] - risks[chosen.way] >= NOTABLE_RISK
        route = takewhile(lambda way: way != NOWHERE, chosen.route[:PLAN_MOVES_SHOWN])
        insight = Insight(
            candidates=[
                Candidate(ACTIONS[way], self._worth(self.best[way], risk), risk=risk)
                for way, risk in risks.items()
            ],
            unit="points",
            plan=[self.action] if is_fleeing else [ACTIONS[way] for way in route],
            why=self._flight(risks) if is_fleeing else self._purpose(chosen),
            tree={"children": [self._branch(way, risk) for way, risk in risks.items()]},
            work={"depth": self.risks.depth, "nodes": self.risks.nodes + self.planner.rounds_played},
        )
        row, column = self.state.pacman
        mode: Shape = {
            "kind": "label",
            "at": (row - 1, column),
            "text": "flee" if is_fleeing else chosen.mode,
        }
        return with_moves_drawn(self.state, self.action, insight, *ghost_heat(self.state), mode)

    def _full_risk(self, way: int) -> float:
        """Returns a move's whole risk, of which the choice may have needed only a bound."""
        known = self.result.risks.get(way, 0.0)
        return known if way == self.result.way else max(known, self.risks.risk(way))

    def _worth(self, plan: Plan, risk: float) -> float:
        return round(self.planner.outlook() + plan.value - risk * self.tuning.death_cost, 1)

    def _branch(self, way: int, risk: float) -> Tree:
        plans = [plan for plan in self.plans if plan.way == way][:PLANS_IN_TREE]
        children = [{"label": plan.mode, "value": self._worth(plan, risk)} for plan in plans]
        return {"action": ACTIONS[way], "value": children[0]["value"], "children": children}

    def _purpose(self, plan: Plan) -> str:
        return _REASONS[plan.mode].format(walk=self.planner.walk + 1, gain=plan.value)

    def _flight(self, risks: dict[int, float]) -> str:
        wish = self.plans[0].way
        return (
            f"Flees: “{ACTIONS[wish]}” would gain more, but its risk of being caught is {risks[wish]:.0%}, "
            f"against {risks[self.result.way]:.0%}."
        )


@cache
def warm_up() -> None:
    """Compiles or loads every kernel, which a move with the network and a move without it call."""
    for settings in ({"layout": "small"}, {"layout": "large", "ghost_policy": "directional"}):
        state = GAME.rules.start(Random(0), **settings)
        MoveChoice(state, new_scratch(), new_lookahead(), nodes=1, caution=1)
