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
from ai.search.agents import LookaheadAgent
from ai.search.lookahead import AlphaBeta, Expectimax, Search, noted
from ai.search.trace import Trace
from ai.twenty48.evaluation import EVERY_SPAWN, LOST, Evaluation, Terms, evaluation_for
from ai.twenty48.shapes import move_arrows, spawn_heat
from games.grid import Direction
from games.twenty48 import SPAWNS, Board, can_move, slide, with_tile

_ODDS = dict(SPAWNS)
_LIKELY_BEST_FIRST: tuple[Direction, ...] = ("down", "left", "right", "up")


class BoardSpace:
    """Bare boards, with the likely best moves and worst tiles first, so that alpha-beta cuts early."""

    def __init__(self, evaluation: Evaluation) -> None:
        self.evaluation = evaluation

    def mover(self, board: Board) -> int:
        return 0

    def actions(self, board: Board) -> list[Direction]:
        moves = {action: slide(board, action)[0] for action in _LIKELY_BEST_FIRST}
        legal = [action for action, moved in moves.items() if moved != board]
        return sorted(legal, key=lambda action: -self.evaluation.with_spawns(moves[action])[0])

    def successors(self, board: Board, action: Direction) -> Iterator[tuple[float, Board]]:
        moved = slide(board, action)[0]
        spawns = self.evaluation.spawns(moved)
        for _, cell, tile in spawns:
            yield _ODDS[tile] * len(SPAWNS) / len(spawns), with_tile(moved, cell, tile)


class QuickHorizon(Search):
    """Nine nodes in ten follow the last move. This finds the same values there without building them."""

    space: BoardSpace

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._horizon: dict[Board, float] = {}
        self._order = list(_LIKELY_BEST_FIRST)

    def state_value(self, state: Board, depth: int, trace: Trace | None, *window: float) -> float:
        if depth != 1:
            return super().state_value(state, depth, trace, *window)
        self.nodes += 1
        enough = window[-1] if window else inf
        best = -inf
        for action in self._order:
            moved = slide(state, action)[0]
            if moved == state:
                continue
            if moved not in self._horizon:
                self._horizon[moved] = self._weigh_spawns(moved)
            best = max(best, noted(trace and trace.move(action), self._horizon[moved]))
            if best >= enough:
                # A move that settles one board tends to settle the next, so it goes first.
                self._order.remove(action)
                self._order.insert(0, action)
                break
        return noted(trace, self.evaluate(state) if best == -inf else best)

    def _weigh_spawns(self, moved: Board) -> float:
        value, changes = self.space.evaluation.with_spawns(moved)
        gaps = (moved[0] + moved[1] + moved[2] + moved[3]).count(0)
        self.nodes += gaps * len(SPAWNS)
        if gaps == 1:  # The new tile fills the board, and so may end the game.
            changes = (
                change if change == inf or can_move(with_tile(moved, *spawn)) else LOST - value
                for change, spawn in zip(changes, EVERY_SPAWN, strict=True)
            )
        return value + self.combine(changes, gaps)

    @abstractmethod
    def combine(self, changes: Iterator[float], gaps: int) -> float:
        """The change to reckon with, given that of each of EVERY_SPAWN."""


class QuickAlphaBeta(QuickHorizon, AlphaBeta):
    def combine(self, changes: Iterator[float], gaps: int) -> float:
        return min(changes)


class QuickExpectimax(QuickHorizon, Expectimax):
    def combine(self, changes: Iterator[float], gaps: int) -> float:
        return sum(filter(isfinite, map(mul, changes, cycle(_ODDS.values())))) / gaps


class TextbookAgent(LookaheadAgent):
    game = "2048"
    unit = "evaluation"

    depth: int = param(3, low=1, high=6, help="Moves to look ahead, each with the new tile after it")
    empty: float = param(100, low=0, high=10_000, help="Worth of each empty cell")
    largest: float = param(1, low=0, high=100, help="Weight of the largest tile")
    bottom: float = param(0.5, low=0, high=100, help="Weight of large tiles lying on the bottom rows")
    order: float = param(1, low=0, high=100, help="Weight of rows and columns that only rise or only fall")

    @property
    def evaluation(self) -> Evaluation:
        return evaluation_for(Terms(self.empty, self.largest, self.bottom, self.order))

    def evaluate(self, state: Board) -> float:
        return self.evaluation(state)

    def space(self, turn: Turn[Any, Any]) -> tuple[BoardSpace, Board]:
        return BoardSpace(self.evaluation), turn.state.board

    def break_tie(self, turn: Turn[Any, Any], best: list[Any]) -> Any:
        """Worst cases often tie, and drawing lots would pull the large tiles out of their corner."""
        return min(best, key=_LIKELY_BEST_FIRST.index)

    def illustrate(self, turn: Turn[Any, Any], action: Direction, insight: Insight) -> Insight:
        moved = slide(turn.state.board, action)[0]
        worst = {cell: change for change, cell, _ in reversed(self.evaluation.spawns(moved))}
        return replace(
            insight,
            shapes=[*spawn_heat(worst), *move_arrows(insight.candidates, action)],
            features=self.evaluation.features(moved),
        )


class MinimaxAgent(TextbookAgent):
    """Treats the game as an enemy that always drops the worst tile in the worst cell.

    It looks three moves and three tiles ahead, and skips the branches that cannot matter (alpha-beta).
    A board is judged by its empty cells, its largest tile, large tiles on the bottom rows, and ordered lines.
    """

    search = QuickAlphaBeta


class ExpectimaxAgent(TextbookAgent):
    """Weighs every new tile by its real odds: nine in ten are a 2, and any empty cell is as likely.

    It plays the move with the best average, so it takes small risks that minimax would refuse.
    A board is judged by its empty cells, its largest tile, large tiles on the bottom rows, and ordered lines.
    """

    search = QuickExpectimax
    depth = 2
