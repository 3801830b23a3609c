"""Tables over one side's marks on a 3x3 board, held as nine bits with cell 0 lowest."""

from games.tictactoe import LINES

ALL_CELLS = 0b111_111_111

_LINES = [sum(1 << cell for cell in line) for line in LINES]

HAS_LINE = tuple(any(marks & line == line for line in _LINES) for marks in range(ALL_CELLS + 1))
FINISHERS = tuple(
    sum(1 << cell for cell in range(9) if HAS_LINE[marks | 1 << cell]) for marks in range(ALL_CELLS + 1)
)
"""The cells, free or not, with which these marks would hold a line."""


def bits_of(cells: str, mark: str) -> int:
    return sum(1 << cell for cell, found in enumerate(cells) if found == mark)
