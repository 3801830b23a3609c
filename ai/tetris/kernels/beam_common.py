"""What the beam searches of Tetris and of Tetris versus share: hold, and the record of first moves.

Hold is modelled as a choice between two pieces, the `spare` and the next in line: one is played, and the
other is the new spare. An empty hold is the same thing with the falling piece as the spare.
"""

from typing import NamedTuple

import numpy as np

from ai.kernels.compiler import inline_kernel
from ai.tetris.kernels.moves import MAX_MOVES, NO_SPIN, Move, entry
from ai.tetris.kernels.stack import BOX, SLICES, Integers, Stack, below
from games.tetris.motion import MARGIN
from games.tetris.position import MAX_PREVIEWS

NO_PIECE = -1
MAX_PLIES = MAX_PREVIEWS + 1
NEVER = -(2**62)
"""Lower than any node's value."""
HASH_MULTIPLIER = 0x2545F4914F6CDD1D

# The search's counts: first moves, those of them that need no hold, and placements rated.
ROOTS, UNHELD_ROOTS, RATED = range(3)


class Roots(NamedTuple):
    """The first moves. Those of the falling piece come before those that need a hold."""

    moves: Integers
    values: Integers
    """The best value found under each, at the last ply where it was still in the beam."""
    plies: Integers
    """That ply, or 0 for a move that was never rated."""
    counts: Integers


def new_roots() -> Roots:
    return Roots._make(np.zeros(size, np.int64) for size in (*[2 * MAX_MOVES] * 3, 3))


@inline_kernel
def add_root(roots: Roots, code: int) -> int:
    root: int = roots.counts[ROOTS]
    roots.counts[ROOTS] += 1
    roots.moves[root], roots.plies[root] = code, 0
    return root


@inline_kernel
def credit_root(roots: Roots, root: int, ply: int, value: int) -> None:
    if roots.plies[root] < ply or value > roots.values[root]:
        roots.values[root], roots.plies[root] = value, ply


@inline_kernel
def starting_move(
    stack: Stack, piece: int, spare: int, swapped: int, ply: int, falling: Move, may_hold: bool, height: int
) -> Move:
    """Returns where the piece to be played starts. Its level is -1 if there is nothing to search."""
    if piece == NO_PIECE or (swapped and not (may_hold if ply == 1 else piece != spare)):
        return Move(piece, 0, 0, -1, NO_SPIN)
    return falling if ply == 1 and not swapped else entry(stack, piece, height)


@inline_kernel
def locks_out(move: Move, height: int) -> bool:
    rows = 0
    for across in range(BOX):
        rows |= SLICES[move.piece, move.rotation, across]
    return rows << move.level >> MARGIN & below(height) == 0
