"""Fixed tours of a board, and whether a snake lies along one."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, pairwise, product
from typing import NamedTuple

from games.grid import Cell
from games.snake.state import Grid, SnakeState


class Cycle(NamedTuple):
    """A closed tour. A board with two odd sides has none, so there two twin cells share one place."""

    cells: tuple[int, ...]
    """The cell numbers in order, without the spare twin."""
    places: tuple[int, ...]
    """For each cell, how far along the tour it is."""
    shared_place: int | None

    def ahead(self, origin: int, target: int) -> int:
        return (self.places[target] - self.places[origin]) % len(self.cells)

    def holds(self, packed: str) -> bool:
        """Returns whether a body lies in the tour's order, within one lap. Then the tour is safe."""
        # Two cells are in order either way round, but may not turn back.
        lap = len(self.cells) - (len(packed) == 2)
        spans = accumulate(self.ahead(back, front) for front, back in pairwise(map(ord, packed)))
        return all(span < lap for span in spans)

    def joining_walk(self, state: SnakeState) -> list[int]:
        """Returns cells to enter, in the tour's order, until the whole body lies that way, or none.

        The walk avoids the apple, so the tail's retreat is known exactly. Arriving later at a cell is never
        worse, so one pass along the tour, keeping the longest walk to each cell, misses nothing.
        """
        length, head, exits = len(state.packed), state.head_number, state.grid.exits
        opens_at = {cell: length - index for index, cell in enumerate(map(ord, state.packed))}
        if state.apple:
            opens_at[state.number(state.apple)] = state.area
        if length == 2:
            opens_at[ord(state.packed[1])] = 2
        moves = {head: 0}
        came_from: dict[int, int] = {}
        place = self.places[head]
        for cell in (head, *self.cells[place + 1 :], *self.cells[:place]):
            if cell not in moves:
                continue
            if moves[cell] >= max(length - 1, 1):
                walk = [cell]
                while came_from[walk[-1]] != head:
                    walk.append(came_from[walk[-1]])
                return walk[::-1]
            arrival, along = moves[cell] + 1, self.ahead(head, cell)
            for target in exits[cell].values():
                is_better = arrival >= opens_at.get(target, 0) and arrival > moves.get(target, 0)
                if is_better and self.ahead(head, target) > along:
                    moves[target], came_from[target] = arrival, cell
        return []

    def corners(self, grid: Grid) -> list[Cell]:
        """Returns the tour as a closed line."""
        cells = self.cells
        turns = [
            cell for at, cell in enumerate(cells) if cells[at - 1] + cells[at + 1 - len(cells)] != 2 * cell
        ]
        return [grid.cells[cell] for cell in (*turns, turns[0])]


@lru_cache(maxsize=8)
def cycles_of(width: int, height: int) -> tuple[Cycle, ...]:
    """Returns one tour in each of its mirror images and both directions."""
    return tuple(_mirrored(width, height, *flips) for flips in product((False, True), repeat=3))


def _mirrored(width: int, height: int, backwards: bool, upside_down: bool, sideways: bool) -> Cycle:
    def number(row: int, column: int) -> int:
        return (height - 1 - row if upside_down else row) * width + (
            width - 1 - column if sideways else column
        )

    cells = [number(*cell) for cell in _tour(width, height)]
    if backwards:
        cells.reverse()
    places = {cell: place for place, cell in enumerate(cells)}
    shared = places[number(1, 1)]
    in_order = tuple(places.get(cell, shared) for cell in range(width * height))
    return Cycle(tuple(cells), in_order, shared if width * height % 2 else None)


def _tour(width: int, height: int) -> Iterator[Cell]:
    """Yields the cells down the first column, and back up through the rest, row by row."""
    if height % 2 and not width % 2:
        yield from ((row, column) for column, row in _tour(height, width))
        return
    odd = height % 2
    yield from ((row, 0) for row in range(odd, height))
    for row in reversed(range(2 * odd, height)):
        columns = range(1, width)
        yield from ((row, column) for column in (columns if (height - row) % 2 else reversed(columns)))
    if odd:
        # One row too many is left to end beside the first column, so the top two are zigzagged together.
        for column in reversed(range(1, width)):
            yield from ((row, column) for row in ((0, 1) if column % 2 else (1, 0)))
