"""Counts the leaves of the tree of placements, to check and to time the move generator."""

import numpy as np

from ai.kernels.compiler import kernel
from ai.tetris.kernels.moves import MAX_MOVES, Poses, entry, generate, new_poses, unpack
from ai.tetris.kernels.stack import Integers, copy, kinds_of, lock, stack_of
from games.tetris.position import STANDARD_HEIGHT


def perft(queue: str) -> int:
    """Counts the sequences of placements from an empty board, with no hold and spins not told apart.

    As in the published counts, a piece that cannot fall its first row has no moves.
    """
    depth = len(queue)
    levels = np.array([entry(stack_of(), piece, STANDARD_HEIGHT).level for piece in kinds_of(queue)])
    moves, left = np.zeros((depth, MAX_MOVES), np.int64), np.zeros(depth, np.int64)
    return _count(kinds_of(queue), levels, np.tile(stack_of(), (depth, 1)), moves, left, new_poses())


@kernel
def _count(
    pieces: Integers, levels: Integers, stacks: Integers, moves: Integers, left: Integers, poses: Poses
) -> int:
    leaves = depth = 0
    while True:
        start = entry(stacks[depth], pieces[depth], STANDARD_HEIGHT)
        count = (
            generate(stacks[depth], start, False, poses, moves[depth]) if start.level == levels[depth] else 0
        )
        if depth == len(pieces) - 1:
            leaves += count
        else:
            left[depth] = count
        while left[depth] == 0:
            if depth == 0:
                return leaves
            depth -= 1
        left[depth] -= 1
        move = unpack(moves[depth, left[depth]])
        copy(stacks[depth], stacks[depth + 1])
        depth += 1
        lock(stacks[depth], move.piece, move.rotation, move.column, move.level)
