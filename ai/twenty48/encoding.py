"""2048 for Gymnasium: a plane for the empty cells and one for each tile; the four directions."""

from itertools import chain

from ai.gym.encoding import Observation, one_hot
from games.grid import DIRECTIONS, Direction
from games.twenty48 import LARGEST_TILE, SIZE, State

_TILES = (0, *(2**rank for rank in range(1, LARGEST_TILE.bit_length())))


def action_count(start: State) -> int:
    return len(DIRECTIONS)


def action_index(state: State, action: Direction) -> int:
    return DIRECTIONS.index(action)


def observe(state: State, seat: int) -> Observation:
    return one_hot(chain(*state.board), _TILES).reshape(-1, SIZE, SIZE)
