"""The strongest player of ultimate: alpha-beta over a network that taught itself."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, NamedTuple, get_args

from ai.agent import Agent, Decision, Turn
from ai.insight import Candidate, Insight
from ai.parameters import param
from ai.search.trace import BRANCHES_SHOWN
from ai.tictactoe import shapes
from ai.tictactoe.verdict import UNIT
from ai.ultimate.geometry import locate
from ai.ultimate.words import effect_of
from games.chance import Chance
from games.tictactoe import EMPTY, OTHER
from games.ultimate import GAME, RuleSet, Ultimate, UltimateState

if TYPE_CHECKING:
    from ai.ultimate.analysis import Analysis
    from ai.ultimate.kernels.table import Table

_RULES = Ultimate()
_CLEAR_LEAD = 0.15
_OPENING_MARKS = 12
_NOISE = 5
"""In the opening each move's score is shifted by lot, by up to this (a value of 0.02), so that games vary."""


class _Memory(NamedTuple):
    state: UltimateState
    """After the move that was chosen."""
    table: "Table"

    def leads_to(self, state: UltimateState) -> bool:
        return any(_RULES.play(self.state, reply) == state for reply in _RULES.actions(self.state))


class Champion(Agent):
    """Runs alpha-beta one move deeper at a time until its nodes are spent, and remembers positions that it
    has met. A small neural network, trained by playing itself, judges positions and tells it which moves
    deserve a deep look. Near the end of a game it sees every line to its finish, and its result is exact.
    """

    game = "ultimate"
    keeps_table: ClassVar[bool] = True

    nodes: int = param(800_000, low=100, high=30_000_000, help="Positions to judge for each move")
    weights: str = param("", help="Trained weights; empty for the shipped ones")

    def prepare(self) -> None:
        from ai.ultimate.evaluators import Evaluators, shipped_evaluators
        from ai.ultimate.weights_file import load_network

        own = Evaluators(load_network(Path(self.weights))) if self.weights else None
        self._evaluators = {rules: own or shipped_evaluators(rules) for rules in get_args(RuleSet)}
        self._memory: _Memory | None = None
        _warm_up()

    def decide(self, turn: Turn[UltimateState, int]) -> Decision:
        from ai.ultimate.analysis import Analysis

        state, is_forced = turn.state, len(turn.actions) == 1
        is_opening = len(state.cells) - state.cells.count(EMPTY) < _OPENING_MARKS
        noise = [turn.rng.randint(-_NOISE, _NOISE) if is_opening else 0 for _ in state.cells]
        memory, self._memory = self._memory, None
        if is_forced and not turn.explain:
            return Decision(turn.actions[0])
        earlier = memory.table if memory and memory.leads_to(state) else None
        with self._evaluators[state.rules].borrowed() as evaluator:
            analysis = Analysis(evaluator, state, self.nodes, earlier, noise)
            insight = _insight(state, analysis, self.nodes) if turn.explain else None
        # A forced move is searched only for a watcher, who must change nothing.
        if self.keeps_table and not is_forced:
            self._memory = _Memory(_RULES.play(state, analysis.action), analysis.table)
        return Decision(analysis.action, insight)


@cache
def _warm_up() -> None:
    from ai.ultimate.analysis import Analysis
    from ai.ultimate.evaluators import shipped_evaluators

    state = GAME.rules.start(Chance(0))
    with shipped_evaluators(state.rules).borrowed() as evaluator:
        _insight(state, Analysis(evaluator, state, 1000, None, [0] * len(state.cells)), 1000)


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
