"""Finds a quick way to the apple for a snake that obeys the roads. Any choice made here is safe.

The shortest route often walls off free cells, and an apple that lands there is dear. So the search goes on:
it imagines a detour through the nearest such cell, then the shortest route from there, and so on. Each
route costs its moves, plus the expected way to the apple after it, and the cheapest is kept.
"""

import numpy as np

from ai.kernels.compiler import inline_kernel, kernel
from ai.snake.kernels.board import (
    APPLE,
    NEVER_ENTERED,
    Board,
    Cells,
    advance,
    can_enter,
    length,
    now,
    on_apple,
    retreat,
    segment,
    vacated,
)
from ai.snake.kernels.planner import (
    MAX_PLAN_MOVES,
    NEXT_APPLE_WEIGHT,
    ON_ROADS,
    Planner,
    nearest_network,
    record,
)
from ai.snake.kernels.search import REACHED, find_apple, flood, is_marked, mean_distance, walk_to


@kernel
def plan_on_roads(planner: Planner, exits: Cells, way: int, start: int, hurries: bool) -> None:
    """Records the best plan, or in a hurry the first, that begins with the move made since tick `start`."""
    board = planner.board
    best = np.inf
    horizon = (MAX_PLAN_MOVES - 1) * board.area - 1
    while now(board) - start < min(best, horizon):
        fork = now(board)
        if not on_apple(board):
            _guard_twin(board, planner.roads.twins)
            if not (_at_fork(board, exits) and find_apple(board, planner.route, exits)):
                advance(board, _stalest_exit(board, exits))
                continue
            walk_to(board, planner.route, board.counters[APPLE])
        cost = now(board) - start + NEXT_APPLE_WEIGHT * mean_distance(board, planner.survey, exits)
        if cost < best:
            best = cost
            record(board, planner.plans, way, start, ON_ROADS, cost)
        if hurries or now(board) == fork:
            break
        detour = _nearest_cut_off(planner, exits)
        if detour == board.area:
            break
        retreat(board, fork)
        walk_to(board, planner.route, detour)
    if best == np.inf:
        record(board, planner.plans, way, start, ON_ROADS, float(MAX_PLAN_MOVES * board.area))
    retreat(board, start + 1)
    if not on_apple(board):
        board.entered[board.counters[APPLE]] = NEVER_ENTERED


@inline_kernel
def _guard_twin(board: Board, twins: Cells) -> None:
    """Twins share one place on the roads, so only the last apple may be eaten with the tail on the other."""
    apple = board.counters[APPLE]
    if twins[apple] != board.area and length(board) + 1 < board.area:
        board.entered[apple] = board.entered[twins[apple]] + 1


@inline_kernel
def _at_fork(board: Board, exits: Cells) -> bool:
    head = segment(board, 0)
    return can_enter(board, exits[head, 0]) and can_enter(board, exits[head, 1])


@inline_kernel
def _stalest_exit(board: Board, exits: Cells) -> np.uint16:
    """Returns the exit unused for longest. It is open, and always taking it tours every road in the end."""
    first, second = exits[segment(board, 0), 0], exits[segment(board, 0), 1]
    stalest: np.uint16 = first if board.entered[first] <= board.entered[second] else second
    return stalest


@kernel
def _nearest_cut_off(planner: Planner, exits: Cells) -> int:
    """Returns the first free cell that the search met of those that the route cut off, or the wall."""
    board, route = planner.board, planner.route
    flood(board, planner.survey, exits, segment(board, 0), vacated(board))
    for index in range(1, route.counters[REACHED]):
        if _is_cut_off(planner, route.queue[index]):
            return int(route.queue[index])
    return board.area


@inline_kernel
def _is_cut_off(planner: Planner, cell: np.uint16) -> bool:
    """Returns whether the flood missed this free cell. One twin is always spare, so neither counts."""
    board = planner.board
    is_missed = board.entered[cell] <= vacated(board) and not is_marked(planner.survey, cell)
    return bool(is_missed and planner.roads.twins[cell] == board.area)


@kernel
def shortest_route(planner: Planner, route: Cells, cut_off: Cells) -> tuple[int, int]:
    """Fills in, for the overlay, the first route that `plan_on_roads` weighs, and the free cells that
    it cuts off. Returns how many cells each has. The snake must obey the roads."""
    board, start = planner.board, now(planner.board)
    exits = planner.roads.exits[nearest_network(board, planner.roads)[0]]
    if not find_apple(board, planner.route, exits):
        return 0, 0
    walk_to(board, planner.route, board.counters[APPLE])
    moves, lost = now(board) - start, 0
    for index in range(moves):
        route[index] = segment(board, moves - 1 - index)
    flood(board, planner.survey, exits, segment(board, 0), vacated(board))
    for cell in range(board.area):
        if _is_cut_off(planner, np.uint16(cell)):
            cut_off[lost] = cell
            lost += 1
    retreat(board, start)
    return moves, lost
