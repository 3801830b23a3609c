"""Minimax, alpha-beta and MCTS on the nine boards, in plain Python."""

from typing import Any

from ai.parameters import param
from ai.search.agents import LookaheadAgent
from ai.search.lookahead import AlphaBeta, Minimax
from ai.search.mcts import MctsAgent
from ai.tictactoe.textbook import SIGNS, Illustrated, final_value, line_balance
from ai.ultimate import geometry
from games.grid import Cell
from games.tictactoe import EMPTY, TIED, result_of
from games.ultimate import GAME, UltimateState, small_board

_BOARD_WON = 20
_LARGE_LINES = 8
"""How much more a line of boards counts than a line of cells."""


def estimate(state: UltimateState) -> int:
    """X's lead in boards won, and in promising lines on the large board and on the open small ones."""
    if result_of(state.results) != EMPTY:
        return final_value(GAME.rules.winner(state) or TIED, state.cells)
    return _LARGE_LINES * line_balance(state.results) + sum(
        line_balance(small_board(state.cells, board)) if result == EMPTY else _BOARD_WON * SIGNS[result]
        for board, result in enumerate(state.results)
    )


class _OnNineBoards(Illustrated):
    game = "ultimate"

    def locate(self, action: int) -> Cell:
        return geometry.locate(action)


class _Lookahead(_OnNineBoards, LookaheadAgent):
    node_limit = 200_000

    def evaluate(self, state: Any) -> float:
        return estimate(state)


class MinimaxAgent(_Lookahead):
    """Tries every sequence of moves to a fixed depth, and assumes that the opponent picks what is worst
    for it. It judges the positions there by boards won, and by the lines that each side could still
    finish on the large board and the small ones.
    """

    search = Minimax
    depth: int = param(3, low=1, high=9, help="Moves to look ahead")


class AlphaBetaAgent(_Lookahead):
    """Finds the same moves as minimax, but leaves a branch as soon as one reply shows it to be worse than
    a move already found. The time saved buys a deeper look. It judges positions by boards won and by
    promising lines.
    """

    search = AlphaBeta
    depth: int = param(4, low=1, high=9, help="Moves to look ahead")


class Mcts(_OnNineBoards, MctsAgent):
    """Plays many games to the end at random, and spends more of them on the moves that have done well.
    It knows nothing but the rules, which suits a game whose positions are hard to judge. The move that
    it tried most is the one that it plays.
    """

    simulations: int = param(500, low=1, high=10_000, help="Playouts for each move")
