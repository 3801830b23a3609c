"""Depth-first searches for a long walk that avoids the apple, so that the tail's retreat is known exactly."""

import numpy as np

from ai.kernels.chance import random
from ai.kernels.compiler import inline_kernel, kernel
from ai.snake.kernels.board import (
    APPLE,
    WAYS,
    Board,
    Cells,
    advance,
    can_enter,
    now,
    retreat,
    segment,
    vacated,
)
from ai.snake.kernels.planner import Planner
from ai.snake.kernels.search import NODES

SPARE_NODES = 3000
"""How many cells a search may try, beyond twice those of the walk that it wants."""


@kernel
def find_walk(planner: Planner, exits: Cells, moves: int, escaping: bool) -> int:
    """Leaves the snake at the end of a walk of `moves` moves and returns that, or else the most it managed.

    When `escaping`, it is enough to enter any cell that the body holds now: from there the old trail leads
    to the tail. That search hugs walls and body, to make what room there is last.
    """
    board, tried = planner.board, planner.survey.path
    start, free_by = now(board), vacated(board)
    tried[0] = deepest = 0
    for _ in range(SPARE_NODES + 2 * moves):
        depth = now(board) - start
        way = _next_try(planner, exits, tried[depth], escaping)
        if way < 0:
            if depth == 0:
                break
            retreat(board, now(board) - 1)
            continue
        planner.route.counters[NODES] += 1
        target = exits[segment(board, 0), way]
        escapes = escaping and board.entered[target] > free_by
        advance(board, target)
        if escapes or depth + 1 == moves:
            return moves
        tried[depth] |= 1 << way
        tried[depth + 1], deepest = 0, max(deepest, depth + 1)
    retreat(board, start)
    return deepest


@inline_kernel
def _next_try(planner: Planner, exits: Cells, tried: int, hugs: bool) -> int:
    board = planner.board
    chosen, lowest = -1, np.inf
    for way in range(exits.shape[1]):
        target = exits[segment(board, 0), way]
        if not tried >> way & 1 and can_enter(board, target) and target != board.counters[APPLE]:
            rank = random(planner.stream) + (_openness(board, target) if hugs else 0)
            if rank < lowest:
                chosen, lowest = way, rank
    return chosen


@inline_kernel
def _openness(board: Board, cell: np.uint16) -> int:
    free = 0
    for way in range(WAYS):
        free += board.entered[board.neighbours[cell, way]] <= vacated(board)
    return free
