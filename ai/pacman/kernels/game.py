"""A state packed into one record. It ends with a lost life or a cleared level."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from ai.kernels.compiler import inline_kernel
from ai.pacman.kernels.chart import Survey, survey_of, way_of
from games.grid import OFFSETS
from games.pacman.arcade import food_eaten
from games.pacman.layouts import MAX_OPEN_CELLS, MAX_SIDE
from games.pacman.state import MAX_GHOSTS, Ghost, State

Game = Any
"""A record of GAME."""
Stack = NDArray[Any]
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
    survey = survey_of(state.board, state.rules == "arcade")
    ghosts = [_ghost_fields(ghost, survey) for ghost in state.ghosts]
    ghosts += [(0,) * len(_GHOST_FIELDS)] * (MAX_GHOSTS - len(ghosts))
    status = CAUGHT if state.caught else CLEARED if state.cleared else PLAYING
    stack[0] = (
        *(state.score, state.clock, state.idle_moves, state.ghosts_eaten, 0),
        *(survey.numbers[state.pacman], way_of(state.heading), status, state.fruit),
        *(state.pellets.bit_count(), state.capsules.bit_count(), food_eaten(state)),
        *zip(*ghosts, strict=True),
        *(_renumbered(state.pellets, survey), _renumbered(state.capsules, survey)),
    )


def _ghost_fields(ghost: Ghost, survey: Survey) -> tuple[int, ...]:
    (row, column), heading = ghost.at, ghost.heading
    halfway = ghost.at not in survey.numbers
    if halfway and heading:
        row, column = row - OFFSETS[heading][0] / 2, column - OFFSETS[heading][1] / 2
    return survey.numbers[row, column], way_of(heading), halfway, *ghost[2:]


def _renumbered(food: int, survey: Survey) -> NDArray[np.uint8]:
    grid = np.frombuffer(food.to_bytes(MAX_SIDE**2 // 8, "little"), np.uint8)
    cells = np.packbits(np.unpackbits(grid, bitorder="little")[survey.bit_of], bitorder="little")
    return np.frombuffer(cells.tobytes().ljust(FOOD_BYTES, b"\0"), np.uint8)


@inline_kernel
def holds(food: NDArray[np.uint8], cell: int) -> bool:
    return bool(food[cell >> 3] >> (cell & 7) & 1)


@inline_kernel
def take(food: NDArray[np.uint8], cell: int) -> None:
    food[cell >> 3] &= ~(1 << (cell & 7))


def _copy(_context: Any, target: Any, source: Any) -> Any:
    """Numba would assign a record byte by byte."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        cgutils.raw_memcpy(builder, *arguments, context.get_constant(types.intp, source.size), 1)
        return context.get_dummy_value()

    return types.void(target, source), generate


copy: Callable[[Game, Game], None] = intrinsic(_copy)
