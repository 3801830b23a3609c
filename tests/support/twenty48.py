"""Boards for the tests of 2048."""

from hypothesis import strategies as st

from ai.twenty48.kernels.board import pack
from games.twenty48 import GAME, State

RULES = GAME.rules


def state_of(*rows, score=0):
    """Rows such as "2 2 . 4", from the top. Those left out are empty."""
    lines = [tuple(0 if tile == "." else int(tile) for tile in row.split()) for row in rows]
    return State((*lines, *[(0, 0, 0, 0)] * (4 - len(lines))), score)


def packed(board):
    return pack(max(0, tile.bit_length() - 1) for row in board for tile in row)


@st.composite
def states(draw, largest_rank=17):
    """Any well-formed position. Few kinds of tile at a time make merges common."""
    kinds = draw(st.lists(st.integers(1, largest_rank), min_size=1, max_size=12))
    ranks = draw(st.lists(st.sampled_from([0, *kinds]), min_size=16, max_size=16).filter(any))
    tiles = [2**rank if rank else 0 for rank in ranks]
    return State(tuple(tuple(tiles[start : start + 4]) for start in range(0, 16, 4)))


def live_states(largest_rank=17):
    return states(largest_rank).filter(RULES.actions)
