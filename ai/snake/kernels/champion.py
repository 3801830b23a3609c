"""The champion's choice: a plan for each first move, of the best kind that the position allows."""

from ai.kernels.chance import random, rekey
from ai.kernels.compiler import kernel
from ai.snake.kernels.board import (
    APPLE,
    WAYS,
    Cells,
    advance,
    can_enter,
    length,
    now,
    on_apple,
    retreat,
    segment,
)
from ai.snake.kernels.planner import (
    DIRECT,
    FATAL,
    FOLDING,
    GAMBLE,
    NEXT_APPLE_WEIGHT,
    NOT_WEIGHED,
    ON_ROADS,
    TRAPPED,
    WAITING,
    Planner,
    nearest_network,
    record,
)
from ai.snake.kernels.routing import plan_on_roads
from ai.snake.kernels.search import NODES, find_apple, mean_distance, reaches_tail, walk_to
from ai.snake.kernels.walks import find_walk

FREE_LENGTH = 2.5
"""A snake ignores the roads, and only keeps its tail in reach, until it is this many board sides long."""
FREE_SHARE = 0.2
"""On a small board that freedom ends sooner, at this share of the cells."""
EAT_WHILE_FOLDING_SHARE = 0.3
"""Up to this share it may eat while it folds onto the roads. Beyond, growing makes folding too hard."""
HUNGRY_LAPS = 1
STARVING_LAPS = 3
"""In moves without an apple, for each cell of the board."""


@kernel
def choose_plan(planner: Planner, seed: int, idle_moves: int, weigh_all: bool) -> int:
    """Fills in `planner.plans` and returns the way of the best, or -1 if every move is fatal.

    Moves that leave the roads are not weighed when one stays on them, unless `weigh_all`.
    """
    board, plans = planner.board, planner.plans
    rekey(planner.stream, seed, 0)
    planner.route.counters[NODES] = planner.survey.counters[NODES] = 0
    start, head = now(board), segment(board, 0)
    is_hungry = idle_moves > HUNGRY_LAPS * board.area
    is_free = length(board) < min(FREE_LENGTH * board.area**0.5, FREE_SHARE * board.area) and not is_hungry
    for way in range(WAYS):
        plans.kinds[way] = NOT_WEIGHED if can_enter(board, board.neighbours[head, way]) else FATAL
        if plans.kinds[way] == NOT_WEIGHED and not is_free:
            advance(board, board.neighbours[head, way])
            network, off_roads = nearest_network(board, planner.roads)
            if length(board) == board.area:
                record(board, plans, way, start, ON_ROADS, 0.0)
            elif off_roads == 0:
                plan_on_roads(planner, planner.roads.exits[network], way, start, is_hungry)
            retreat(board, start)
    if weigh_all or _best_way(planner) < 0:
        for way in range(WAYS):
            if plans.kinds[way] == NOT_WEIGHED:
                advance(board, board.neighbours[head, way])
                if is_free or not _plan_folding(planner, way, start):
                    _plan_off_roads(planner, way, start, is_free or is_hungry, idle_moves)
                retreat(board, start)
    return _best_way(planner)


@kernel
def _best_way(planner: Planner) -> int:
    kinds, costs = planner.plans.kinds, planner.plans.costs
    best = 0
    for way in range(1, WAYS):
        if kinds[way] < kinds[best] or (kinds[way] == kinds[best] and costs[way] < costs[best]):
            best = way
    return best if kinds[best] < FATAL else -1


@kernel
def _walk_to_apple(planner: Planner, exits: Cells) -> bool:
    board = planner.board
    if not on_apple(board) and find_apple(board, planner.route, exits):
        walk_to(board, planner.route, board.counters[APPLE])
    return on_apple(board)


@kernel
def _plan_folding(planner: Planner, way: int, start: int) -> bool:
    """Looks for road moves that lay the body on the roads. They cost the moves until it is there."""
    board = planner.board
    network, off_roads = nearest_network(board, planner.roads)
    exits = planner.roads.exits[network]
    may_eat = length(board) < EAT_WHILE_FOLDING_SHARE * board.area
    if may_eat and _walk_to_apple(planner, exits) and reaches_tail(board, planner.survey):
        record(board, planner.plans, way, start, FOLDING, float(off_roads))
        return True
    retreat(board, start + 1)
    if on_apple(board) or find_walk(planner, exits, off_roads, False) < off_roads:
        return False
    record(board, planner.plans, way, start, FOLDING, off_roads + 1.0)
    return True


@kernel
def _plan_off_roads(planner: Planner, way: int, start: int, may_eat: bool, idle_moves: int) -> None:
    """Goes for the apple if that keeps the tail in reach, or else stays alive for now."""
    board, plans = planner.board, planner.plans
    if may_eat and _walk_to_apple(planner, board.neighbours):
        if reaches_tail(board, planner.survey):
            onward = NEXT_APPLE_WEIGHT * mean_distance(board, planner.survey, board.neighbours)
            record(board, plans, way, start, DIRECT, now(board) - start + onward)
            return
        if idle_moves > STARVING_LAPS * board.area:
            record(board, plans, way, start, GAMBLE, float(now(board) - start))
            return
    retreat(board, start + 1)
    # Chance breaks the ties, or the snake could chase its tail round one loop for ever.
    cost = length(board) + random(planner.stream)
    if reaches_tail(board, planner.survey):
        record(board, plans, way, start, WAITING, cost)
        return
    survived = find_walk(planner, board.neighbours, length(board), True)
    if survived == length(board):
        record(board, plans, way, start, WAITING, cost + now(board) - start)
    else:
        record(board, plans, way, start, TRAPPED, float(board.area - survived))
