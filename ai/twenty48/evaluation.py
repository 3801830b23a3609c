"""The hand-made evaluation of the textbook agents. Nearly all of it is a sum over lines, which are cached."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import pairwise
from math import inf
from operator import add, itemgetter
from typing import NamedTuple

from games.grid import Cell
from games.twenty48 import SIZE, SPAWNS, Board, Line, LineTable, largest_tile, transposed

GRID = ((0, 0, 0, 0), (1, 1, 1, 1), (2, 2, 3, 3), (7, 6, 5, 4))
"""What a tile's value counts for in each cell: most on the bottom row, in its left corner."""

_TILES = [tile for tile, _ in SPAWNS]
EVERY_SPAWN = [((row, column), tile) for row in range(SIZE) for column in range(SIZE) for tile in _TILES]
_by_rows = itemgetter(*(EVERY_SPAWN.index(((column, row), tile)) for (row, column), tile in EVERY_SPAWN))


@dataclass(frozen=True, slots=True)
class _WeighedLine:
    worth: float
    largest: int
    """Never less than a 4, so that no new tile changes it."""
    changes: tuple[float, ...]


class Terms(NamedTuple):
    empty: float
    largest: float
    bottom: float
    order: float


class Evaluation:
    def __init__(self, weights: Terms) -> None:
        self.weights = weights
        self._rows = [LineTable(partial(self._weigh_line, grid)) for grid in GRID]
        self._columns = self._rows[GRID.index((0,) * SIZE)]

    def __call__(self, board: Board) -> float:
        return self.with_spawns(board)[0]

    def with_spawns(self, board: Board) -> tuple[float, Iterator[float]]:
        """Returns the board's worth, and how each of EVERY_SPAWN would change it, short of ending the game.

        The change is infinite where the cell is taken. Searches spend most of their time here.
        """
        first, second, third, fourth = self._rows
        a, b, c, d = first[board[0]], second[board[1]], third[board[2]], fourth[board[3]]
        e, f, g, h = map(self._columns.__getitem__, transposed(board))
        lines = a.worth + b.worth + c.worth + d.worth + e.worth + f.worth + g.worth + h.worth
        in_rows = a.changes + b.changes + c.changes + d.changes
        in_columns = _by_rows(e.changes + f.changes + g.changes + h.changes)
        largest = max(a.largest, b.largest, c.largest, d.largest)
        return lines + self.weights.largest * largest, map(add, in_rows, in_columns)

    def spawns(self, board: Board) -> list[tuple[float, Cell, int]]:
        """Returns the change, cell and tile of every new tile that can come, worst first."""
        changes = zip(self.with_spawns(board)[1], EVERY_SPAWN, strict=True)
        return sorted([(change, cell, tile) for change, (cell, tile) in changes if change < inf])

    def features(self, board: Board) -> dict[str, float]:
        """Returns each term's share of the evaluation."""
        counts = Terms(
            empty=sum(row.count(0) for row in board),
            largest=max(largest_tile(board), *_TILES),
            bottom=sum(map(_placement, GRID, board)),
            order=-sum(map(_disorder, board + transposed(board))),
        )
        return {
            name: weight * count
            for name, weight, count in zip(Terms._fields, self.weights, counts, strict=True)
        }

    def _weigh_line(self, grid: Line, line: Line) -> _WeighedLine:
        def worth(line: Line) -> float:
            # Each empty cell is met twice: in its row and in its column.
            return (
                self.weights.empty * line.count(0) / 2
                + self.weights.bottom * _placement(grid, line)
                - self.weights.order * _disorder(line)
            )

        value = worth(line)
        changes = tuple(
            inf if line[place] else worth((*line[:place], tile, *line[place + 1 :])) - value
            for place in range(SIZE)
            for tile in _TILES
        )
        return _WeighedLine(value, max(*line, *_TILES), changes)


@lru_cache(maxsize=2)
def evaluation_for(weights: Terms) -> Evaluation:
    """Agents with the same weights share their lines."""
    return Evaluation(weights)


def _placement(grid: Line, line: Line) -> int:
    return sum(weight * tile for weight, tile in zip(grid, line, strict=True))


def _disorder(line: Line) -> int:
    """Returns how far a line is from only rising or only falling. Large tiles matter most."""
    heights = [max(0, tile.bit_length() - 1) ** 3 for tile in line]
    steps = [second - first for first, second in pairwise(heights)]
    return min(sum(step for step in steps if step > 0), -sum(step for step in steps if step < 0))
