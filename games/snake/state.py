"""Snake's state, and the numbering of cells that it is packed with."""

from functools import cache, lru_cache
from typing import NamedTuple

from games.grid import DIRECTIONS, Cell, Direction, neighbour

MIN_SIDE = 4
MAX_SIDE = 60


class Grid(NamedTuple):
    """A board's cells, numbered row by row."""

    cells: tuple[Cell, ...]
    exits: tuple[dict[Direction, int], ...]
    """For each cell, the neighbours that are not walls."""

    def direction(self, origin: int, target: int) -> Direction:
        return next(way for way, cell in self.exits[origin].items() if cell == target)


@lru_cache(maxsize=32)
def grid_of(width: int, height: int) -> Grid:
    numbers = {divmod(number, width): number for number in range(width * height)}
    exits = tuple(
        {way: numbers[target] for way in DIRECTIONS if (target := neighbour(cell, way)) in numbers}
        for cell in numbers
    )
    return Grid(tuple(numbers), exits)


class SnakeState(NamedTuple):
    width: int
    height: int
    packed: str
    """The body, head first, as one character a cell. Copying and searching text is a hundred times
    quicker than a tuple of cells, which keeps a step cheap for the longest snake."""
    apple: Cell | None
    score: int = 0
    crash: Direction | None = None
    """The move that killed the snake, which stays where it was."""
    moves: int = 0
    idle_moves: int = 0
    draws: int = 0

    @property
    def body(self) -> tuple[Cell, ...]:
        return _unpacked(self.packed, self.width, self.height)

    @property
    def head_number(self) -> int:
        return ord(self.packed[0])

    @property
    def area(self) -> int:
        return self.width * self.height

    @property
    def grid(self) -> Grid:
        return grid_of(self.width, self.height)

    @property
    def heading(self) -> Direction | None:
        """The way that the head points; a snake of one cell has none."""
        if len(self.packed) == 1:
            return None
        return _headings(self.width)[ord(self.packed[0]) - ord(self.packed[1])]

    def number(self, cell: Cell) -> int:
        return cell[0] * self.width + cell[1]

    def landing(self, direction: Direction) -> int | None:
        """The number of the cell that this move enters, or None if it is fatal."""
        target = self.grid.exits[ord(self.packed[0])].get(direction)
        # The tail is left out: it moves away as the head arrives.
        return None if target is None or self.packed.find(chr(target), 0, -1) >= 0 else target


def pack(body: list[Cell], width: int) -> str:
    return "".join(chr(row * width + column) for row, column in body)


@lru_cache(maxsize=8)
def _unpacked(packed: str, width: int, height: int) -> tuple[Cell, ...]:
    return tuple(map(grid_of(width, height).cells.__getitem__, map(ord, packed)))


@cache
def _headings(width: int) -> dict[int, Direction]:
    return {-width: "up", width: "down", -1: "left", 1: "right"}
