"""The part of a maze that never changes: walls, doors, start marks, and the routes between them."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property, lru_cache
from itertools import compress
from math import ceil, floor, inf

from games.grid import DIRECTIONS, OPPOSITE, Cell, Direction, neighbour

WALL, DOOR, FLOOR, PELLET, CAPSULE, PACMAN = "%", "-", " ", ".", "o", "P"
GHOSTS = "G1234"

Rows = tuple[str, ...]
Place = tuple[float, float]
"""A cell, or the point halfway between two where a scared ghost stands."""
Links = Mapping[Cell, Mapping[Direction, Cell]]
"""For each cell, the cell that each open direction leads to."""

_WITHOUT_FOOD = str.maketrans(PELLET + CAPSULE, FLOOR * 2)


class Maze:
    """Made by `maze_of`, so that all states in one maze share its tables.

    Pellets and capsules belong to the state, as sets of cells with one bit for each.
    """

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self.height, self.width = len(rows), len(rows[0])
        self.start = next(find(rows, PACMAN))
        self.homes = tuple(sorted(find(rows, GHOSTS), key=self._ghost_order))
        self.exits = self._links(WALL + DOOR)
        self._steps_from = cache(self._measure_from)
        self._ways_home: dict[int, Mapping[Cell, Direction]] = {}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Maze) and self.rows == other.rows

    def __hash__(self) -> int:
        return hash(self.rows)

    def __reduce__(self) -> tuple[object, ...]:
        return maze_of, (self.rows,)

    def __repr__(self) -> str:
        return f"Maze({self.width}x{self.height})"

    def bit(self, cell: Cell) -> int:
        return 1 << cell[0] * self.width + cell[1]

    def bits(self, cells: Iterable[Cell]) -> int:
        return sum(map(self.bit, cells))

    def cells(self, bits: int) -> tuple[Cell, ...]:
        """Returns the cells of a set of food, in reading order."""
        return _cells(self.width, bits)

    def distance(self, start: Place, end: Place) -> float:
        """Returns the steps of the shortest walk, or infinity if there is none. A wall is a ValueError."""
        try:
            return self._steps_from(start)[end]  # type: ignore[index]
        except (KeyError, TypeError):
            return min(
                before + self._steps_from(first).get(last, inf) + after
                for first, before in self._nearest_cells(start)
                for last, after in self._nearest_cells(end)
            ) * (tuple(start) != tuple(end))

    def _measure_from(self, cell: Cell) -> dict[Cell, int]:
        # A door leads into the house, but is no short cut through it.
        on_foot = distances(self.exits, [cell]) if cell in self.exits else {}
        return distances(self.passages, [cell]) | on_foot if self.way_out or not on_foot else on_foot

    def _nearest_cells(self, place: Place) -> list[tuple[Cell, float]]:
        """Returns a place's own cell, or the two that it lies between, each with the way there."""
        row, column = place
        cells = {(floor(row), floor(column)), (ceil(row), ceil(column))}
        if not cells <= self.passages.keys():
            raise ValueError(f"{place} is a wall, or outside the maze; a cell is (row, column)")
        return [(cell, abs(cell[0] - row) + abs(cell[1] - column)) for cell in cells]

    def draw(self, pellets: int, capsules: int) -> Rows:
        """The rows with this food put in."""
        return _draw(self.rows, pellets, capsules)

    @cached_property
    def onward(self) -> Mapping[tuple[Cell, Direction | None], tuple[Direction, ...]]:
        """Where a ghost with a heading may go from a cell: it turns back only in a dead end."""
        return {
            (cell, heading): tuple(way for way in exits if OPPOSITE[way] != heading) or tuple(exits)
            for cell, exits in self.exits.items()
            for heading in (None, *DIRECTIONS)
        }

    @cached_property
    def passages(self) -> Links:
        """Like `exits`, for those who may use doors."""
        return self._links(WALL)

    @cached_property
    def floor(self) -> frozenset[Cell]:
        """Everywhere that Pac-Man can go."""
        return frozenset(distances(self.exits, [self.start]))

    @cached_property
    def way_out(self) -> Mapping[Cell, Direction]:
        """The next step from each cell of the ghost house, which is all that lies behind a door."""
        return self._way_to(self.floor)

    @cached_property
    def dens(self) -> tuple[Cell, ...]:
        """Where each ghost's eyes run to: its own mark, or another's if only that is in the house."""
        indoors = next((home for home in self.homes if home in self.way_out), None)
        return tuple(home if home in self.way_out else indoors or home for home in self.homes)

    def way_home(self, ghost: int) -> Mapping[Cell, Direction]:
        if ghost not in self._ways_home:
            self._ways_home[ghost] = self._way_to([self.dens[ghost]])
        return self._ways_home[ghost]

    @cached_property
    def tunnels(self) -> frozenset[Cell]:
        """The straight corridors that run inwards from each opening in the border."""
        cells = set()
        for mouth, exits in self.exits.items():
            for outwards in (way for way, cell in exits.items() if cell != neighbour(mouth, way)):
                cell, inwards = mouth, OPPOSITE[outwards]
                cells.add(mouth)
                for _ in range(max(self.width, self.height)):
                    if self.exits[cell].keys() != {inwards, outwards}:
                        break
                    cells.add(cell)
                    cell = self.exits[cell][inwards]
        return frozenset(cells)

    @cached_property
    def fruit_cell(self) -> Cell:
        """The first floor below the ghost house, or else Pac-Man's start."""
        row, column = next(find(self.rows, DOOR), self.start)
        below = ((lower, column) for lower in range(row, self.height))
        return next((cell for cell in below if cell in self.floor), self.start)

    def _way_to(self, goals: Iterable[Cell]) -> dict[Cell, Direction]:
        steps = distances(self.passages, goals)
        return {
            cell: next(way for way, beyond in self.passages[cell].items() if steps[beyond] < count)
            for cell, count in steps.items()
            if count
        }

    def _links(self, barriers: str) -> Links:
        def beyond(cell: Cell, direction: Direction) -> Cell:
            row, column = neighbour(cell, direction)
            return row % self.height, column % self.width

        everywhere = ((row, column) for row in range(self.height) for column in range(self.width))
        cells = dict.fromkeys(cell for cell in everywhere if self.rows[cell[0]][cell[1]] not in barriers)
        return {cell: {way: to for way in DIRECTIONS if (to := beyond(cell, way)) in cells} for cell in cells}

    def _ghost_order(self, cell: Cell) -> tuple[str, int, int]:
        row, column = cell
        return self.rows[row][column].replace("G", "1"), column, -row


def maze_of(rows: Rows) -> Maze:
    """The maze that well-formed rows show."""
    return _shared_maze(tuple(row.translate(_WITHOUT_FOOD) for row in rows))


_shared_maze = lru_cache(maxsize=32)(Maze)


def find(rows: Rows, marks: str) -> Iterator[Cell]:
    """The cells that hold any of these marks, in reading order."""
    for row, text in enumerate(rows):
        yield from ((row, column) for column, mark in enumerate(text) if mark in marks)


def distances(links: Links, sources: Iterable[Cell]) -> dict[Cell, int]:
    """Steps from the nearest source to every cell that can be reached, nearest first."""
    steps = dict.fromkeys(sources, 0)
    queue = list(steps)
    for cell in queue:
        for beyond in links[cell].values():
            if beyond not in steps:
                steps[beyond] = steps[cell] + 1
                queue.append(beyond)
    return steps


@lru_cache(maxsize=256)
def _cells(width: int, bits: int) -> tuple[Cell, ...]:
    numbers = compress(range(bits.bit_length()), map("1".__eq__, reversed(f"{bits:b}")))
    return tuple(divmod(number, width) for number in numbers)


@lru_cache(maxsize=256)
def _draw(rows: Rows, pellets: int, capsules: int) -> Rows:
    width = len(rows[0])
    whole_row, starts = (1 << width) - 1, range(0, len(rows) * width, width)
    pellet_rows = [pellets >> start & whole_row for start in starts]
    capsule_rows = [capsules >> start & whole_row for start in starts]
    return tuple(map(_draw_row, rows, pellet_rows, capsule_rows))


@lru_cache(maxsize=4096)
def _draw_row(row: str, pellets: int, capsules: int) -> str:
    return "".join(
        PELLET if pellets >> column & 1 else CAPSULE if capsules >> column & 1 else mark
        for column, mark in enumerate(row)
    )
