"""A maze and its rules as tables. Open cells are numbered, and a set of ways is a mask of five bits."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from ai.kernels.compiler import kernel
from games.grid import DIRECTIONS, Cell, Direction
from games.pacman.levels import level_of
from games.pacman.maze import Maze
from games.pacman.personalities import corner_of
from games.pacman.state import ACTIONS, MAX_GHOSTS, State

UP, DOWN, LEFT, RIGHT, STAY = range(5)
"""Indices into ACTIONS. STAY also means no heading. Flipping the lowest bit of any other way reverses it."""
WAYS = 5
NOWHERE = -1
FAR = 9999
SWEEP_MOVES = 32

int64 = cast(Callable[[Any], int], np.int64)
"""Numba compiles a kernel anew for each width of integer that it is given."""

PLACE = np.dtype(
    [
        ("row", "i2"),
        ("column", "i2"),
        ("to", "i2", WAYS),
        ("exits", "u1"),
        ("onward", "u1", WAYS),  # By heading.
        ("way_out", "u1"),
        ("way_home", "u1", MAX_GHOSTS),
        ("tunnel", "?"),
    ],
    align=True,
)
RULE_VALUES = np.dtype(
    [
        *((flag, "?") for flag in ("arcade", "directional")),
        *((name, "i8") for name in ("ghosts", "speed", "scared_speed", "fright", "patience")),
        *((name, "i8") for name in ("fruit_cell", "fruit_rounds", "fruit_points")),
        *((name, "i8", MAX_GHOSTS) for name in ("home", "corner_row", "corner_column")),
        ("switches", "i8", len(level_of(1).switches)),
    ],
    align=True,
)


class Tables(NamedTuple):
    places: NDArray[np.void]
    distance: NDArray[np.int16]
    """Pac-Man's steps from any cell to any other."""
    sweep: NDArray[np.uint32]
    """By a classroom ghost's cell and heading, and another cell: bit t says it can be there at move t."""
    rules: Any


class MazeGraph(NamedTuple):
    """A maze's tables, and the numbering that they use."""

    cells: list[Cell]
    numbers: Mapping[Cell, int]
    bit_of: NDArray[np.intp]
    """Each numbered cell's bit in the rules' sets of food."""
    places: NDArray[np.void]
    distance: NDArray[np.int16]
    sweep: NDArray[np.uint32]


def way_of(direction: Direction | None) -> int:
    return ACTIONS.index(direction or "stop")


def tables_of(state: State) -> Tables:
    graph = graph_of(state.board, state.rules == "arcade")
    values = _rule_values(state.board, state.rules, state.ghost_policy, len(state.ghosts), state.level)
    return Tables(graph.places, graph.distance, graph.sweep, values)


@lru_cache(maxsize=4)
def graph_of(maze: Maze, arcade: bool) -> MazeGraph:
    cells = list(maze.passages)
    numbers = {cell: number for number, cell in enumerate(cells)}
    ways_home = [maze.way_home(ghost) for ghost in range(len(maze.homes))[:MAX_GHOSTS]]
    places = np.zeros(len(cells), PLACE)
    for number, cell in enumerate(cells):
        beyond = maze.passages[cell]
        places[number] = (
            *cell,
            [*(numbers[beyond[way]] if way in beyond else NOWHERE for way in DIRECTIONS), number],
            _mask(maze.exits.get(cell, ())),
            [_mask(maze.onward.get((cell, heading), ())) for heading in (*DIRECTIONS, None)],
            way_of(maze.way_out.get(cell)),
            _per_ghost(way_of(way_home.get(cell)) for way_home in ways_home),
            cell in maze.tunnels,
        )
    distance = np.full((len(cells), len(cells)), FAR, np.int16)
    _fill_distances(places, distance, np.empty(len(cells), np.int16))
    sweep = np.zeros((0 if arcade else len(cells), WAYS, len(cells)), np.uint32)
    _fill_sweep(places, sweep)
    bit_of = np.array([row * maze.width + column for row, column in cells])
    return MazeGraph(cells, numbers, bit_of, places, distance, sweep)


@lru_cache(maxsize=32)
def _rule_values(maze: Maze, rules: str, policy: str, ghosts: int, level_number: int) -> Any:
    numbers, level = graph_of(maze, rules == "arcade").numbers, level_of(level_number)
    corners = [corner_of(maze, ghost) for ghost in range(MAX_GHOSTS)]
    values = np.zeros(1, RULE_VALUES)
    values["arcade"], values["directional"] = rules == "arcade", policy == "directional"
    values["ghosts"], values["fruit_cell"] = ghosts, numbers[maze.fruit_cell]
    values["home"] = _per_ghost(numbers[home] for home in maze.homes[:ghosts])
    values["corner_row"], values["corner_column"] = zip(*corners, strict=True)
    for name in ("speed", "scared_speed", "fright", "patience", "fruit_rounds", "fruit_points", "switches"):
        values[name] = getattr(level, name)
    return values[0]


def _mask(directions: Iterable[Direction]) -> int:
    return sum(1 << way_of(direction) for direction in directions)


def _per_ghost(values: Iterable[int]) -> list[int]:
    return [*values, *[0] * MAX_GHOSTS][:MAX_GHOSTS]


@kernel
def _fill_distances(places: NDArray[np.void], distance: NDArray[np.int16], queue: NDArray[np.int16]) -> None:
    for source in range(len(places)):
        distance[source, source], queue[0] = 0, source
        head, tail = 0, 1
        while head < tail:
            cell = queue[head]
            head += 1
            for way in range(STAY):
                beyond = places[cell].to[way]
                if places[cell].exits >> way & 1 and distance[source, beyond] == FAR:
                    distance[source, beyond], queue[tail] = distance[source, cell] + 1, beyond
                    tail += 1


@kernel
def _fill_sweep(places: NDArray[np.void], sweep: NDArray[np.uint32]) -> None:
    """Fills in `sweep`. A ghost can be wherever it can be from its next cell, one move later."""
    for _ in range(SWEEP_MOVES):
        for cell in range(len(sweep)):
            for heading in range(WAYS):
                times = sweep[cell, heading]
                times[cell] |= 1
                for way in range(STAY):
                    if places[cell].onward[heading] >> way & 1:
                        later = sweep[places[cell].to[way], way]
                        for other in range(len(times)):
                            times[other] |= later[other] << 1
