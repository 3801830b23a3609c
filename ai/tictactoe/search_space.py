"""Tic-tac-toe for the depth-limited searches."""

from ai.search.space import SearchSpace
from games.tictactoe import TicTacToeState


class TicTacToeSpace(SearchSpace[TicTacToeState, int]):
    node_limit = 1_000_000
    """Enough for minimax to search the whole game."""
