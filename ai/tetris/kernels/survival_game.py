"""A game under research rules played wholly in the kernel, for measuring the survival player."""

from typing import NamedTuple

import numpy as np

from ai.kernels.chance import Stream, new_stream, pick_index, rekey
from ai.kernels.compiler import bare_kernel
from ai.tetris.kernels.stack import KINDS, WALL, Integers, Stack, stack_of
from ai.tetris.kernels.survival import LOST, Desk, new_desk, play_drop
from ai.tetris.kernels.survival_features import Judge
from ai.tetris.kernels.survival_search import UNKNOWN, choose


class Played(NamedTuple):
    lines: int
    pieces: int
    placements_rated: int
    record: Integers
    """The first moves, as indices into the rules' actions."""


def play_game(judge: Judge, followed: int, seed: int, goal: int = WALL, recorded: int = 0) -> Played:
    """The match with this seed and no preview, until it is lost or has cleared `goal` lines."""
    record, desk = np.zeros(recorded, np.int64), new_desk()
    lines, pieces = _play(judge, UNKNOWN, followed, seed, goal, record, stack_of(), new_stream(seed), desk)
    return Played(lines, pieces, int(desk.rated[0]), record[:pieces])


@bare_kernel
def _play(
    judge: Judge,
    preview: int,
    followed: int,
    seed: int,
    goal: int,
    record: Integers,
    stack: Stack,
    stream: Stream,
    desk: Desk,
) -> tuple[int, int]:
    """`preview` is always UNKNOWN: as a constant, it would have Numba compile the search a second time."""
    lines = pieces = 0
    while lines < goal:
        rekey(stream, seed, pieces)
        piece = pick_index(stream, KINDS)
        index = choose(judge, stack, piece, preview, followed, desk)
        if pieces < len(record):
            record[pieces] = index
        pieces += 1
        if desk.ratings[index] == LOST:
            break
        lines += play_drop(stack, piece, index)
    return lines, pieces
