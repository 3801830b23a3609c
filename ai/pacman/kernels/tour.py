"""Routes through the maze that take little notice of ghosts, and how likely ghosts are to block them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.kernels.compiler import bare_kernel, inline_kernel
from ai.pacman.kernels.chart import NOWHERE, STAY, Chart, wide
from ai.pacman.kernels.game import CAUGHT, PLAYING, Stack, copy
from ai.pacman.kernels.moves import play_round

BARE, WANTED, BARRED = range(3)


class Errand(NamedTuple):
    marks: NDArray[np.int8]
    most: int
    """How many WANTED cells to visit."""
    shunned: NDArray[np.int64]
    """Cells that the first leg goes round if it can."""


class Pad(NamedTuple):
    """The memory that a breadth-first search works in, with an entry for each cell."""

    marks: NDArray[np.int8]
    queue: NDArray[np.int16]
    seen_in: NDArray[np.int16]
    """The latest leg of the walk that reached the cell."""
    came_by: NDArray[np.int8]
    steps: NDArray[np.int16]


_PAD_TYPES = ("i1", "i2", "i2", "i1", "i2")


def new_pad(cells: int) -> Pad:
    return Pad(*(np.zeros(cells, kind) for kind in _PAD_TYPES))


@bare_kernel
def tour_length(
    chart: Chart, errand: Errand, start: int, pad: Pad, route: NDArray[np.int8]
) -> tuple[int, int]:
    """The steps of a walk that always makes for the nearest WANTED cell, and how many of them it finds.

    Its first steps follow the first entry of `route`. Trying this after each possible move improves on the
    greedy walk itself, and cannot go round in circles, since the rest of a walk is the next move's walk.
    """
    for cell in range(len(errand.marks)):
        pad.marks[cell], pad.seen_in[cell] = errand.marks[cell], NOWHERE
    for cell in errand.shunned:
        pad.seen_in[cell] = 0
    cell, length, found, leg = start, 0, 0, wide(0)
    while found < errand.most:
        goal = _nearest(chart, pad, cell, leg)
        leg += 1
        if goal == NOWHERE and leg == 1:
            continue
        if goal == NOWHERE:
            break
        steps, cell = pad.steps[goal], goal
        for step in range(length + steps, length, -1):
            if step < len(route):
                route[step] = pad.came_by[cell]
            cell = chart.places[cell].to[pad.came_by[cell] ^ 1]
        pad.marks[goal] = BARE
        cell, length, found = goal, length + steps, found + 1
    route[min(length + 1, len(route) - 1)] = NOWHERE
    return length, found


@inline_kernel
def _nearest(chart: Chart, pad: Pad, start: int, leg: int) -> int:
    """Among equally near cells it takes the loneliest, which would be dearest to come back for."""
    pad.queue[0], pad.seen_in[start], pad.steps[start] = start, leg, 0
    head, tail, best, least_company = 0, 1, NOWHERE, STAY + 1
    while head < tail and (best == NOWHERE or pad.steps[pad.queue[head]] == pad.steps[best]):
        cell = pad.queue[head]
        head += 1
        if pad.marks[cell] == WANTED and _company(chart, pad, cell) < least_company:
            best, least_company = cell, _company(chart, pad, cell)
        for way in range(STAY if best == NOWHERE else 0):
            beyond = chart.places[cell].to[way]
            if (
                chart.places[cell].exits >> way & 1
                and pad.seen_in[beyond] != leg
                and pad.marks[beyond] != BARRED
            ):
                pad.queue[tail], pad.seen_in[beyond] = beyond, leg
                pad.came_by[beyond], pad.steps[beyond] = way, pad.steps[cell] + 1
                tail += 1
    return best


@inline_kernel
def _company(chart: Chart, pad: Pad, cell: int) -> int:
    place, count = chart.places[cell], 0
    for way in range(STAY):
        if place.exits >> way & 1 and pad.marks[place.to[way]] == WANTED:
            count += 1
    return count


@bare_kernel
def odds_blocked(chart: Chart, stack: Stack, route: NDArray[np.int8], moves: int, futures: int) -> float:
    """The share of futures in which the route's first moves run into a ghost."""
    game, blocked = stack[1], 0
    for future in range(futures):
        copy(game, stack[0])
        for move in range(moves):
            if route[move] == NOWHERE or game.status != PLAYING:
                break
            play_round(chart, game, wide(route[move]), future)
        blocked += game.status == CAUGHT
    return blocked / futures
