"""Minimax, alpha-beta and expectimax. Depth counts moves, never chance; values are the first seat's."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from math import inf, nextafter
from typing import Any, Protocol

from ai.search.trace import Trace


class Space(Protocol):
    """What a search needs of a game. Any rules will do; so will a leaner or better-ordered stand-in."""

    def actions(self, state: Any) -> Sequence[Any]: ...

    def successors(self, state: Any, action: Any) -> Iterable[tuple[float, Any]]: ...

    def mover(self, state: Any) -> int: ...


class OutOfBudget(Exception):
    """The search passed its limit of nodes."""


class Search(ABC):
    """One search. A `trace` is given only while somebody watches, and only near the root."""

    def __init__(self, space: Space, evaluate: Callable[[Any], float], node_limit: float = inf) -> None:
        self.space = space
        self.evaluate = evaluate
        self.node_limit = node_limit
        self.nodes = 0

    def action_values(self, state: Any, depth: int, trace: Trace | None = None) -> dict[Any, float]:
        return {
            action: self.action_value(state, action, depth, trace and trace.move(action))
            for action in self.space.actions(state)
        }

    def state_value(self, state: Any, depth: int, trace: Trace | None) -> float:
        """The first seat takes its best move, and the second seat the first one's worst."""
        self.nodes += 1
        values = self.action_values(state, depth, trace) if depth else None
        if not values:
            return noted(trace, self.evaluate(state))
        self.check_budget()
        if self.space.mover(state) == 0:
            return noted(trace, max(values.values()), sign=1)
        return noted(trace, min(values.values()), sign=-1)

    @abstractmethod
    def action_value(self, state: Any, action: Any, depth: int, trace: Trace | None) -> float:
        """The searches differ in how they treat what chance does after a move."""

    def check_budget(self) -> None:
        if self.nodes > self.node_limit:
            raise OutOfBudget


class Minimax(Search):
    """Assumes that chance does its worst."""

    def action_value(self, state: Any, action: Any, depth: int, trace: Trace | None) -> float:
        worst = min(
            self.state_value(after, depth - 1, trace and trace.chance(probability))
            for probability, after in self.space.successors(state, action)
        )
        return noted_over_chance(trace, worst, sign=-1)


class Expectimax(Search):
    """Weighs what chance does by its odds."""

    def action_value(self, state: Any, action: Any, depth: int, trace: Trace | None) -> float:
        expected = sum(
            probability * self.state_value(after, depth - 1, trace and trace.chance(probability))
            for probability, after in self.space.successors(state, action)
        )
        return noted_over_chance(trace, expected, sign=0)


class AlphaBeta(Search):
    """Minimax that leaves a branch as soon as it cannot matter.

    The first seat is already sure of `alpha` elsewhere, and its enemies of `beta`. A value outside that
    window is only a bound, so at the root the best moves' values are exact and the others may flatter.
    """

    def action_values(self, state: Any, depth: int, trace: Trace | None = None) -> dict[Any, float]:
        alpha, beta = -inf, inf
        values = {}
        for action in self.space.actions(state):
            value = values[action] = self.action_value(
                state, action, depth, trace and trace.move(action), alpha, beta
            )
            # A hair of slack tells a true tie from a bound that happens to equal the best.
            if self.space.mover(state) == 0:
                alpha = max(alpha, nextafter(value, -inf))
            else:
                beta = min(beta, nextafter(value, inf))
        return values

    def state_value(
        self, state: Any, depth: int, trace: Trace | None, alpha: float = -inf, beta: float = inf
    ) -> float:
        self.nodes += 1
        actions = self.space.actions(state) if depth else ()
        if not actions:
            return noted(trace, self.evaluate(state))
        self.check_budget()
        maximising = self.space.mover(state) == 0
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
        return noted(trace, best, sign=1 if maximising else -1)

    def action_value(
        self, state: Any, action: Any, depth: int, trace: Trace | None, alpha: float = -inf, beta: float = inf
    ) -> float:
        worst = inf
        outcomes = iter(self.space.successors(state, action))
        for probability, after in outcomes:
            value = self.state_value(after, depth - 1, trace and trace.chance(probability), alpha, beta)
            if value < worst:
                worst = value
                if worst <= alpha:
                    if trace and next(outcomes, None):
                        trace.prune_chance()
                    break
                beta = min(beta, worst)
        return noted_over_chance(trace, worst, sign=-1)


def noted(trace: Trace | None, value: float, sign: int = 1) -> float:
    if trace:
        trace.value, trace.sign = value, sign
    return value


def noted_over_chance(trace: Trace | None, value: float, sign: int) -> float:
    """A move with one result shares its trace with the state that follows, whose sign must stand."""
    if trace and not (trace.children and trace.children[0].probability is None):
        trace.sign = sign
    return noted(trace, value, trace.sign) if trace else value
