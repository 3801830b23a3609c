"""Reads mazes in the `.lay` format of UC Berkeley's Pac-Man projects, and says where one is wrong."""

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from games.errors import InputError, quoted
from games.grid import Cell
from games.pacman.maze import CAPSULE, DOOR, FLOOR, GHOSTS, PACMAN, PELLET, WALL, Maze, Rows, find, maze_of
from games.text import decode_text

LayoutName = Literal["small", "medium", "large", "arcade"]

MAX_SIDE = 64
MAX_OPEN_CELLS = 1600
MAX_FILE_BYTES = 64 * 1024

_MARKS = WALL + DOOR + FLOOR + PELLET + CAPSULE + PACMAN + GHOSTS
_USUAL_CASE = str.maketrans("Opg", "oPG")
_LEGEND = "% wall, . pellet, o capsule, P Pac-Man, G or 1-4 ghost, space floor, - door"

Locate = Callable[[Cell], str]
"""Names a cell in the terms of wherever the maze came from."""


class Layout(NamedTuple):
    maze: Maze
    pellets: int
    capsules: int


def read_layout(data: bytes, arcade: bool) -> Layout:
    """The maze in a user's file. Raises InputError, naming the line and the column."""
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"the maze is larger than the limit of {MAX_FILE_BYTES:,} bytes")
    text = decode_text(data, "the maze").translate(_USUAL_CASE)
    lines = list(enumerate(text.splitlines(), start=1))
    marked = [number for number, line in lines if line.strip()]
    if not marked:
        raise InputError("the maze is empty")
    lines = lines[marked[0] - 1 : marked[-1]]
    margin, width = _indent(lines[0][1]), len(lines[0][1].strip())
    # A whole row of spaces is no blank line under arcade rules, but a corridor with a tunnel.
    lines = [
        (number, line) for number, line in lines if line.strip() or (arcade and line[margin:][width - 1 :])
    ]
    indents, rows = zip(*(_cut_row(line, margin, width, arcade) for _, line in lines), strict=True)

    def locate(cell: Cell) -> str:
        row, column = cell
        return f"maze line {lines[row][0]}, column {indents[row] + column + 1}"

    layout = check_layout(rows, arcade, locate)
    if not layout.pellets:
        raise InputError(f"maze lines {lines[0][0]} to {lines[-1][0]}: there are no pellets (.) to eat")
    return layout


def check_layout(rows: Rows, arcade: bool, locate: Locate) -> Layout:
    """The layout that exact rows show, perhaps with its food all eaten. Raises InputError."""
    for cell, problem in _flaws_in_form(rows, arcade):
        raise InputError(f"{locate(cell)}: {problem}")
    maze = maze_of(rows)
    for cell, problem in _flaws_in_reach(maze, rows, arcade):
        raise InputError(f"{locate(cell)}: {problem}")
    return Layout(maze, maze.bits(find(rows, PELLET)), maze.bits(find(rows, CAPSULE)))


@cache
def built_in(name: LayoutName, arcade: bool) -> Layout:
    layout = read_layout((Path(__file__).parent / "mazes" / f"{name}.lay").read_bytes(), arcade=True)
    if arcade:
        return layout
    # Classroom rules know neither doors nor tunnels, so the first are opened and the second bricked up.
    rows = tuple(WALL + row[1:-1].replace(DOOR, FLOOR) + WALL for row in layout.maze.rows)
    return layout._replace(maze=maze_of(rows))


def name_of(maze: Maze, arcade: bool) -> LayoutName | None:
    return next((name for name in get_args(LayoutName) if built_in(name, arcade).maze == maze), None)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _cut_row(line: str, margin: int, width: int, arcade: bool) -> tuple[int, str]:
    """Where the row starts in its line, and its marks."""
    row = line.strip()
    # A tunnel's mouths are spaces, and editors trim the one on the right.
    if arcade and len(row) < width and _indent(line) > margin:
        return margin, line[margin:].rstrip().ljust(width)
    return _indent(line), row if row[width:].strip(WALL) else row[:width]


def _flaws_in_form(rows: Rows, arcade: bool) -> Iterator[tuple[Cell, str]]:
    """Only the first flaw counts: each check relies on those before it."""
    height, width = len(rows), len(rows[0])
    if width > MAX_SIDE:
        yield (0, MAX_SIDE), f"a maze may have at most {MAX_SIDE} columns"
    if height > MAX_SIDE:
        yield (MAX_SIDE, 0), f"a maze may have at most {MAX_SIDE} rows"
    for row, text in enumerate(rows):
        for column, mark in enumerate(text):
            if mark not in _MARKS:
                yield (row, column), f"unknown mark {quoted(mark)} (known: {_LEGEND})"
        if len(text) != width:
            fault = "short" if len(text) < width else "long"
            sizes = f"it has {len(text)} marks and the first has {width}"
            if not arcade and fault == "short" and not text.startswith(WALL):
                sizes += " (a tunnel needs rules=arcade)"
            yield (row, min(len(text), width)), f"the row is too {fault}: {sizes}"
    if not arcade:
        yield from ((door, "a door (-) needs rules=arcade") for door in find(rows, DOOR))
    open_cells = list(find(rows, _MARKS.replace(WALL, "")))
    if len(open_cells) > MAX_OPEN_CELLS:
        yield (
            open_cells[MAX_OPEN_CELLS],
            f"a maze may have at most {MAX_OPEN_CELLS:,} cells that are not wall",
        )
    yield from _gaps(rows, open_cells, arcade)
    starts = list(find(rows, PACMAN))
    if not starts:
        yield (0, 0), "the maze has no P to mark where Pac-Man starts"
    yield from ((start, "a second P; Pac-Man can start in only one place") for start in starts[1:])


def _gaps(rows: Rows, open_cells: list[Cell], arcade: bool) -> Iterator[tuple[Cell, str]]:
    last_row, last_column = len(rows) - 1, len(rows[0]) - 1
    for row, column in open_cells:
        facing = rows[last_row - row][column] if row in (0, last_row) else ""
        facing += rows[row][last_column - column] if column in (0, last_column) else ""
        if facing and (not arcade or min(last_row, last_column) < 2):
            yield (row, column), "a gap in the border"
        if WALL in facing or DOOR in facing:
            yield (row, column), "a gap in the border; a tunnel needs an opening on the far side too"


def _flaws_in_reach(maze: Maze, rows: Rows, arcade: bool) -> Iterator[tuple[Cell, str]]:
    for home in maze.homes:
        if is_walled_in(maze, home, arcade):
            yield home, "this ghost is walled in"
    # Only arcade rules ask for the capsules to be eaten too.
    for row, column in find(rows, PELLET + CAPSULE if arcade else PELLET):
        if (row, column) not in maze.floor:
            food = "pellet" if rows[row][column] == PELLET else "capsule"
            yield (row, column), f"this {food} cannot be reached"


def is_walled_in(maze: Maze, cell: Cell, arcade: bool) -> bool:
    """Whether a ghost here would have no move, or under arcade rules no way to Pac-Man."""
    if not arcade:
        return not maze.exits.get(cell)
    return not maze.exits[maze.start] or (cell not in maze.floor and cell not in maze.way_out)
