"""How long Pac-Man is sure to survive under classroom rules, whatever the ghosts choose."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ai.kernels.compiler import bare_kernel, inline_kernel
from ai.pacman.kernels.chart import STAY, SWEEP_MOVES, Chart
from ai.pacman.kernels.game import Game, holds

LONGEST_ESCAPE = SWEEP_MOVES - 2

SPOT = np.dtype([("run", "i8"), ("closed", "i8")])
"""For each cell: the latest run to come by, and the moves at which that run can no longer enter."""
STRIDE = np.dtype([("cell", "i2"), ("way", "i2"), ("first", "i2"), ("move", "i2")])
MOST_STRIDES = 4 * SWEEP_MOVES


@bare_kernel
def longest_escape(
    chart: Chart, game: Game, enough: int, spots: NDArray[Any], strides: NDArray[Any], run: int
) -> tuple[int, int]:
    """The length, up to `enough`, and the first way of the longest run that no ghost can cut off.

    A run never turns back. One that reaches a capsule or the last pellet is long enough.
    """
    longest, best, pending = 0, STAY, 1
    strides[0].cell, strides[0].way, strides[0].move = game.pacman, STAY, 0
    while pending:
        pending -= 1
        stride = strides[pending]
        place, came, began, move = chart.places[stride.cell], stride.way, stride.first, stride.move + 1
        for way in range(STAY):
            if not place.exits >> way & 1 or way == came ^ 1:
                continue
            cell, first = place.to[way], way if move == 1 else began
            if holds(game.capsules, cell) or (game.pellets_left == 1 and holds(game.pellets, cell)):
                return enough, first
            spot = spots[cell]
            if spot.run != run:
                spot.run, spot.closed = run, _deadly_moves(chart, game, cell)
            if spot.closed >> move & 1:
                continue
            if move >= enough:
                return enough, first
            if move > longest:
                longest, best = move, first
            spot.closed |= 1 << move
            stride = strides[pending]
            stride.cell, stride.way, stride.first, stride.move = cell, way, first, move
            pending += 1
    return longest, best


@inline_kernel
def _deadly_moves(chart: Chart, game: Game, cell: int) -> int:
    """Bit t is set if a ghost could be waiting on this cell at Pac-Man's move t, or follow him onto it."""
    times = 0
    for ghost in range(chart.terms.ghosts):
        at, scared = game.at[ghost], game.scared[ghost]
        if scared == 0:
            times |= chart.sweep[at, game.heading[ghost], cell]
            continue
        wakes = max(scared, chart.distance[at, cell] + scared // 2 - 1)
        # A run that goes through a scared ghost sends it home, from where it can come straight back.
        eaten = max(2 * chart.distance[game.pacman, at] // 3, 1)
        passed = eaten // 2 + chart.distance[at, cell]
        returns = max(passed, eaten + chart.distance[chart.terms.home[ghost], cell] - 1)
        times |= -1 << min(wakes, returns, SWEEP_MOVES)
    return times | times << 1
