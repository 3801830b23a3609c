"""Minimax, alpha-beta and MCTS on the nine boards, in plain Python."""

from ai.parameters import param
from ai.search.agents import AlphaBeta, Minimax, SearchAgent
from ai.search.mcts import MctsAgent
from ai.tictactoe.textbook import SIGNS, Illustrated, line_balance
from ai.ultimate import geometry
from games.grid import Cell
from games.tictactoe import EMPTY, result_of
from games.ultimate import UltimateState, small_board

_BOARD_WON = 20
_LARGE_LINES = 8
"""How much more a line of boards counts than a line of cells."""


class _OnNineBoards(Illustrated):
    game = "ultimate"

    def locate(self, action: int) -> Cell:
        return geometry.locate(action)


class _LineSearch(_OnNineBoards, SearchAgent):
    def evaluate(self, state: UltimateState) -> float:
        """Returns our lead in boards won, and in open lines on the large board and the small ones."""
        if result_of(state.results) != EMPTY:
            return 0
        lead = _LARGE_LINES * line_balance(state.results) + sum(
            line_balance(small_board(state.cells, board)) if result == EMPTY else _BOARD_WON * SIGNS[result]
            for board, result in enumerate(state.results)
        )
        return SIGNS[self.seat] * lead


class MinimaxAgent(_LineSearch, Minimax):
    """Tries every sequence of moves to a fixed depth, and assumes that the opponent picks what is worst
    for it. It judges the positions there by boards won, and by the lines that each side could still
    finish on the large board and the small ones.
    """

    depth: int = param(3, low=1, high=9, help="Moves to look ahead")


class AlphaBetaAgent(_LineSearch, AlphaBeta):
    """Finds the same moves as minimax, but leaves a branch as soon as one reply shows it to be worse than
    a move already found. The time saved buys a deeper look. It judges positions by boards won and by
    promising lines.
    """

    depth: int = param(4, low=1, high=9, help="Moves to look ahead")


class Mcts(_OnNineBoards, MctsAgent):
    """Plays many games to the end at random, and spends more of them on the moves that have done well.
    It knows nothing but the rules, which suits a game whose positions are hard to judge. The move that
    it tried most is the one that it plays.
    """

    simulations: int = param(500, low=1, high=10_000, help="Playouts for each move")
