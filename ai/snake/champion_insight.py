"""Turns what the champion's planner found into candidates, shapes and a sentence."""

from itertools import groupby, product
from typing import NamedTuple

import numpy as np

from ai.insight import Candidate, Insight, Shape
from ai.snake.kernels.planner import DIRECT, FATAL, FOLDING, GAMBLE, ON_ROADS, TRAPPED, WAITING, Planner
from ai.snake.kernels.routing import shortest_route
from ai.snake.kernels.search import NODES
from ai.snake.moves import CLOCKWISE, SnakeTurn, directions_along, path_shape
from games.grid import Direction
from games.snake.state import SnakeState

_PLAN_LENGTH = 60
_ROADS_SHOWN_WITHIN = 3
_MAX_CUT_OFF_SHOWN = 400

_REASONS = {
    ON_ROADS: "on one-way roads that cannot trap it, {moves} from the apple",
    FOLDING: "folds its body onto the one-way roads, and has the next {moves} planned",
    DIRECT: "{moves} from the apple, after which its tail is still in reach",
    GAMBLE: "has found no safe way to the apple for too long, and risks one of {moves}",
    WAITING: "keeps a way to its tail while it looks for a safe route",
    TRAPPED: "sees no way out, so it plays for time and is probably lost",
    FATAL: "every move is fatal",
}


class Intent(NamedTuple):
    """The plan being followed, with what is left of its route and its cost."""

    action: Direction
    route: list[int]
    kind: int
    cost: float
    is_safe: bool


def explain(planner: Planner, turn: SnakeTurn, intent: Intent) -> Insight:
    state, plans = turn.state, planner.plans
    weighed = {way: (int(plans.kinds[at]), float(plans.costs[at])) for at, way in enumerate(CLOCKWISE)}
    weighed[intent.action] = intent.kind, intent.cost
    costs = _on_one_scale({way: weighed[way] for way in turn.actions}, state.area)
    nodes = int(planner.route.counters[NODES] + planner.survey.counters[NODES])

    moves = f"{len(intent.route)} move{'' if len(intent.route) == 1 else 's'}"
    why = f"{'Safe' if intent.is_safe else 'Recovering'}: {_REASONS[intent.kind].format(moves=moves)}"
    shapes: list[Shape] = []
    if intent.kind == ON_ROADS and (rejected := rejected_shapes(planner, state, len(intent.route))):
        shapes += rejected
        why += "; the shortest way would wall off free cells"
    if costs[intent.action] > min(costs.values()):
        why += f"; it keeps to its route, though a fresh look favours {min(costs, key=costs.__getitem__)}"
    if intent.kind in (ON_ROADS, FOLDING):
        shapes += _road_shapes(planner, state, intent.route)
    if intent.route:
        shapes.append(path_shape(state, intent.route))
    return Insight(
        candidates=[
            Candidate(way, -cost, risk=1.0 if weighed[way][0] == FATAL else None)
            for way, cost in costs.items()
        ],
        unit="moves",
        plan=directions_along(state, intent.route[:_PLAN_LENGTH]) or [intent.action],
        why=why + ".",
        shapes=shapes,
        work={"depth": len(intent.route), "nodes": nodes},
    )


def _on_one_scale(weighed: dict[Direction, tuple[int, float]], area: int) -> dict[Direction, float]:
    """Returns costs on one scale: a worse kind of plan costs its moves on top of all the better kinds."""
    costs: dict[Direction, float] = {}
    for kind, ways in groupby(sorted(weighed, key=weighed.__getitem__), key=lambda way: weighed[way][0]):
        floor = max(costs.values(), default=0.0)
        for way in ways:
            costs[way] = floor + (2 * area if kind == FATAL else max(weighed[way][1], 1))
    return {way: costs[way] for way in weighed}


def rejected_shapes(planner: Planner, state: SnakeState, planned_moves: int) -> list[Shape]:
    """Returns the shortest route and the cells that it would cut off, if the plan goes a longer way."""
    route, cut_off = np.zeros((2, state.area), np.uint16)
    moves, lost = shortest_route(planner, route, cut_off)
    if not lost or moves >= planned_moves:
        return []
    cells = [(*state.grid.cells[cell], 0.5) for cell in cut_off[: min(lost, _MAX_CUT_OFF_SHOWN)]]
    return [
        {"kind": "heat", "cells": cells, "tone": "danger"},
        path_shape(state, route[:moves].tolist(), "danger"),
    ]


def _road_shapes(planner: Planner, state: SnakeState, route: list[int]) -> list[Shape]:
    """Returns short arrows along the free roads near the head."""
    cells, head = state.grid.cells, state.head_number
    exits = next((network for network in planner.roads.exits if route[0] in network[head]), None)
    if exits is None:
        return []
    shapes: list[Shape] = []
    span = range(-_ROADS_SHOWN_WITHIN, _ROADS_SHOWN_WITHIN + 1)
    for rows, columns in product(span, span):
        row, column = cells[head][0] + rows, cells[head][1] + columns
        is_near = abs(rows) + abs(columns) <= _ROADS_SHOWN_WITHIN
        if not (is_near and 0 <= row < state.height and 0 <= column < state.width):
            continue
        origin = state.number((row, column))
        for target in exits[origin].tolist():
            if (
                target != state.area
                and chr(origin) not in state.packed[1:]
                and chr(target) not in state.packed
            ):
                down, right = cells[target][0] - row, cells[target][1] - column
                ends = [(row + share * down, column + share * right) for share in (0.25, 0.75)]
                shapes.append({"kind": "arrow", "from": ends[0], "to": ends[1], "weight": 0, "tone": "muted"})
    return shapes
