"""The stack as kernels hold it: a word for each column, bit y for row y, with full columns as walls.

A pose is the `column` and `level` of its box's corner: its x and y plus MARGIN, so that neither is negative.
"""

import numpy as np
from numpy.typing import NDArray

from ai.kernels.compiler import inline_kernel, kernel
from ai.kernels.intrinsics import leading_zeros, popcount
from games.tetris.board import FIELD_HEIGHT, ROW, WIDTH
from games.tetris.motion import MARGIN
from games.tetris.pieces import PIECES, SHAPES

Integers = NDArray[np.int64]
Stack = Integers

BOX = 4
SPAN = 16
"""The length of a stack's array: room for any box that overlaps the field."""
FIRST, END = MARGIN, MARGIN + WIDTH
WALL = (1 << FIELD_HEIGHT) - 1
KINDS = len(PIECES)
I_PIECE, O_PIECE, T_PIECE = (PIECES.index(piece) for piece in "IOT")
_ROW_BITS = 1 << np.arange(FIELD_HEIGHT, dtype=np.int64)

SLICES = np.array(
    [
        [[sum(1 << y for x, y in shape if x == across) for across in range(BOX)] for shape in SHAPES[piece]]
        for piece in PIECES
    ],
    np.int64,
)
"""By piece and rotation, the cells in each column of the box."""


def stack_of(board: int = 0) -> Stack:
    stack = np.full(SPAN, WALL, np.int64)
    rows = np.frombuffer(board.to_bytes(FIELD_HEIGHT * ROW // 8, "little"), np.uint8)
    cells = np.unpackbits(rows, bitorder="little").reshape(FIELD_HEIGHT, ROW)
    stack[FIRST:END] = _ROW_BITS @ cells[:, :WIDTH]
    return stack


def kinds_of(pieces: str) -> Integers:
    return np.array([PIECES.index(piece) for piece in pieces], np.int64)


@inline_kernel
def height_of(column: int) -> int:
    return 64 - leading_zeros(column)


@inline_kernel
def below(height: int) -> int:
    return (1 << height) - 1


@inline_kernel
def holes_in(column: int) -> int:
    return below(height_of(column)) ^ column


@inline_kernel
def copy(stack: Stack, into: Stack) -> None:
    for column in range(SPAN):
        into[column] = stack[column]


@inline_kernel
def stamp(stack: Stack, piece: int, rotation: int, column: int, level: int) -> None:
    """Adds a piece to the stack, or takes it out again."""
    for across in range(BOX):
        stack[column + across] ^= SLICES[piece, rotation, across] << level >> MARGIN


@inline_kernel
def full_rows(stack: Stack) -> int:
    rows = WALL
    for column in range(FIRST, END):
        rows &= stack[column]
    return rows


@inline_kernel
def without_rows(column: int, rows: int) -> int:
    while rows:
        kept = below(height_of(rows) - 1)
        column = column & kept | column >> 1 & ~kept
        rows &= kept
    return column


@kernel
def remove_rows(stack: Stack, rows: int) -> None:
    for column in range(FIRST, END):
        stack[column] = without_rows(stack[column], rows)


@inline_kernel
def lock(stack: Stack, piece: int, rotation: int, column: int, level: int) -> int:
    """Adds a piece and clears full rows. Returns those rows, as bits."""
    stamp(stack, piece, rotation, column, level)
    rows = full_rows(stack)
    if rows:
        remove_rows(stack, rows)
    return rows


@inline_kernel
def occupied_rows(stack: Stack) -> int:
    rows = 0
    for column in range(FIRST, END):
        rows |= stack[column]
    return rows


@inline_kernel
def cells_in_rows(piece: int, rotation: int, level: int, rows: int) -> int:
    count = 0
    for across in range(BOX):
        count += popcount(SLICES[piece, rotation, across] << level >> MARGIN & rows)
    return count
