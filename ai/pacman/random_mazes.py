"""Mazes to learn on: a grid of corridors, of which some are closed."""

from itertools import accumulate, pairwise
from random import Random
from typing import NamedTuple

from games.grid import Cell
from games.pacman.maze import CAPSULE, FLOOR, PACMAN, PELLET, WALL

GAPS = ((1, 2, 2, 3, 3), (2, 2, 3), (2, 3, 4), (1, 3, 3, 3, 4, 5), (3, 3, 4, 5))
"""For each kind of maze, the distances between corridors. A gap of 1 makes open rooms."""
DEAD_END_ODDS = 0.08


class Corridor(NamedTuple):
    cells: list[Cell]
    sides: tuple[Cell, Cell]
    """The blocks of wall on either side, by their row and column among the blocks."""


def random_maze(rng: Random) -> str:
    """Returns a layout with two to five ghosts, from small and tight to large with long corridors."""
    gaps = rng.choice(GAPS)
    rows = list(accumulate(rng.choices(gaps, k=rng.randint(3, 2 + gaps[-1])), initial=1))
    columns = list(accumulate(rng.choices(gaps, k=rng.randint(6, 8)), initial=1))
    cells = sorted({cell for corridor in _thinned(_grid(rows, columns), rng) for cell in corridor.cells})
    ghosts = rng.choice([2, 3, 3, 4] if len(cells) < 170 else [2, 3, 4, 4, 4, 4, 5])
    middle = sorted(cells, key=lambda cell: abs(2 * cell[0] - rows[-1]) + abs(2 * cell[1] - columns[-1]))
    pacman, pellet, *capsules = rng.sample(middle[ghosts:], 2 + rng.randint(1, 4))
    marks = dict.fromkeys(cells, FLOOR) | dict.fromkeys(middle[:ghosts], "G")
    marks |= {pacman: PACMAN, pellet: PELLET} | dict.fromkeys(capsules, CAPSULE)
    return "\n".join(
        "".join(marks.get((row, column), WALL) for column in range(columns[-1] + 2))
        for row in range(rows[-1] + 2)
    )


def _grid(rows: list[int], columns: list[int]) -> list[Corridor]:
    def block(row: int, column: int) -> Cell:
        is_inside = 0 <= row < len(rows) - 1 and 0 <= column < len(columns) - 1
        return (row, column) if is_inside else (-1, -1)

    across = [
        Corridor([(row, column) for column in range(left, right + 1)], (block(i - 1, j), block(i, j)))
        for i, row in enumerate(rows)
        for j, (left, right) in enumerate(pairwise(columns))
    ]
    down = [
        Corridor([(row, column) for row in range(top, bottom + 1)], (block(i, j - 1), block(i, j)))
        for j, column in enumerate(columns)
        for i, (top, bottom) in enumerate(pairwise(rows))
    ]
    return across + down


def _thinned(corridors: list[Corridor], rng: Random) -> list[Corridor]:
    """Closes corridors, each of which joins two walls into one. No wall is joined to itself, so the maze
    stays in one piece. Another corridor between the same two walls would be left a dead end or a bottleneck.
    """
    walls = {side: frozenset([side]) for corridor in corridors for side in corridor.sides}
    largest, kept = rng.randint(2, 5), list(corridors)
    for corridor in rng.sample(corridors, round(len(corridors) * rng.uniform(0.6, 1))):
        pair = {walls[side] for side in corridor.sides}
        joined = frozenset().union(*pair)
        between = sum({walls[side] for side in other.sides} == pair for other in kept)
        if len(pair) == 2 and len(joined) <= largest and (between == 1 or rng.random() < DEAD_END_ODDS):
            kept.remove(corridor)
            walls |= dict.fromkeys(joined, joined)
    return kept
