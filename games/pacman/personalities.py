"""Where each ghost wants to go under arcade rules, after Jamey Pittman's Pac-Man Dossier."""

from collections.abc import Sequence

from games.grid import OFFSETS, Cell, Direction, neighbour
from games.pacman.maze import Maze
from games.pacman.state import Ghost

RED, PINK, CYAN, ORANGE = range(4)
PERSONALITIES = 4
PINK_LEAD = 4
CYAN_LEAD = 2
ORANGE_SHYNESS = 8
PREFERENCE: tuple[Direction, ...] = ("up", "left", "down", "right")
"""Among equally good ways."""

# The original's arithmetic overflowed when Pac-Man faced up, and ghosts have aimed left of him ever since.
_AHEAD: dict[Direction | None, Cell] = {None: (0, 0), "up": (-1, -1)}
_AHEAD.update((way, offset) for way, offset in OFFSETS.items() if way != "up")


def corner_of(maze: Maze, index: int) -> Cell:
    personality = index % PERSONALITIES
    return (
        0 if personality in (RED, PINK) else maze.height - 1,
        maze.width - 1 if personality in (RED, CYAN) else 0,
    )


def chase_target(
    maze: Maze, index: int, ghosts: Sequence[Ghost], pacman: Cell, heading: Direction | None
) -> Cell:
    personality = index % PERSONALITIES
    if personality == PINK:
        return ahead_of(pacman, heading, PINK_LEAD)
    if personality == CYAN:
        (row, column), (red_row, red_column) = ahead_of(pacman, heading, CYAN_LEAD), ghosts[RED].at
        return 2 * row - red_row, 2 * column - red_column
    if personality == ORANGE and _squared_distance(ghosts[index].at, pacman) <= ORANGE_SHYNESS**2:
        return corner_of(maze, index)
    return pacman


def ahead_of(cell: Cell, heading: Direction | None, lead: int) -> Cell:
    rows, columns = _AHEAD[heading]
    return cell[0] + lead * rows, cell[1] + lead * columns


def way_towards(target: Cell, cell: Cell, ways: Sequence[Direction]) -> Direction:
    """Ghosts look one cell ahead, and measure in a straight line."""
    preferred = (way for way in PREFERENCE if way in ways)
    return min(preferred, key=lambda way: _squared_distance(neighbour(cell, way), target))


def _squared_distance(one: Cell, other: Cell) -> int:
    return (one[0] - other[0]) ** 2 + (one[1] - other[1]) ** 2
