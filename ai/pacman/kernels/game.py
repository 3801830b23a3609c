"""A state packed into one record. It ends with a lost life or a cleared level."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ai.kernels.compiler import inline_kernel
from ai.pacman.kernels.tables import MazeGraph, graph_of, way_of
from games.grid import OFFSETS
from games.pacman.arcade import food_eaten
from games.pacman.layouts import MAX_OPEN_CELLS, MAX_SIDE
from games.pacman.state import MAX_GHOSTS, Ghost, State

Game = Any
"""A record of GAME."""
Stack = NDArray[np.void]
"""Games to work on. The first is the real one, which no kernel changes."""

PLAYING, CAUGHT, CLEARED = range(3)
FOOD_BYTES = -(-MAX_OPEN_CELLS // 8)

_GHOST_FIELDS = (
    ("at", "i2"),
    ("heading", "u1"),
    ("halfway", "u1"),  # From `at` to the next cell along `heading`.
    ("scared", "i2"),
    ("progress", "i2"),
    ("reversing", "u1"),
    ("eyes", "u1"),
    ("waiting", "i2"),
)
GAME = np.dtype(
    [
        *((name, "i8") for name in ("score", "clock", "idle_moves", "ghosts_eaten")),
        ("bounty", "i4"),  # The points that ghosts have paid since the game was packed.
        *((name, "i2") for name in ("pacman", "facing", "status", "fruit")),
        *((name, "i2") for name in ("pellets_left", "capsules_left", "food_eaten")),
        *((name, kind, MAX_GHOSTS) for name, kind in _GHOST_FIELDS),
        *((name, "u1", FOOD_BYTES) for name in ("pellets", "capsules")),
    ],
    align=True,
)


def pack(state: State, stack: Stack) -> None:
    graph = graph_of(state.board, state.rules == "arcade")
    ghosts = [_ghost_fields(ghost, graph) for ghost in state.ghosts]
    ghosts += [(0,) * len(_GHOST_FIELDS)] * (MAX_GHOSTS - len(ghosts))
    status = CAUGHT if state.caught else CLEARED if state.cleared else PLAYING
    stack[0] = (
        *(state.score, state.clock, state.idle_moves, state.ghosts_eaten, 0),
        *(graph.numbers[state.pacman], way_of(state.heading), status, state.fruit),
        *(state.pellets.bit_count(), state.capsules.bit_count(), food_eaten(state)),
        *zip(*ghosts, strict=True),
        *(_renumbered(state.pellets, graph), _renumbered(state.capsules, graph)),
    )


def _ghost_fields(ghost: Ghost, graph: MazeGraph) -> tuple[int, ...]:
    (row, column), heading = ghost.at, ghost.heading
    halfway = ghost.at not in graph.numbers
    if halfway and heading:
        row, column = row - OFFSETS[heading][0] / 2, column - OFFSETS[heading][1] / 2
    return graph.numbers[row, column], way_of(heading), halfway, *ghost[2:]


def _renumbered(food: int, graph: MazeGraph) -> NDArray[np.uint8]:
    grid = np.frombuffer(food.to_bytes(MAX_SIDE**2 // 8, "little"), np.uint8)
    cells = np.packbits(np.unpackbits(grid, bitorder="little")[graph.bit_of], bitorder="little")
    return np.frombuffer(cells.tobytes().ljust(FOOD_BYTES, b"\0"), np.uint8)


@inline_kernel
def holds(food: NDArray[np.uint8], cell: int) -> bool:
    return bool(food[cell >> 3] >> (cell & 7) & 1)


@inline_kernel
def take(food: NDArray[np.uint8], cell: int) -> None:
    food[cell >> 3] &= ~(1 << (cell & 7))
