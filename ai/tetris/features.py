"""What the plain-Python agents measure on a stack. Each works on the whole board's bits at once."""

from functools import cache

from games.tetris.board import (
    FIELD,
    FIELD_HEIGHT,
    FULL_ROW,
    LEFT_COLUMN,
    ROW,
    WIDTH,
    clear_rows,
    full_row_marks,
    mask_of,
)
from games.tetris.pieces import Cells

GREEDY_FEATURES = ("holes", "mean height", "height variance", "full rows", "tunnel cells")
DELLACHERIE_FEATURES = (
    *("landing height", "eroded cells", "row transitions", "column transitions", "holes", "wells"),
)

_RIGHT_COLUMN = LEFT_COLUMN << WIDTH - 1
_Y1, _Y2, _Y4, _Y8, _Y16, _Y32 = (
    sum(FULL_ROW << y * ROW for y in range(FIELD_HEIGHT) if y >> bit & 1) for bit in range(6)
)
"""The rows whose y has each bit set."""


def shadow(board: int) -> int:
    """Returns every cell that is filled or has a filled one above it."""
    board |= board >> ROW
    board |= board >> 2 * ROW
    board |= board >> 4 * ROW
    board |= board >> 8 * ROW
    board |= board >> 16 * ROW
    return board | board >> 32 * ROW


def holes(board: int) -> int:
    return shadow(board) ^ board


def tunnels(board: int) -> int:
    """Returns empty cells between two filled ones, or between a filled one and a wall."""
    return (board << 1 | LEFT_COLUMN) & (board >> 1 | _RIGHT_COLUMN) & (FIELD ^ board)


def greedy_features(board: int) -> tuple[float, ...]:
    """Returns the features of a board whose full rows are still there."""
    covered = shadow(board)
    total = covered.bit_count()
    sum_of_y = (
        (covered & _Y1).bit_count()
        + 2 * (covered & _Y2).bit_count()
        + 4 * (covered & _Y4).bit_count()
        + 8 * (covered & _Y8).bit_count()
        + 16 * (covered & _Y16).bit_count()
        + 32 * (covered & _Y32).bit_count()
    )
    # A column's height squared is the sum of 2y + 1 over the cells below its top.
    squares = 2 * sum_of_y + total
    return (
        total - board.bit_count(),
        total / WIDTH,
        (squares - total * total / WIDTH) / (WIDTH - 1),
        full_row_marks(board).bit_count(),
        tunnels(board).bit_count(),
    )


def dellacherie_features(board: int, cells: Cells, height: int) -> tuple[float, ...]:
    """Returns the features, as mdptetris defines them, after these cells lock and rows clear."""
    board |= mask_of(cells)
    eroded = 0
    if full_row_marks(board):
        board, cleared = clear_rows(board)
        eroded = len(cleared) * sum(y in cleared for _, y in cells)
    walled = board | LEFT_COLUMN << WIDTH
    row_changes = (walled ^ (board << 1 | LEFT_COLUMN)) & (1 << height * ROW) - 1
    column_changes = board ^ (board << ROW | FULL_ROW)
    wells = 0
    run = tunnels(board)
    while run:
        wells += run.bit_count()
        run = run >> ROW & ~board
    return (
        _middle_height(cells),
        eroded,
        row_changes.bit_count(),
        column_changes.bit_count(),
        holes(board).bit_count(),
        wells,
    )


@cache
def _middle_height(cells: Cells) -> float:
    heights = [y for _, y in cells]
    return (min(heights) + max(heights)) / 2
