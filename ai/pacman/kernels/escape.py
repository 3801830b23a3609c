"""How long Pac-Man is sure to survive under classroom rules, whatever the ghosts choose."""

import numpy as np
from numpy.typing import NDArray

from ai.kernels.compiler import inline_kernel, kernel
from ai.pacman.kernels.game import Game, holds
from ai.pacman.kernels.tables import STAY, SWEEP_MOVES, Tables

MAX_ESCAPE_MOVES = SWEEP_MOVES - 2

VISIT = np.dtype([("run", "i8"), ("closed", "i8")])
"""For each cell: the latest run to come by, and the moves at which that run can no longer enter."""
RUN_STEP = np.dtype([("cell", "i2"), ("way", "i2"), ("first", "i2"), ("move", "i2")])
MAX_RUN_STEPS = 4 * SWEEP_MOVES


@kernel
def longest_escape(
    tables: Tables, game: Game, enough: int, visits: NDArray[np.void], steps: NDArray[np.void], run: int
) -> tuple[int, int]:
    """Returns the length, up to `enough`, and the first way of the longest run that no ghost can cut off.

    A run never turns back. One that reaches a capsule or the last pellet is long enough.
    """
    longest, best, pending = 0, STAY, 1
    steps[0].cell, steps[0].way, steps[0].move = game.pacman, STAY, 0
    while pending:
        pending -= 1
        step = steps[pending]
        place, came, began, move = tables.places[step.cell], step.way, step.first, step.move + 1
        for way in range(STAY):
            if not place.exits >> way & 1 or way == came ^ 1:
                continue
            cell, first = place.to[way], way if move == 1 else began
            if holds(game.capsules, cell) or (game.pellets_left == 1 and holds(game.pellets, cell)):
                return enough, first
            visit = visits[cell]
            if visit.run != run:
                visit.run, visit.closed = run, _deadly_moves(tables, game, cell)
            if visit.closed >> move & 1:
                continue
            if move >= enough:
                return enough, first
            if move > longest:
                longest, best = move, first
            visit.closed |= 1 << move
            step = steps[pending]
            step.cell, step.way, step.first, step.move = cell, way, first, move
            pending += 1
    return longest, best


@inline_kernel
def _deadly_moves(tables: Tables, game: Game, cell: int) -> int:
    """Returns bits: t is set if a ghost could be on this cell at Pac-Man's move t, or follow him onto it."""
    times = 0
    for ghost in range(tables.rules.ghosts):
        at, scared = game.at[ghost], game.scared[ghost]
        if scared == 0:
            times |= tables.sweep[at, game.heading[ghost], cell]
            continue
        wakes = max(scared, tables.distance[at, cell] + scared // 2 - 1)
        # A run that goes through a scared ghost sends it home, from where it can come straight back.
        eaten = max(2 * tables.distance[game.pacman, at] // 3, 1)
        passed = eaten // 2 + tables.distance[at, cell]
        returns = max(passed, eaten + tables.distance[tables.rules.home[ghost], cell] - 1)
        times |= -1 << min(wakes, returns, SWEEP_MOVES)
    return times | times << 1
