"""Snake for Gymnasium: planes for the head, the body and the apple; the four directions."""

import numpy as np

from ai.gym.encoding import Observation, plane
from games.grid import DIRECTIONS, Direction
from games.snake.state import SnakeState


def action_count(start: SnakeState) -> int:
    return len(DIRECTIONS)


def action_index(state: SnakeState, action: Direction) -> int:
    return DIRECTIONS.index(action)


def observe(state: SnakeState, seat: int) -> Observation:
    """Returns planes in which the body fades from head to tail, to show when each cell will be free."""
    shape, cells = (state.height, state.width), state.body
    body = np.zeros(shape, np.float32)
    body[tuple(np.transpose(cells))] = np.arange(len(cells), 0, -1) / len(cells)
    return np.stack([plane(shape, cells[:1]), body, plane(shape, [state.apple] if state.apple else [])])
