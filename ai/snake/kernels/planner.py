"""What the champion's searches work on, and where they leave their plans."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.kernels.chance import Stream, new_stream
from ai.kernels.compiler import kernel
from ai.snake.kernels.board import (
    WAYS,
    Board,
    Cells,
    Numbers,
    cell_at,
    length,
    new_board,
    now,
    segment,
    vacated,
)
from ai.snake.kernels.search import Search, new_search
from ai.snake.roads import roads_of, twins_of

ON_ROADS, FOLDING, DIRECT, GAMBLE, WAITING, TRAPPED, FATAL, NOT_WEIGHED = range(8)
"""The kinds of plan, best first. Costs are compared only within a kind."""

NEXT_APPLE_WEIGHT = 2.0
"""The real way to the next apple is about twice as long as `mean_distance` makes it."""
MAX_PLAN_MOVES = 3
"""In moves for each cell of the board."""


class Plans(NamedTuple):
    """The best plan for each first move, clockwise."""

    kinds: Numbers
    costs: NDArray[np.float64]
    lengths: Numbers
    routes: Cells


class Roads(NamedTuple):
    exits: Cells
    """By network, cell and fork. The wall stands in for a missing exit."""
    twins: Cells
    """For each cell its twin, or the wall."""


class Planner(NamedTuple):
    board: Board
    roads: Roads
    route: Search
    survey: Search
    """For judging a route while the search that found it is still needed."""
    plans: Plans
    stream: Stream


def new_planner(width: int, height: int) -> Planner:
    area = width * height
    plans = Plans(
        np.zeros(WAYS, np.int64),
        np.zeros(WAYS),
        np.zeros(WAYS, np.int64),
        np.zeros((WAYS, MAX_PLAN_MOVES * area), np.uint16),
    )
    board, roads = new_board(width, height), _roads(width, height)
    return Planner(board, roads, new_search(area), new_search(area), plans, new_stream(0))


@lru_cache(maxsize=8)
def _roads(width: int, height: int) -> Roads:
    wall = width * height
    exits = np.full((2, wall, 2), wall, np.uint16)
    for road in roads_of(width, height):
        origin, target = (row * width + column for row, column in road)
        for network, start, end in ((0, origin, target), (1, target, origin)):
            exits[network, start, int(exits[network, start, 0] != wall)] = end
    twins = np.full(wall, wall, np.uint16)
    if pair := twins_of(width, height):
        first, second = (row * width + column for row, column in pair)
        twins[first], twins[second] = second, first
    return Roads(exits, twins)


@kernel
def record(board: Board, plans: Plans, way: int, start: int, kind: int, cost: float) -> None:
    """Keeps the moves made since tick `start` as the plan for `way`."""
    plans.kinds[way], plans.costs[way], plans.lengths[way] = kind, cost, now(board) - start
    for index in range(now(board) - start):
        plans.routes[way, index] = cell_at(board, start + 1 + index)


@kernel
def moves_off_roads(board: Board, roads: Roads, network: int) -> int:
    """Returns the moves along this network that it would take for the whole body to obey it."""
    obeying = 1
    while obeying < length(board):
        cell, behind = segment(board, obeying - 1), segment(board, obeying)
        if roads.exits[network, behind, 0] != cell and roads.exits[network, behind, 1] != cell:
            return length(board) - obeying
        obeying += 1
    twin = roads.twins[segment(board, 0)]
    return 1 if twin != board.area and board.entered[twin] > vacated(board) else 0


@kernel
def nearest_network(board: Board, roads: Roads) -> tuple[int, int]:
    """Returns the network that the body is closest to obeying, and its `moves_off_roads`."""
    forwards, backwards = moves_off_roads(board, roads, 0), moves_off_roads(board, roads, 1)
    return (0, forwards) if forwards <= backwards else (1, backwards)
