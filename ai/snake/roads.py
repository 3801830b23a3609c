"""One-way roads on which a snake cannot be trapped.

Even columns run down, odd columns up, even rows left and odd rows right. Cells then pair up: two cells with
the same two exits. Seen as the edges of a graph whose junctions are those pairs, every junction has as many
ways out as in. A body that obeys the roads is a trail in that graph, so the junction at its head has a spare
exit unless the trail is closed, and then the exit is the tail, which moves away in time.
"""

from collections.abc import Iterator
from itertools import pairwise, product

from games.grid import Cell

Road = tuple[Cell, Cell]


def roads_of(width: int, height: int) -> Iterator[Road]:
    """Yields every one-move road. Reversing them all gives a second network that is just as safe."""
    rows, columns = height - height % 2, width - width % 2
    for row, column in product(range(rows), range(columns)):
        across = (row, column + 1 if row % 2 else column - 1)
        along = (row - 1 if column % 2 else row + 1, column)
        # An odd side leaves a strip over. The road beside it, which has no fork, is bent to take it in.
        if along[0] == rows < height:
            yield from pairwise([(row, column), along, (rows, column + 1), across])
        elif across[1] == columns < width:
            yield from pairwise([(row, column), across, (row - 1, columns), along])
        else:
            targets = (across, along) if (row + column) % 2 else (along, across)
            yield from (((row, column), to) for to in targets if 0 <= to[0] < rows and 0 <= to[1] < columns)
    if twins_of(width, height):
        yield from pairwise([(rows, columns - 1), (rows, columns), (rows - 1, columns)])


def twins_of(width: int, height: int) -> tuple[Cell, Cell] | None:
    """Returns the two cells that the roads choose between when both sides are odd, and no tour is whole."""
    return ((height - 2, width - 2), (height - 1, width - 1)) if width * height % 2 else None
