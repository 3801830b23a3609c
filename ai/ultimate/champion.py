"""The strongest player of ultimate: alpha-beta over a network that taught itself."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from ai.agent import Agent, Decision, Turn
from ai.insight import Candidate, Insight
from ai.parameters import param
from ai.search.trace import BRANCHES_SHOWN
from ai.tictactoe import shapes
from ai.tictactoe.verdict import UNIT
from ai.ultimate.geometry import SYMMETRIES, locate
from ai.ultimate.words import effect_of
from games.chance import Chance
from games.tictactoe import OTHER
from games.ultimate import GAME, RuleSet, UltimateState

if TYPE_CHECKING:
    from ai.ultimate.analysis import Analysis

_CLEAR_LEAD = 0.15


class Champion(Agent):
    """Runs alpha-beta one move deeper at a time until its nodes are spent, and remembers positions that it
    has met. A small neural network, trained by playing itself, judges positions and tells it which moves
    deserve a deep look. Near the end of a game it sees every line to its finish, and its result is exact.
    """

    game = "ultimate"

    nodes: int = param(800_000, low=100, high=30_000_000, help="Positions to judge for each move")
    weights: str = param("", help="Trained weights; empty for the shipped ones")

    def prepare(self) -> None:
        from ai.ultimate.analysis import load_network, shipped_network

        own = load_network(Path(self.weights)) if self.weights else None
        self._networks = {rules: own or shipped_network(rules) for rules in get_args(RuleSet)}
        _warm_up()

    def decide(self, turn: Turn[UltimateState, int]) -> Decision:
        from ai.ultimate.analysis import Analysis

        # The network is not quite symmetric, so a view chosen by lot varies the game at no cost in strength.
        symmetry = turn.rng.choice(SYMMETRIES)
        if len(turn.actions) == 1 and not turn.explain:
            return Decision(turn.actions[0])
        analysis = Analysis(self._networks[turn.state.rules], turn.state, self.nodes, symmetry)
        return Decision(analysis.action, _insight(turn.state, analysis, self.nodes) if turn.explain else None)


@cache
def _warm_up() -> None:
    from ai.ultimate.analysis import Analysis, shipped_network

    state = GAME.rules.start(Chance(0))
    _insight(state, Analysis(shipped_network(state.rules), state, 1000, SYMMETRIES[0]), 1000)


def _insight(state: UltimateState, analysis: "Analysis", nodes: int) -> Insight:
    from ai.ultimate.analysis import proof_in, value_of

    plan = list(analysis.line())
    scores = analysis.score_every_move(nodes // 2)
    values = {action: value_of(score) for action, score in scores.items()}
    ranked = sorted(values, key=lambda action: -values[action])
    proofs = [
        shapes.label(locate(action), proof.short_label, proof.tone)
        for action, score in scores.items()
        if (proof := proof_in(score)) and action not in plan[: shapes.LINE_SHOWN]
    ]
    branches = [
        {"action": action, "value": values[action], "children": analysis.replies(action)}
        for action in ranked[: BRANCHES_SHOWN[0]]
    ]
    value = values[analysis.action]
    return Insight(
        candidates=[Candidate(action, values[action]) for action in ranked],
        unit=UNIT,
        plan=plan,
        why=_reason(state, analysis, value),
        shapes=[shapes.heat(values, locate), *shapes.numbered_line(plan, locate), *proofs],
        tree={"value": value, "children": branches},
        work={"depth": analysis.depth, "nodes": analysis.nodes},
    )


def _reason(state: UltimateState, analysis: "Analysis", value: float) -> str:
    if analysis.verdict:
        return analysis.verdict.sentence
    leader = state.player if value > 0 else OTHER[state.player]
    standing = f"{leader} leads" if abs(value) > _CLEAR_LEAD else "the game is level"
    return f"{effect_of(state, analysis.action)}; at depth {analysis.depth}, {standing}."
