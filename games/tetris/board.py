"""The stack as one integer, a bit a cell, so that Python works on all cells at once.

Cell (x, y) is bit `y * ROW + x`. The spare bits of each row keep sideways shifts from wrapping round.
"""

from collections.abc import Sequence
from functools import cache

from games.tetris.pieces import OUTLINES, Cells, moved

WIDTH = 10
FIELD_HEIGHT = 40
"""Visible rows and the hidden ones above them."""
ROW = 16
FULL_ROW = (1 << WIDTH) - 1
LEFT_COLUMN = sum(1 << y * ROW for y in range(FIELD_HEIGHT))
FIELD = LEFT_COLUMN * FULL_ROW
EMPTY = "."

Rows = tuple[str, ...]
"""The stack as text, from its highest cell down to the floor."""

_COLUMNS = tuple(LEFT_COLUMN << x for x in range(WIDTH))


def board_of(rows: Sequence[str]) -> int:
    marks = ((x, y, mark) for y, row in enumerate(reversed(rows)) for x, mark in enumerate(row))
    return sum(1 << y * ROW + x for x, y, mark in marks if mark != EMPTY)


@cache
def mask_of(cells: Cells) -> int:
    """The bits of cells that lie inside the field."""
    return sum(1 << y * ROW + x for x, y in cells)


def cells_of(mask: int) -> Cells:
    digits = reversed(f"{mask:b}")
    return tuple((bit % ROW, bit // ROW) for bit, digit in enumerate(digits) if digit == "1")


def column_heights(board: int) -> list[int]:
    return [((board & column).bit_length() + ROW - 1) // ROW for column in _COLUMNS]


def full_row_marks(board: int) -> int:
    """The left cell of each full row: adding one to such a row carries into its spare bits."""
    return (board + LEFT_COLUMN) >> WIDTH & LEFT_COLUMN


def clear_rows(board: int) -> tuple[int, list[int]]:
    """The board without its full rows, and their y from the top down."""
    cleared = []
    while marks := full_row_marks(board):
        start = marks.bit_length() - 1
        board = board >> start + ROW << start | board & (1 << start) - 1
        cleared.append(start // ROW)
    return board, cleared


def paint(rows: Rows, cells: Cells, mark: str, cleared: Sequence[int]) -> Rows:
    """The rows with a piece added, less the cleared ones and any empty ones on top."""
    painted = list(reversed(rows))
    for x, y in cells:
        while y >= len(painted):
            painted.append(EMPTY * WIDTH)
        painted[y] = painted[y][:x] + mark + painted[y][x + 1 :]
    for y in cleared:
        del painted[y]
    return trimmed(painted[::-1])


def trimmed(rows: Sequence[str]) -> Rows:
    first = next((index for index, row in enumerate(rows) if row != EMPTY * WIDTH), len(rows))
    return tuple(rows[first:])


def straight_drops(board: int, piece: str) -> list[Cells]:
    """Where the piece lands when dropped from above, in each rotation and column."""
    heights = column_heights(board)
    return [
        landings[max(heights[x0] - y0, heights[x1] - y1, heights[x2] - y2, heights[x3] - y3)]
        for ((x0, y0), (x1, y1), (x2, y2), (x3, y3)), landings in _chutes(piece)
    ]


@cache
def _chutes(piece: str) -> list[tuple[Cells, list[Cells]]]:
    """For each rotation and column, the piece's cells on the floor and at every height."""
    on_floor = [moved(outline, x, 0) for outline in OUTLINES[piece] for x in range(WIDTH - outline[-1][0])]
    return [(cells, [moved(cells, 0, y) for y in range(FIELD_HEIGHT + 1)]) for cells in on_floor]
