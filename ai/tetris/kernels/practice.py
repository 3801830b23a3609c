"""A guideline game played wholly in the kernel, by which training judges weights."""

from typing import NamedTuple

from ai.kernels.compiler import kernel
from ai.kernels.intrinsics import popcount
from ai.tetris.kernels.beam import (
    CHAIN,
    COMBO,
    MOVE,
    PARENT,
    SPARE,
    Beam,
    Problem,
    new_beam,
    search,
    set_root,
)
from ai.tetris.kernels.beam_common import MAX_PLIES, locks_out
from ai.tetris.kernels.marathon_features import Weights, points_for
from ai.tetris.kernels.moves import entry, unpack
from ai.tetris.kernels.stack import WALL, Integers, Stack, lock, occupied_rows, without_rows

PLIES = 6


class Practice(NamedTuple):
    pieces: int
    """How many were placed before the queue ran short or the game was lost."""
    points: int
    """At level 1, drops aside."""
    rubble: int
    """Rows of the first stack that were still there, summed over the pieces."""


def practise(weights: Weights, stack: Stack, pieces: Integers, height: int, width: int) -> Practice:
    """Plays all but the last MAX_PLIES + 1 of the pieces on `stack`."""
    return Practice(*_practise(weights, stack, pieces, height, new_beam(width)))


@kernel
def _practise(
    weights: Weights, stack: Stack, pieces: Integers, height: int, beam: Beam
) -> tuple[int, int, int]:
    set_root(beam, stack, pieces[0], False, 0)
    root = beam.nodes[0, 0]
    old_rows = occupied_rows(stack)
    placed = points = rubble = 0
    while placed < len(pieces) - MAX_PLIES - 1:
        coming = pieces[placed + 1 :]
        falling = entry(stack, coming[0], height)
        if falling.level < 0:
            break
        ply, place = search(Problem(weights, height, WALL, coming, PLIES, falling, True), beam)
        for later in range(ply, 1, -1):
            place = beam.nodes[later, place, PARENT]
        chosen = beam.nodes[1, place]
        move = unpack(chosen[MOVE])
        if locks_out(move, height):
            break
        rows = lock(stack, move.piece, move.rotation, move.column, move.level)
        points += points_for(
            popcount(rows), move.spin, root[CHAIN] != 0, root[COMBO], occupied_rows(stack) == 0
        )
        old_rows = without_rows(old_rows, rows)
        rubble += popcount(old_rows)
        placed += 1
        set_root(beam, stack, chosen[SPARE], chosen[CHAIN] != 0, chosen[COMBO])
    return placed, points, rubble
