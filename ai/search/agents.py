"""The part of a look-ahead agent that no game changes. A game adds its evaluation and its shapes."""

from abc import abstractmethod
from math import inf
from typing import Any, ClassVar, NamedTuple

from ai.agent import Agent, Decision, Turn
from ai.insight import Candidate, Insight
from ai.parameters import param
from ai.search.lookahead import OutOfBudget, Search, Space
from ai.search.trace import Trace


class Result(NamedTuple):
    values: dict[Any, float]
    """Each action's value for the first seat."""
    depth: int
    nodes: int
    trace: Trace | None


class LookaheadAgent(Agent):
    """Plays the best move of the `search` that a subclass names: Minimax, AlphaBeta or Expectimax."""

    search: ClassVar[type[Search]]
    unit: ClassVar[str] = "points"
    node_limit: ClassVar[int] = 300_000
    """Past this, a shallower search answers instead, so that no position takes for ever."""

    depth: int = param(2, low=1, high=9, help="Moves to look ahead")

    @abstractmethod
    def evaluate(self, state: Any) -> float:
        """What a state at the horizon, or a finished one, is worth to the first seat."""

    def space(self, turn: Turn[Any, Any]) -> tuple[Space, Any]:
        """What to search and where to start. A game may stand in something quicker than its rules."""
        return turn.rules, turn.state

    def break_tie(self, turn: Turn[Any, Any], best: list[Any]) -> Any:
        return turn.rng.choice(best)

    def illustrate(self, turn: Turn[Any, Any], action: Any, insight: Insight) -> Insight:
        """Adds the game's own shapes and words."""
        return insight

    def decide(self, turn: Turn[Any, Any]) -> Decision:
        result = self._deepest_affordable(turn)
        sign = 1 if turn.rules.mover(turn.state) == 0 else -1
        values = {action: sign * value for action, value in result.values.items()}
        best = max(values.values())
        ties = [action for action, value in values.items() if value == best]
        action = self.break_tie(turn, ties)
        if result.trace is None:
            return Decision(action)

        result.trace.value, result.trace.sign = sign * best, sign
        chosen = next(child for child in result.trace.children if child.action == action)
        insight = Insight(
            candidates=[Candidate(legal, value) for legal, value in values.items()],
            unit=self.unit,
            plan=list(chosen.line()),
            why=self._reason(result.depth, len(ties)),
            tree=result.trace.tree(sign),
            work={"depth": result.depth, "nodes": result.nodes},
        )
        return Decision(action, self.illustrate(turn, action, insight))

    def _deepest_affordable(self, turn: Turn[Any, Any]) -> Result:
        try:
            return self._run(turn, self.depth, self.node_limit)
        except OutOfBudget:
            result = self._run(turn, 1, inf)
        spent = 0
        for depth in range(2, self.depth):
            try:
                result = self._run(turn, depth, self.node_limit - spent)
            except OutOfBudget:
                break
            spent += result.nodes
        return result

    def _run(self, turn: Turn[Any, Any], depth: int, node_limit: float) -> Result:
        space, root = self.space(turn)
        search = self.search(space, self.evaluate, node_limit)
        trace = Trace() if turn.explain else None
        return Result(search.action_values(root, depth, trace), depth, search.nodes, trace)

    def _reason(self, depth: int, ties: int) -> str:
        horizon = f"Looking {depth} move{'s' if depth > 1 else ''} ahead"
        if depth < self.depth:
            horizon += f" ({self.depth} would take too long)"
        return (
            f"{horizon}, {ties} moves are equally good." if ties > 1 else f"{horizon}, this move does best."
        )
