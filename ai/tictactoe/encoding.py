"""Tic-tac-toe for Gymnasium: planes for our marks and for theirs; an action for each cell."""

from ai.gym.encoding import Observation, one_hot
from games.tictactoe import TicTacToeState


def action_count(start: TicTacToeState) -> int:
    return len(start.cells)


def action_index(state: TicTacToeState, action: int) -> int:
    return action


def observe(state: TicTacToeState, seat: int) -> Observation:
    return one_hot(state.cells, "OX" if seat else "XO").reshape(2, 3, 3)
