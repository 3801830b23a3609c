"""Routes through the maze that take little notice of ghosts, and how likely ghosts are to block them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.kernels.compiler import inline_kernel, kernel
from ai.kernels.intrinsics import copy_record
from ai.pacman.kernels.game import CAUGHT, PLAYING, Stack
from ai.pacman.kernels.moves import play_round
from ai.pacman.kernels.tables import NOWHERE, STAY, Tables, int64

BARE, WANTED, BARRED = range(3)


class Targets(NamedTuple):
    marks: NDArray[np.int8]
    most: int
    """How many WANTED cells to visit."""
    shunned: NDArray[np.int64]
    """Cells that the first leg goes round if it can."""


class Bfs(NamedTuple):
    """The memory that a breadth-first search works in, with an entry for each cell."""

    marks: NDArray[np.int8]
    queue: NDArray[np.int16]
    seen_in: NDArray[np.int16]
    """The latest leg of the walk that reached the cell."""
    came_by: NDArray[np.int8]
    steps: NDArray[np.int16]


_BFS_TYPES = ("i1", "i2", "i2", "i1", "i2")


def new_bfs(cells: int) -> Bfs:
    return Bfs(*(np.zeros(cells, kind) for kind in _BFS_TYPES))


@kernel
def tour_length(
    tables: Tables, targets: Targets, start: int, bfs: Bfs, route: NDArray[np.int8]
) -> tuple[int, int]:
    """Returns the steps of a walk that always makes for the nearest WANTED cell, and how many it finds.

    Its first steps follow the first entry of `route`. Trying this after each possible move improves on the
    greedy walk itself, and cannot go round in circles, since the rest of a walk is the next move's walk.
    """
    for cell in range(len(targets.marks)):
        bfs.marks[cell], bfs.seen_in[cell] = targets.marks[cell], NOWHERE
    for cell in targets.shunned:
        bfs.seen_in[cell] = 0
    cell, length, found, leg = start, 0, 0, 0
    while found < targets.most:
        goal = _nearest(tables, bfs, cell, leg)
        leg += 1
        if goal == NOWHERE and leg == 1:
            continue
        if goal == NOWHERE:
            break
        steps, cell = bfs.steps[goal], goal
        for step in range(length + steps, length, -1):
            if step < len(route):
                route[step] = bfs.came_by[cell]
            cell = tables.places[cell].to[bfs.came_by[cell] ^ 1]
        bfs.marks[goal] = BARE
        cell, length, found = goal, length + steps, found + 1
    route[min(length + 1, len(route) - 1)] = NOWHERE
    return length, found


@inline_kernel
def _nearest(tables: Tables, bfs: Bfs, start: int, leg: int) -> int:
    """Returns the nearest WANTED cell: among equals the most isolated, the dearest to come back for."""
    bfs.queue[0], bfs.seen_in[start], bfs.steps[start] = start, leg, 0
    head, tail, best, fewest = 0, 1, NOWHERE, STAY + 1
    while head < tail and (best == NOWHERE or bfs.steps[bfs.queue[head]] == bfs.steps[best]):
        cell = bfs.queue[head]
        head += 1
        if bfs.marks[cell] == WANTED and _wanted_neighbours(tables, bfs, cell) < fewest:
            best, fewest = cell, _wanted_neighbours(tables, bfs, cell)
        for way in range(STAY if best == NOWHERE else 0):
            beyond = tables.places[cell].to[way]
            if (
                tables.places[cell].exits >> way & 1
                and bfs.seen_in[beyond] != leg
                and bfs.marks[beyond] != BARRED
            ):
                bfs.queue[tail], bfs.seen_in[beyond] = beyond, leg
                bfs.came_by[beyond], bfs.steps[beyond] = way, bfs.steps[cell] + 1
                tail += 1
    return best


@inline_kernel
def _wanted_neighbours(tables: Tables, bfs: Bfs, cell: int) -> int:
    place, count = tables.places[cell], 0
    for way in range(STAY):
        if place.exits >> way & 1 and bfs.marks[place.to[way]] == WANTED:
            count += 1
    return count


@kernel
def odds_blocked(tables: Tables, stack: Stack, route: NDArray[np.int8], moves: int, futures: int) -> float:
    """Returns the share of futures in which the route's first moves run into a ghost."""
    game, blocked = stack[1], 0
    for future in range(futures):
        copy_record(game, stack[0])
        for move in range(moves):
            if route[move] == NOWHERE or game.status != PLAYING:
                break
            play_round(tables, game, int64(route[move]), future)
        blocked += game.status == CAUGHT
    return blocked / futures
