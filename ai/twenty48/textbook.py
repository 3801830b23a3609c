"""Minimax and expectimax over a hand-made evaluation."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle
from math import inf, isfinite
from operator import mul
from typing import Any

from ai.agent import Turn
from ai.insight import Insight
from ai.parameters import param
from ai.search.agents import AlphaBeta, Expectimax, SearchAgent
from ai.search.algorithms import AlphaBetaSearch, ExpectimaxSearch, Search, recorded
from ai.search.space import SearchSpace
from ai.search.trace import Trace
from ai.twenty48.evaluation import EVERY_SPAWN, Evaluation, Terms, evaluation_for
from ai.twenty48.shapes import move_arrows, spawn_heat
from games.grid import Direction
from games.rules import Rules
from games.twenty48 import SPAWNS, Board, State, can_move, slide, with_tile

_ODDS = dict(SPAWNS)
_LIKELY_BEST_FIRST: tuple[Direction, ...] = ("down", "left", "right", "up")


class OrderedSpace(SearchSpace[State, Direction]):
    """Puts the likely best moves and worst tiles first, so that alpha-beta cuts early. It keeps no score."""

    node_limit = 300_000

    def __init__(self, rules: Rules[State, Direction], evaluation: Evaluation) -> None:
        super().__init__(rules)
        self.evaluation = evaluation

    def actions(self, state: State) -> list[Direction]:
        moves = {action: slide(state.board, action)[0] for action in _LIKELY_BEST_FIRST}
        legal = [action for action, moved in moves.items() if moved != state.board]
        return sorted(legal, key=lambda action: -self.evaluation.with_spawns(moves[action])[0])

    def successors(self, state: State, action: Direction, moves_left: int) -> Iterator[tuple[float, State]]:
        moved = slide(state.board, action)[0]
        spawns = self.evaluation.spawns(moved)
        for _, cell, tile in spawns:
            yield _ODDS[tile] * len(SPAWNS) / len(spawns), State(with_tile(moved, cell, tile))


class QuickLastMove(Search[State, Direction]):
    """Nine nodes in ten follow the last move. This finds the same values there without building them."""

    space: OrderedSpace

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._known: dict[Board, float] = {}
        self._order = list(_LIKELY_BEST_FIRST)

    def state_value(self, state: State, depth: int, trace: Trace | None, *window: float) -> float:
        if depth != 1:
            return super().state_value(state, depth, trace, *window)
        self.nodes += 1
        enough = window[-1] if window else inf
        board, best = state.board, -inf
        for action in self._order:
            moved = slide(board, action)[0]
            if moved == board:
                continue
            if moved not in self._known:
                self._known[moved] = self._weigh_spawns(moved)
            best = max(best, recorded(trace and trace.move(action), self._known[moved]))
            if best >= enough:
                # A move that settles one board tends to settle the next, so it goes first.
                self._order.remove(action)
                self._order.insert(0, action)
                break
        return recorded(trace, -self.win_at(depth) if best == -inf else best)

    def _weigh_spawns(self, moved: Board) -> float:
        value, changes = self.space.evaluation.with_spawns(moved)
        gaps = (moved[0] + moved[1] + moved[2] + moved[3]).count(0)
        self.nodes += gaps * len(SPAWNS)
        if gaps == 1:  # The new tile fills the board, and so may end the game.
            changes = (
                change if change == inf or can_move(with_tile(moved, *spawn)) else -self.win_at(0) - value
                for change, spawn in zip(changes, EVERY_SPAWN, strict=True)
            )
        return self.bounded(value) + self.combine(changes, gaps)

    @abstractmethod
    def combine(self, changes: Iterator[float], gaps: int) -> float:
        """Returns the change in value to reckon with, given that of each of EVERY_SPAWN."""


class QuickAlphaBeta(QuickLastMove, AlphaBetaSearch[State, Direction]):
    def combine(self, changes: Iterator[float], gaps: int) -> float:
        return min(changes)


class QuickExpectimax(QuickLastMove, ExpectimaxSearch[State, Direction]):
    def combine(self, changes: Iterator[float], gaps: int) -> float:
        return sum(filter(isfinite, map(mul, changes, cycle(_ODDS.values())))) / gaps


class TextbookAgent(SearchAgent):
    game = "2048"

    depth: int = param(3, low=1, high=6, help="Moves to look ahead, each with the new tile after it")
    empty: float = param(100, low=0, high=10_000, help="Worth of each empty cell")
    largest: float = param(1, low=0, high=100, help="Weight of the largest tile")
    bottom: float = param(0.5, low=0, high=100, help="Weight of large tiles lying on the bottom rows")
    order: float = param(1, low=0, high=100, help="Weight of rows and columns that only rise or only fall")

    @property
    def evaluation(self) -> Evaluation:
        return evaluation_for(Terms(self.empty, self.largest, self.bottom, self.order))

    def evaluate(self, state: State) -> float:
        return self.evaluation(state.board)

    def search_space(self) -> OrderedSpace:
        return OrderedSpace(self.rules, self.evaluation)

    def break_tie(self, turn: Turn[State, Direction], best: list[Direction]) -> Direction:
        """Prefers down and left, since drawing lots would pull the large tiles out of their corner."""
        return min(best, key=_LIKELY_BEST_FIRST.index)

    def illustrate(self, turn: Turn[State, Direction], action: Direction, insight: Insight) -> Insight:
        moved = slide(turn.state.board, action)[0]
        worst = {cell: change for change, cell, _ in reversed(self.evaluation.spawns(moved))}
        return replace(
            insight,
            shapes=[*spawn_heat(worst), *move_arrows(insight.candidates, action)],
            features=self.evaluation.features(moved),
        )


class MinimaxAgent(TextbookAgent, AlphaBeta):
    """Treats the game as an enemy that always drops the worst tile in the worst cell.

    It looks three moves and three tiles ahead, and skips the branches that cannot matter (alpha-beta).
    A board is judged by its empty cells, its largest tile, large tiles on the bottom rows, and ordered lines.
    """

    search_class = QuickAlphaBeta


class ExpectimaxAgent(TextbookAgent, Expectimax):
    """Weighs every new tile by its real odds: nine in ten are a 2, and any empty cell is as likely.

    It plays the move with the best average, so it takes small risks that minimax would refuse.
    A board is judged by its empty cells, its largest tile, large tiles on the bottom rows, and ordered lines.
    """

    search_class = QuickExpectimax
    depth = 2
