"""Breadth-first searches from the head. Each takes its `exits`: one-way roads, or all four neighbours."""

from typing import NamedTuple

import numpy as np

from ai.kernels.compiler import inline_kernel, kernel
from ai.snake.kernels.board import (
    APPLE,
    Board,
    Cells,
    Numbers,
    advance,
    cell_at,
    length,
    now,
    segment,
    vacated,
)

STAMP, REACHED, NODES = range(3)


class Search(NamedTuple):
    """Working memory, which also holds what the last search found."""

    queue: Cells
    """The cells reached, in order."""
    came_from: Cells
    path: Cells
    stamps: Numbers
    """A cell is marked while its stamp is the current one, so nothing has to be cleared."""
    counters: Numbers


def new_search(area: int) -> Search:
    queue, came_from, path = (np.zeros(area + 1, np.uint16) for _ in range(3))
    return Search(queue, came_from, path, np.zeros(area + 1, np.int64), np.zeros(3, np.int64))


@inline_kernel
def begin(search: Search, origin: np.uint16) -> int:
    """Starts a search, and returns the stamp that marks its cells."""
    search.counters[STAMP] += 1
    search.queue[0] = origin
    search.stamps[origin] = search.counters[STAMP]
    return int(search.counters[STAMP])


@inline_kernel
def finish(search: Search, reached: int) -> None:
    search.counters[REACHED] = reached
    search.counters[NODES] += reached


@inline_kernel
def is_marked(search: Search, cell: np.uint16) -> bool:
    return bool(search.stamps[cell] == search.counters[STAMP])


@kernel
def find_apple(board: Board, search: Search, exits: Cells) -> bool:
    """Looks for the shortest way to the apple, through cells that the tail will have left on arrival."""
    stamp = begin(search, segment(board, 0))
    if length(board) == 2:
        search.stamps[segment(board, 1)] = stamp
    apple, free_by = board.counters[APPLE], vacated(board)
    done, reached = 0, 1
    while done < reached and search.stamps[apple] != stamp:
        free_by += 1
        layer, done = range(done, reached), reached
        for index in layer:
            cell = search.queue[index]
            for way in range(exits.shape[1]):
                target = exits[cell, way]
                if search.stamps[target] != stamp and board.entered[target] <= free_by:
                    search.stamps[target], search.came_from[target] = stamp, cell
                    search.queue[reached] = target
                    reached += 1
    finish(search, reached)
    return bool(search.stamps[apple] == stamp)


@kernel
def walk_to(board: Board, search: Search, goal: int) -> None:
    """Moves the snake to a cell that `find_apple` reached from where the head is."""
    cell, moves = np.uint16(goal), 0
    while cell != search.queue[0]:
        search.path[moves] = cell
        cell, moves = search.came_from[cell], moves + 1
    for index in range(moves - 1, -1, -1):
        advance(board, search.path[index])


@kernel
def flood(board: Board, search: Search, exits: Cells, origin: np.uint16, free_by: int) -> int:
    """Marks the cells entered by tick `free_by` that `origin` leads to, and counts them with `origin`."""
    stamp = begin(search, origin)
    done, reached = 0, 1
    while done < reached:
        cell = search.queue[done]
        done += 1
        for way in range(exits.shape[1]):
            target = exits[cell, way]
            if search.stamps[target] != stamp and board.entered[target] <= free_by:
                search.stamps[target] = stamp
                search.queue[reached] = target
                reached += 1
    finish(search, reached)
    return reached


@inline_kernel
def borders(board: Board, search: Search, cell: np.uint16) -> bool:
    """Returns whether the last flood came next to `cell`."""
    touches = False
    for way in range(board.neighbours.shape[1]):
        touches |= is_marked(search, board.neighbours[cell, way])
    return touches


@kernel
def reaches_tail(board: Board, search: Search) -> bool:
    """Returns whether a path leads to the tail. If so, the snake can follow that loop for ever."""
    flood(board, search, board.neighbours, segment(board, 0), vacated(board))
    return length(board) <= 2 or borders(board, search, segment(board, length(board) - 1))


@kernel
def mean_distance(board: Board, search: Search, exits: Cells) -> float:
    """Returns the mean number of moves to a free cell, which is where the next apple will be.

    It is a lower bound: the search may wait beside the body until the tail has passed.
    """
    stamp = begin(search, segment(board, 0))
    free_by, free_cells = vacated(board), board.area - length(board)
    done, reached, found, total, moves = 0, 1, 0, 0, 0
    while found < free_cells and (done < reached or moves < length(board)):
        moves += 1
        layer, done = range(done, reached), reached
        tail = cell_at(board, min(free_by + moves, now(board)))
        if search.stamps[tail] == stamp and moves < length(board):
            search.queue[reached] = tail
            reached += 1
        for index in layer:
            cell = search.queue[index]
            for way in range(exits.shape[1]):
                target = exits[cell, way]
                if search.stamps[target] != stamp:
                    # A cell that is still taken stays marked, and joins the queue when the tail leaves it.
                    search.stamps[target], search.queue[reached] = stamp, target
                    reached += board.entered[target] <= free_by + moves
                    is_free = board.entered[target] <= free_by
                    found, total = found + is_free, total + is_free * moves
    finish(search, reached)
    return total / max(found, 1)
