"""Pac-Man for Gymnasium: planes over the maze; the four directions, and stop."""

from math import ceil, floor

import numpy as np

from ai.gym.encoding import Observation, one_hot, plane
from games.grid import DIRECTIONS
from games.pacman.maze import CAPSULE, DOOR, PELLET, WALL
from games.pacman.state import ACTIONS, Action, State

_HEADINGS = (*DIRECTIONS, None)
LONG_FRIGHT = 40


def action_count(start: State) -> int:
    return len(ACTIONS)


def action_index(state: State, action: Action) -> int:
    return ACTIONS.index(action)


def observe(state: State, seat: int) -> Observation:
    """Walls, doors, pellets, capsules, Pac-Man, fright left, and the ghosts of each heading and of none."""
    shape = state.board.height, state.board.width
    maze = one_hot("".join(state.maze), WALL + DOOR + PELLET + CAPSULE).reshape(-1, *shape)
    fright = np.zeros(shape, np.float32)
    ghosts = np.zeros((len(_HEADINGS), *shape), np.float32)
    for ghost in state.ghosts:
        row, column = ghost.at
        # A ghost that is between two cells shows in both. Eyes on their way home are harmless.
        for cell in () if ghost.eyes else {(floor(row), floor(column)), (ceil(row), ceil(column))}:
            ghosts[_HEADINGS.index(ghost.heading)][cell] = 1
            fright[cell] = min(ghost.scared / LONG_FRIGHT, 1)
    return np.stack([*maze, plane(shape, [state.pacman]), fright, *ghosts])
