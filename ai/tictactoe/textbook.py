"""Minimax, alpha-beta and MCTS on a board of marks."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from ai.agent import Agent, Turn
from ai.insight import Insight
from ai.parameters import param
from ai.search.agents import AlphaBeta, Minimax, SearchAgent
from ai.search.mcts import MctsAgent
from ai.tictactoe import shapes
from games.grid import Cell
from games.tictactoe import EMPTY, LINES, TIED, TicTacToeState

SIGNS = {"X": 1, "O": -1, TIED: 0, EMPTY: 0}

_LINE_WORTH = (0, 1, 4, 4)
"""By the marks in a line that is still open to one side alone."""


@lru_cache(2**15)
def line_balance(cells: str) -> int:
    """Returns how much more promising X's lines are than O's."""
    balance = 0
    for line in LINES:
        marks = [cells[cell] for cell in line]
        for mark in "XO":
            if marks.count(mark) + marks.count(EMPTY) == len(line):
                balance += SIGNS[mark] * _LINE_WORTH[marks.count(mark)]
    return balance


class Illustrated(Agent):
    """Draws a search's values, or visits, as heat and its best line as numbers."""

    def locate(self, action: int) -> Cell:
        return shapes.locate(action)

    def illustrate(self, turn: Turn[Any, int], action: int, insight: Insight) -> Insight:
        weights = {each.action: each.visits or each.value or 0 for each in insight.candidates}
        drawn = [shapes.heat(weights, self.locate), *shapes.numbered_line(insight.plan, self.locate)]
        return replace(insight, shapes=drawn)


class _LineSearch(Illustrated, SearchAgent):
    game = "tictactoe"

    def evaluate(self, state: TicTacToeState) -> float:
        return SIGNS[self.seat] * line_balance(state.cells)


class MinimaxAgent(_LineSearch, Minimax):
    """Tries every sequence of moves to a fixed depth, and assumes that the opponent picks what is worst
    for it. Where it stops short of the end, it counts the lines that each side could still finish.
    At depth 9 it is perfect, at the price of half a million positions for the first move.
    """

    depth: int = param(6, low=1, high=9, help="Moves to look ahead")


class AlphaBetaAgent(_LineSearch, AlphaBeta):
    """Finds the same moves as minimax, but leaves a branch as soon as one reply shows it to be worse than
    a move already found. That makes it cheap to search to the end of the game, where it is perfect.
    """

    depth: int = param(9, low=1, high=9, help="Moves to look ahead")


class Mcts(Illustrated, MctsAgent):
    """Plays many games to the end at random, and spends more of them on the moves that have done well.
    It knows nothing but the rules. The move that it tried most is the one that it plays.
    """

    game = "tictactoe"
    simulations: int = param(1000, low=1, high=20_000, help="Playouts for each move")
