"""`Minimax`, `AlphaBeta` and `Expectimax`: agents that need only an evaluation."""

from abc import abstractmethod
from math import inf
from typing import Any, ClassVar, NamedTuple

from ai.agent import Agent, AnyTurn, Decision
from ai.insight import Candidate, Insight
from ai.parameters import param
from ai.registry import package_of
from ai.search.algorithms import (
    WIN_VALUE,
    AlphaBetaSearch,
    EvaluationTooLarge,
    ExpectimaxSearch,
    MinimaxSearch,
    OutOfNodes,
    Search,
)
from ai.search.space import SearchSpace
from ai.search.trace import Trace
from games.rules import AnyRules

_Space = SearchSpace[Any, Any]
_SearchClass = type[Search[Any, Any]]


class _Result(NamedTuple):
    values: dict[Any, float]
    depth: int
    nodes: int
    trace: Trace | None


class SearchAgent(Agent):
    """Plays the best move that a depth-limited search finds, and shows the top of its tree."""

    search_class: ClassVar[_SearchClass]
    unit: ClassVar[str] = "evaluation"

    depth: int = param(2, low=1, high=9, help="Moves to look ahead")

    seat: str
    """The name of the agent's own seat, such as "X" or "O". It is set before each search."""
    rules: AnyRules

    @abstractmethod
    def evaluate(self, state: Any) -> float:
        """Returns what a state is worth to the agent's own seat. The search values wins and losses itself."""

    def search_space(self) -> _Space:
        space: type[_Space] = getattr(package_of(self.rules.name), "SEARCH_SPACE", SearchSpace)
        return space(self.rules)

    def break_tie(self, turn: AnyTurn, best: list[Any]) -> Any:
        return turn.rng.choice(best)

    def illustrate(self, turn: AnyTurn, action: Any, insight: Insight) -> Insight:
        """Returns the insight with the game's own shapes and words added."""
        return insight

    def decide(self, turn: AnyTurn) -> Decision:
        self.rules, self.seat = turn.rules, turn.rules.seats[turn.rules.mover(turn.state)]
        values, depth, nodes, trace = self._deepest_affordable(turn)
        best = max(values.values())
        ties = [action for action, value in values.items() if value == best]
        action = self.break_tie(turn, ties)
        if trace is None:
            return Decision(action)

        trace.value = best
        horizon = f"Looking {depth} move{'s' if depth > 1 else ''} ahead"
        if depth < self.depth:
            horizon += f" ({self.depth} would take too long)"
        finding = f"{len(ties)} moves are equally good" if len(ties) > 1 else "this move does best"
        insight = Insight(
            candidates=[Candidate(legal, value) for legal, value in values.items()],
            unit=self.unit,
            plan=list(next(child for child in trace.children if child.action == action).line()),
            why=f"{horizon}, {finding}.",
            tree=trace.tree(),
            work={"depth": depth, "nodes": nodes},
        )
        return Decision(action, self.illustrate(turn, action, insight))

    def _deepest_affordable(self, turn: AnyTurn) -> _Result:
        """Searches to `depth`, or as deep as the node limit allows, so that no position takes for ever."""
        space = self.search_space()
        try:
            return self._search_to(turn, space, self.depth, space.node_limit)
        except OutOfNodes:
            result = self._search_to(turn, space, 1, inf)
        spent = 0
        for depth in range(2, self.depth):
            try:
                result = self._search_to(turn, space, depth, space.node_limit - spent)
            except OutOfNodes:
                break
            spent += result.nodes
        return result

    def _search_to(self, turn: AnyTurn, space: _Space, depth: int, node_limit: float) -> _Result:
        win_value = WIN_VALUE
        while True:
            search = self.search_class(space, self.evaluate, turn.state, depth, node_limit, win_value)
            trace = Trace() if turn.explain else None
            try:
                return _Result(search.root_values(trace), depth, search.nodes, trace)
            except EvaluationTooLarge as needed:
                win_value = needed.win_value


class Minimax(SearchAgent):
    """Tries every sequence of moves to a fixed depth, and assumes the worst of the opponent and of chance."""

    search_class: ClassVar[_SearchClass] = MinimaxSearch


class AlphaBeta(SearchAgent):
    """Finds the same best moves as minimax, but leaves a branch as soon as it cannot matter."""

    search_class: ClassVar[_SearchClass] = AlphaBetaSearch


class Expectimax(SearchAgent):
    """Tries every sequence of moves to a fixed depth, and weighs what chance does by its odds."""

    search_class: ClassVar[_SearchClass] = ExpectimaxSearch
