"""The evaluator: one hidden layer in integers, whose sums are updated move by move, as in NNUE.

Each of the nine small boards, and the large one, gives 40 yes-or-no features. The board that the mover
has been sent to picks the hidden biases and the output weights.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.kernels.compiler import inline_kernel, kernel
from ai.kernels.intrinsics import trailing_zeros
from ai.tictactoe.bitboard import ALL_CELLS
from ai.ultimate.kernels.position import ANY_BOARD, FINISHERS, HAS_LINE, Position, my_cells, their_cells

LARGE_BOARD = 9
BOARDS = 10
BOARD_FEATURES = 40
HIDDEN = 128
HEADS = ANY_BOARD + 1

HIDDEN_SCALE = 256
OUTPUT_SCALE = 128
SCORE_SCALE = 256
"""The expected result is tanh(score / SCORE_SCALE)."""
MAX_SCORE = 8 * SCORE_SCALE
_TOTAL_PER_SCORE = HIDDEN_SCALE**2 * OUTPUT_SCALE // SCORE_SCALE

Shorts = NDArray[np.int16]


class Network(NamedTuple):
    inputs: Shorts
    biases: Shorts
    outputs: Shorts


SHAPES = {"inputs": (BOARDS * BOARD_FEATURES, HIDDEN), "biases": (HEADS, HIDDEN), "outputs": (HEADS, HIDDEN)}


@inline_kernel
def _side_features(marks: int, free: int) -> int:
    """Returns 20 bits: the marks, the cells that finish a line, whether any do, and whether any can."""
    threats = int(FINISHERS[marks] & free)
    return marks | threats << 9 | int(threats != 0) << 18 | int(HAS_LINE[marks | free]) << 19


@inline_kernel
def features(position: Position, board: int, for_mover: bool) -> int:
    """Returns one board as the mover or the opponent sees it. A closed one shows only on the large one."""
    if board == LARGE_BOARD:
        mine, theirs, free = position.won, position.lost, ALL_CELLS ^ position.closed
    elif position.closed >> board & 1:
        return 0
    else:
        mine, theirs = my_cells(position, board), their_cells(position, board)
        free = ALL_CELLS ^ (mine | theirs)
    near, far = (mine, theirs) if for_mover else (theirs, mine)
    return _side_features(near, free) | _side_features(far, free) << BOARD_FEATURES // 2


@inline_kernel
def _change_features(inputs: Shorts, sums: Shorts, board: int, old: int, new: int) -> None:
    changed = old ^ new
    while changed:
        feature = trailing_zeros(changed)
        changed &= changed - 1
        weights = inputs[board * BOARD_FEATURES + feature]
        sign = np.int16(2 * (new >> feature & 1) - 1)
        for unit in range(HIDDEN):
            sums[unit] += sign * weights[unit]


@kernel
def sum_afresh(inputs: Shorts, sums: Shorts, position: Position, for_mover: bool) -> None:
    sums[:] = 0
    for board in range(BOARDS):
        _change_features(inputs, sums, board, 0, features(position, board, for_mover))


@inline_kernel
def sum_after_move(
    inputs: Shorts, old: Shorts, new: Shorts, before: Position, after: Position, board: int, for_mover: bool
) -> None:
    """Carries one side's sums over a move in `board`. `for_mover` says whether that side moves next."""
    for unit in range(HIDDEN):
        new[unit] = old[unit]
    for changed in (board, LARGE_BOARD):
        was, now = features(before, changed, not for_mover), features(after, changed, for_mover)
        _change_features(inputs, new, changed, was, now)
        if after.closed == before.closed:
            break


@inline_kernel
def evaluate(network: Network, sums: Shorts, board: int) -> int:
    """Returns the mover's score, from the mover's sums. A unit's activation is its clipped sum, squared."""
    biases, outputs = network.biases[board], network.outputs[board]
    total = np.int32(0)
    for unit in range(HIDDEN):
        # The casts keep the lanes narrow when this loop is vectorised.
        level = min(max(np.int16(sums[unit] + biases[unit]), np.int16(0)), np.int16(HIDDEN_SCALE))
        total = np.int32(total + np.int32(np.int16(level * outputs[unit])) * np.int32(level))
    return max(-MAX_SCORE, min(int(total) // _TOTAL_PER_SCORE, MAX_SCORE))
