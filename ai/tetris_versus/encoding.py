"""A battle for Gymnasium: the actions of Tetris, and both wells, the agent's own first."""

import numpy as np

from ai.gym.encoding import Observation
from ai.tetris import encoding as solo
from games.tetris.state import Action
from games.tetris_versus.state import Battle


def action_count(start: Battle) -> int:
    return solo.action_count(start.own.well)


def action_index(state: Battle, action: Action) -> int:
    return solo.action_index(state.own.well, action)


def observe(state: Battle, seat: int) -> Observation:
    """Returns each well as Tetris has it, with its waiting garbage as a share of its height."""
    parts = []
    for side in state.sides[seat], state.sides[1 - seat]:
        waiting = np.array([min(sum(side.incoming) / side.well.height, 1)], np.float32)
        parts += [solo.observe(side.well, 0), waiting]
    return np.concatenate(parts)
