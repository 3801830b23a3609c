"""Ultimate for Gymnasium. Planes are indexed [board, cell], and an action is 9 x board + cell."""

import numpy as np

from ai.gym.encoding import Observation, one_hot, plane
from games.ultimate import GAME, UltimateState


def action_count(start: UltimateState) -> int:
    return len(start.cells)


def action_index(state: UltimateState, action: int) -> int:
    return action


def observe(state: UltimateState, seat: int) -> Observation:
    """Returns our marks, theirs, our boards, theirs, and the cells that can be played."""
    marks = "OX" if seat else "XO"
    cells = one_hot(state.cells, marks).reshape(2, 9, 9)
    boards = one_hot(state.results, marks).repeat(9).reshape(2, 9, 9)
    playable = plane((9, 9), (divmod(action, 9) for action in GAME.rules.actions(state)))
    return np.stack([*cells, *boards, playable])
