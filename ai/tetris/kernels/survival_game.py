"""A game under research rules played wholly in the kernel, for measuring the survival player."""

from typing import NamedTuple

import numpy as np

from ai.kernels.chance import Stream, new_stream, pick_index, rekey
from ai.kernels.compiler import kernel
from ai.tetris.kernels.stack import KINDS, WALL, Integers, Stack, stack_of
from ai.tetris.kernels.survival import LOST, Scratch, new_scratch, play_drop
from ai.tetris.kernels.survival_features import Rater
from ai.tetris.kernels.survival_search import UNKNOWN, choose


class Played(NamedTuple):
    lines: int
    pieces: int
    placements_rated: int
    record: Integers
    """The first moves, as indices into the rules' actions."""


def play_game(rater: Rater, followed: int, seed: int, goal: int = WALL, recorded: int = 0) -> Played:
    """Plays the match with this seed and no preview, until it is lost or has cleared `goal` lines."""
    record, scratch = np.zeros(recorded, np.int64), new_scratch()
    lines, pieces = _play(rater, followed, seed, goal, record, stack_of(), new_stream(seed), scratch)
    return Played(lines, pieces, int(scratch.rated[0]), record[:pieces])


@kernel
def _play(
    rater: Rater,
    followed: int,
    seed: int,
    goal: int,
    record: Integers,
    stack: Stack,
    stream: Stream,
    scratch: Scratch,
) -> tuple[int, int]:
    lines = pieces = 0
    while lines < goal:
        rekey(stream, seed, pieces)
        piece = pick_index(stream, KINDS)
        index = choose(rater, stack, piece, UNKNOWN, followed, scratch)
        if pieces < len(record):
            record[pieces] = index
        pieces += 1
        if scratch.ratings[index] == LOST:
            break
        lines += play_drop(stack, piece, index)
    return lines, pieces
