"""The evaluator: one hidden layer in integers, as in NNUE, with caches in place of most of its arithmetic.

The board that the mover has been sent to picks the hidden biases and the output weights.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.kernels.compiler import inline_kernel, kernel
from ai.kernels.intrinsics import trailing_zeros
from ai.tictactoe.bitboard import ALL_CELLS
from ai.ultimate.kernels.features import (
    GROUP_BITS,
    GROUP_FEATURES,
    GROUP_MASK,
    GROUPS,
    board_pattern,
    overall_patterns,
)
from ai.ultimate.kernels.position import ANY_BOARD, Position
from ai.ultimate.kernels.vectors import (
    LANES,
    Record,
    Row,
    Vector,
    add,
    dot,
    load,
    maximum,
    minimum,
    multiply,
    new_record,
    repeat,
    store,
)

FEATURES = GROUPS * GROUP_FEATURES
HIDDEN = LANES
HEADS = ANY_BOARD + 1

HIDDEN_SCALE = 256
OUTPUT_SCALE = 128
SCORE_SCALE = 256
"""The expected result is tanh(score / SCORE_SCALE)."""
MAX_SCORE = 8 * SCORE_SCALE
_TOTAL_PER_SCORE = HIDDEN_SCALE**2 * OUTPUT_SCALE // SCORE_SCALE

SHAPES = {"inputs": (FEATURES, HIDDEN), "biases": (HEADS, HIDDEN), "outputs": (HEADS, HIDDEN)}
NETWORK = np.dtype([(name, np.int16, shape) for name, shape in SHAPES.items()])
Network = Record

_PATTERN_BITS = 11
_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_PATTERNS = np.dtype([("sums", np.int16, (2**_PATTERN_BITS, HIDDEN)), ("keys", np.int64, 2**_PATTERN_BITS)])
_BOARD_SLOTS = 2**16
_BOARD = np.dtype([("key", np.int64), ("known", np.int16), ("scores", np.int16, 9)], align=True)
"""A position's moves in one small board: a bit for each that has been scored, and those scores."""


class Evaluator(NamedTuple):
    """A network and its caches. They save time and change no score, but serve one search at a time."""

    network: Network
    patterns: Record
    """The summed weights of the patterns met lately. A search meets the same few again and again."""
    boards: NDArray[np.void]
    """The scores of the moves met lately. Each deeper pass of a search goes through the last one's."""


def new_evaluator(network: Network) -> Evaluator:
    boards = new_record(np.dtype([("slots", _BOARD, _BOARD_SLOTS)]))["slots"]
    return Evaluator(network, new_record(_PATTERNS), boards)


@inline_kernel
def cached_board(evaluator: Evaluator, key: int) -> Record:
    entry = evaluator.boards[key & _BOARD_SLOTS - 1]
    if entry.key != key:
        entry.key, entry.known = key, 0
    return entry


@inline_kernel
def add_weights(sums: Vector, inputs: Row, pattern: int) -> Vector:
    first, bits = (pattern & GROUP_MASK) * GROUP_FEATURES, pattern >> GROUP_BITS
    while bits:
        sums = add(sums, load(inputs[first + trailing_zeros(bits)]))
        bits &= bits - 1
    return sums


@kernel
def _cache_pattern(network: Network, patterns: Record, slot: np.uint64, pattern: int) -> None:
    store(patterns.sums[slot], add_weights(repeat(np.int16(0)), network.inputs, pattern))
    patterns.keys[slot] = pattern


@inline_kernel
def _pattern_sums(evaluator: Evaluator, pattern: int) -> Vector:
    slot = np.uint64(pattern) * _HASH_MULTIPLIER >> np.uint64(64 - _PATTERN_BITS)
    if evaluator.patterns.keys[slot] != pattern:
        _cache_pattern(evaluator.network, evaluator.patterns, slot, pattern)
    return load(evaluator.patterns.sums[slot])


@kernel
def sum_other_boards(evaluator: Evaluator, position: Position, board: int, sums: Row) -> None:
    """Writes what all small boards but one add to the hidden layer. A move in that one leaves it so."""
    total, boards = repeat(np.int16(0)), ALL_CELLS & ~(position.closed | 1 << board)
    while boards:
        total = add(total, _pattern_sums(evaluator, board_pattern(position, trailing_zeros(boards))))
        boards &= boards - 1
    store(sums, total)


@inline_kernel
def evaluate(evaluator: Evaluator, position: Position, board: int, other_boards: Row) -> int:
    """Returns the mover's score. A unit's activation is its clipped sum, squared."""
    sums = add(_pattern_sums(evaluator, board_pattern(position, board)), load(other_boards))
    for pattern in overall_patterns(position):
        sums = add(sums, _pattern_sums(evaluator, pattern))
    sums = add(sums, load(evaluator.network.biases[position.board]))
    levels = minimum(maximum(sums, repeat(np.int16(0))), repeat(np.int16(HIDDEN_SCALE)))
    total = int(dot(multiply(levels, load(evaluator.network.outputs[position.board])), levels))
    return max(-MAX_SCORE, min(total // _TOTAL_PER_SCORE, MAX_SCORE))
