"""The n-tuple network: what a board is worth after a move and before the new tile.

Four of Matsuzaki's patterns of six cells each index a table of weights. The board is read in all eight of
its symmetries, and its value is the sum of the 32 weights found.
"""

from typing import Any

from numpy.typing import NDArray

from ai.kernels.compiler import inline_kernel, kernel
from ai.twenty48.kernels.board import flip, fold, mirror, transpose

Table = NDArray[Any]
"""Every pattern's weights, end to end: floats while learning, and small integers for play."""
Tables = NDArray[Any]
"""A row for each network."""

GENERAL, FINALE = range(2)
"""The second network, if there is one, knows only the way from a 16384, an 8192 and a 4096 to a 32768."""

PATTERNS = 4
PATTERN_WEIGHTS = 16**6
WEIGHTS = PATTERNS * PATTERN_WEIGHTS
LOOKUPS = 8 * PATTERNS
UNIT = 8
"""The points that one step of an integer weight stands for."""
MAX_WEIGHT = UNIT * (2**15 - 1)
"""What an integer weight can hold. In a long run, a few would otherwise drift past it in opposite ways."""


@inline_kernel
def _run(board: int, first: int, last: int) -> int:
    """Returns the ranks in the cells from `first` to `last`."""
    return board >> 4 * first & (1 << 4 * (last - first + 1)) - 1


@inline_kernel
def indexes(board: int) -> tuple[int, ...]:
    """Returns where each pattern finds its weight.

    ###.  ....  ####  ..##
    ###.  ####  ##..  ###.
    ....  ##..  ....  .#..
    """
    return (
        0 * PATTERN_WEIGHTS | _run(board, 0, 2) | _run(board, 4, 6) << 12,
        1 * PATTERN_WEIGHTS | _run(board, 4, 9),
        2 * PATTERN_WEIGHTS | _run(board, 0, 5),
        3 * PATTERN_WEIGHTS | _run(board, 2, 6) | _run(board, 9, 9) << 20,
    )


@inline_kernel
def symmetries(board: int) -> tuple[int, ...]:
    mirrored, turned = mirror(board), transpose(board)
    both = mirror(turned)
    return board, mirrored, turned, both, flip(board), flip(mirrored), flip(turned), flip(both)


@inline_kernel
def _read(table: Table, board: int) -> Any:
    a, b, c, d = indexes(board)
    return table[a] + table[b] + table[c] + table[d]


@kernel
def evaluate(table: Table, board: int) -> float:
    # Spelt out, because a loop's jumps would keep the processor from fetching many weights at once.
    a, b, c, d, e, f, g, h = symmetries(board)
    first = _read(table, a) + _read(table, b) + _read(table, c) + _read(table, d)
    return float(first + _read(table, e) + _read(table, f) + _read(table, g) + _read(table, h))


@inline_kernel
def value_of(tables: Tables, network: int, board: int) -> float:
    """Returns a board's value. A 32768 ends the finale, so from there the general network gives it."""
    folded = fold(board)
    return evaluate(tables[network if folded == board else GENERAL], folded)
