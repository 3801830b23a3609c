"""Minimax, alpha-beta and expectimax. Depth counts moves, never chance; values are the searching seat's."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from math import inf, isnan, nextafter
from typing import Generic

from ai.search.space import SearchSpace
from ai.search.trace import Trace
from games.errors import quoted
from games.rules import A, S

WIN_VALUE = 1e6
DISCOUNT_PER_MOVE = 0.001
"""The share that a win or a loss shrinks by for each further move: wins are hurried, and losses put off."""
_LARGEST_FINITE_EVALUATION = 1e100


class OutOfNodes(Exception):
    """The search passed its limit of nodes."""


class EvaluationTooLarge(Exception):
    """An evaluation came near the value of a win, so the search must start again with a larger one."""

    def __init__(self, win_value: float) -> None:
        self.win_value = win_value


class Search(ABC, Generic[S, A]):
    """One search of one position. A `trace` is given only while somebody watches, and only near the root."""

    def __init__(
        self,
        space: SearchSpace[S, A],
        evaluate: Callable[[S], float],
        root: S,
        depth: int,
        node_limit: float = inf,
        win_value: float = WIN_VALUE,
    ) -> None:
        self.space, self.evaluate, self.root, self.depth = space, evaluate, root, depth
        self.node_limit, self.win_value = node_limit, win_value
        self.mover = space.rules.mover
        self.seat = self.mover(root)
        self.nodes = 0

    def root_values(self, trace: Trace | None = None) -> dict[A, float]:
        """Returns the value of each move. Raises OutOfNodes and EvaluationTooLarge."""
        return self._action_values(self.root, self.depth, trace)

    def state_value(self, state: S, depth: int, trace: Trace | None) -> float:
        """Returns the value of our best move, or of the opponent's move that is worst for us."""
        if (value := self.leaf_value(state, depth)) is not None:
            return recorded(trace, value)
        values = self._action_values(state, depth, trace).values()
        if self.mover(state) == self.seat:
            return recorded(trace, max(values), sign=1)
        return recorded(trace, min(values), sign=-1)

    @abstractmethod
    def action_value(self, state: S, action: A, depth: int, trace: Trace | None) -> float:
        """Returns the value of a move. The searches differ in how they treat what chance does after it."""

    def leaf_value(self, state: S, depth: int) -> float | None:
        """Counts a node. Returns its value if the search stops there, and otherwise None."""
        self.nodes += 1
        outcome = self.space.outcome(state)
        if outcome is None and depth:
            if self.nodes > self.node_limit:
                raise OutOfNodes
            return None
        if outcome is None or outcome == "draw":
            return self.bounded(self.evaluate(state))
        return self.win_at(depth) if (outcome == "win") == (self.seat == 0) else -self.win_at(depth)

    def win_at(self, depth: int) -> float:
        """Returns the value of a win that comes with `depth` moves still to search."""
        return self.win_value * (1 - DISCOUNT_PER_MOVE * (self.depth - depth - 1))

    def bounded(self, evaluation: float) -> float:
        """Returns an evaluation as a float that lies well between any loss and any win."""
        try:
            if abs(evaluation) * 10 <= self.win_value:
                return float(evaluation)
        except (TypeError, ValueError):
            raise TypeError(f"evaluate should return a number, not {quoted(evaluation)}") from None
        if not isinstance(evaluation, int):
            evaluation = float(evaluation)  # NumPy's narrow floats would overflow below.
        if abs(evaluation) > _LARGEST_FINITE_EVALUATION:
            return self.win_value / (2 if evaluation > 0 else -2)
        if isnan(evaluation):
            raise ValueError("evaluate should return a number, not nan")
        win_value = self.win_value
        while abs(evaluation) * 10 > win_value:
            win_value *= 1000
        raise EvaluationTooLarge(win_value)

    def _action_values(self, state: S, depth: int, trace: Trace | None) -> dict[A, float]:
        return {
            action: self.action_value(state, action, depth, trace and trace.move(action))
            for action in self.space.actions(state)
        }


class MinimaxSearch(Search[S, A]):
    """Assumes that chance does its worst."""

    def action_value(self, state: S, action: A, depth: int, trace: Trace | None) -> float:
        worst = min(
            self.state_value(after, depth - 1, trace and trace.chance(probability))
            for probability, after in self.space.successors(state, action, depth - 1)
        )
        return _recorded_over_chance(trace, worst, sign=-1)


class ExpectimaxSearch(Search[S, A]):
    """Weighs what chance does by its odds."""

    def action_value(self, state: S, action: A, depth: int, trace: Trace | None) -> float:
        expected = sum(
            probability * self.state_value(after, depth - 1, trace and trace.chance(probability))
            for probability, after in self.space.successors(state, action, depth - 1)
        )
        return _recorded_over_chance(trace, expected, sign=0)


class AlphaBetaSearch(Search[S, A]):
    """Minimax that leaves a branch as soon as it cannot matter.

    We are already sure of `alpha` elsewhere, and the opponent and chance of `beta`. A value outside that
    window is only a bound, so at the root the best moves' values are exact and the others may be too high.
    """

    def root_values(self, trace: Trace | None = None) -> dict[A, float]:
        alpha, values = -inf, {}
        for action in self.space.actions(self.root):
            values[action] = self.action_value(
                self.root, action, self.depth, trace and trace.move(action), alpha
            )
            # Staying just below the best tells a true tie from a bound that happens to equal it.
            alpha = max(alpha, nextafter(values[action], -inf))
        return values

    def state_value(
        self, state: S, depth: int, trace: Trace | None, alpha: float = -inf, beta: float = inf
    ) -> float:
        if (value := self.leaf_value(state, depth)) is not None:
            return recorded(trace, value)
        actions = self.space.actions(state)
        maximising = self.mover(state) == self.seat
        best = -inf if maximising else inf
        for tried, action in enumerate(actions, start=1):
            value = self.action_value(state, action, depth, trace and trace.move(action), alpha, beta)
            if maximising:
                best = max(best, value)
                alpha = max(alpha, best)
            else:
                best = min(best, value)
                beta = min(beta, best)
            if alpha >= beta:
                if trace:
                    trace.prune_moves(actions[tried:])
                break
        return recorded(trace, best, sign=1 if maximising else -1)

    def action_value(
        self, state: S, action: A, depth: int, trace: Trace | None, alpha: float = -inf, beta: float = inf
    ) -> float:
        worst = inf
        outcomes = iter(self.space.successors(state, action, depth - 1))
        for probability, after in outcomes:
            value = self.state_value(after, depth - 1, trace and trace.chance(probability), alpha, beta)
            if value < worst:
                worst = value
                if worst <= alpha:
                    if trace and next(outcomes, None):
                        trace.prune_chance()
                    break
                beta = min(beta, worst)
        return _recorded_over_chance(trace, worst, sign=-1)


def recorded(trace: Trace | None, value: float, sign: int = 1) -> float:
    """Returns `value`, after writing it in the trace if there is one."""
    if trace:
        trace.value, trace.sign = value, sign
    return value


def _recorded_over_chance(trace: Trace | None, value: float, sign: int) -> float:
    # A move with one result shares its trace with the state that follows, whose sign must stand.
    if trace and trace.children and trace.children[0].probability is None:
        sign = trace.sign
    return recorded(trace, value, sign)
