"""Estimates how long a survival player lasts, without waiting for it to die.

A good player spends nearly all its time on low stacks, which say little about its end. The weighted-ensemble
method (Huber and Kim, 1996) plays many stacks at once, copying those in danger and merging the safe ones,
while each carries the probability that it stands for. The probability that dies per piece is the death rate.
"""

import numpy as np
from numpy.typing import NDArray

from ai.kernels.chance import Stream, new_stream, pick_index, random
from ai.kernels.compiler import inline_kernel, kernel
from ai.kernels.intrinsics import popcount
from ai.tetris.kernels.stack import END, FIRST, KINDS, Integers, Stack, copy, height_of, holes_in, stack_of
from ai.tetris.kernels.survival import LOST, Scratch, new_scratch, play_drop, rate_drops
from ai.tetris.kernels.survival_features import Rater
from games.tetris.board import WIDTH

Floats = NDArray[np.float64]

WALKERS = 96
BANDS = 16
"""Grades of danger. Each that is occupied gets an equal share of the walkers."""
SETTLING_PIECES = 80
_PIECES_PER_ROUND = 3
_HOLE_ROW_DANGER = 5
_LINES_PER_PIECE = 4 / WIDTH
_MAX_LINES = 1e15


def expected_lines(rater: Rater, seed: int, pieces: int) -> float:
    """Returns mean lines a game, judged from about this many pieces in all."""
    stacks = np.tile(stack_of(), (WALKERS, 1))
    shares = np.full(WALKERS, 1 / WALKERS)
    rounds = max(1, pieces // (WALKERS * _PIECES_PER_ROUND))
    room = (stacks.copy(), np.zeros(WALKERS, np.int64), np.zeros(BANDS), shares.copy())
    arguments = (stacks, shares, new_stream(seed), new_scratch(), room)
    _run(rater, SETTLING_PIECES // _PIECES_PER_ROUND, *arguments)
    death_rate = _run(rater, rounds, *arguments) / (rounds * _PIECES_PER_ROUND)
    return _LINES_PER_PIECE / max(death_rate, 1 / _MAX_LINES)


@inline_kernel
def _band_of(stack: Stack, height: int) -> int:
    danger = hole_rows = 0
    for column in range(FIRST, END):
        danger += height_of(stack[column])
        hole_rows |= holes_in(stack[column])
    danger += _HOLE_ROW_DANGER * popcount(hole_rows)
    return min(BANDS - 1, danger * BANDS // (height * (WIDTH + 1)))


@kernel
def _run(
    rater: Rater,
    rounds: int,
    stacks: Integers,
    shares: Floats,
    stream: Stream,
    scratch: Scratch,
    room: tuple[Integers, Integers, Floats, Floats],
) -> float:
    """Returns the probability that died. A walker that dies starts a new game."""
    died = 0.0
    for _ in range(rounds):
        for walker in range(WALKERS):
            stack = stacks[walker]
            for _ in range(_PIECES_PER_ROUND):
                piece = pick_index(stream, KINDS)
                index = rate_drops(rater, stack, piece, scratch, scratch.ratings)
                if scratch.ratings[index] == LOST:
                    died += shares[walker]
                    stack[FIRST:END] = 0
                else:
                    play_drop(stack, piece, index)
        _resample(rater.height, stacks, shares, stream, room)
    return died


@kernel
def _resample(
    height: int,
    stacks: Integers,
    shares: Floats,
    stream: Stream,
    room: tuple[Integers, Integers, Floats, Floats],
) -> None:
    """Deals the walkers out again, band by band, keeping each band's probability."""
    old_stacks, bands, band_shares, old_shares = room
    band_shares[:] = 0
    occupied = 0
    for walker in range(WALKERS):
        copy(stacks[walker], old_stacks[walker])
        old_shares[walker] = shares[walker]
        bands[walker] = _band_of(stacks[walker], height)
        band_shares[bands[walker]] += shares[walker]
        occupied |= 1 << bands[walker]

    dealt = 0
    for band in range(BANDS):
        if occupied >> band & 1:
            count = (WALKERS - dealt) // popcount(occupied >> band)
            share, end = band_shares[band] / count, dealt + count
            # Evenly spaced picks along the band's probability copy each walker in proportion to its own.
            owed = share * (0.001 + 0.998 * random(stream))
            for walker in range(WALKERS):
                owed += old_shares[walker] if bands[walker] == band else 0.0
                while owed >= share and dealt < end:
                    copy(old_stacks[walker], stacks[dealt])
                    shares[dealt] = share
                    owed -= share
                    dealt += 1
