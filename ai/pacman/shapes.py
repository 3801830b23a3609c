"""Draws an agent's intentions on the maze."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from ai.insight import Candidate, Insight, Shape
from games.grid import Cell, manhattan, neighbour
from games.pacman.state import Action, State

HEAT_MOVES = 8


def cell_after(state: State, action: Action) -> Cell:
    return state.pacman if action == "stop" else state.board.exits[state.pacman][action]


def with_moves_drawn(state: State, action: Action, insight: Insight, *beneath: Shape) -> Insight:
    shapes = [*beneath, *_arrows(state, action, insight.candidates), *_route(state, insight.plan)]
    return replace(insight, shapes=shapes)


def ghost_heat(state: State) -> list[Shape]:
    """Returns a heat map: the sooner that a live ghost can get to a cell, the hotter."""
    maze = state.board
    heat: dict[Cell, float] = {}
    front = {(ghost.at, ghost.heading) for ghost in state.ghosts if not (ghost.scared or ghost.eyes)}
    front = {pose for pose in front if pose[0] in maze.floor}
    for moves in range(HEAT_MOVES):
        heat = {cell: 1 - moves / HEAT_MOVES for cell, _ in front} | heat
        front = {(maze.exits[pose[0]][way], way) for pose in front for way in maze.onward[pose]}
    cells = [[*cell, round(warmth, 2)] for cell, warmth in sorted(heat.items())]
    return [{"kind": "heat", "cells": cells, "tone": "danger"}] if cells else []


def _arrows(state: State, chosen: Action, candidates: Sequence[Candidate]) -> Iterable[Shape]:
    for candidate in candidates:
        tone = (
            "best" if candidate.action == chosen else "danger" if (candidate.risk or 0) > 0.25 else "option"
        )
        if candidate.action != "stop":
            to = neighbour(state.pacman, candidate.action)
            weight = 1.0 if tone == "best" else 0.4
            yield {"kind": "arrow", "from": state.pacman, "to": to, "weight": weight, "tone": tone}
        elif tone == "best":
            yield {"kind": "cell", "at": state.pacman}


def _route(state: State, plan: Sequence[Action]) -> Iterable[Shape]:
    """Returns the plan as lines, which break at a tunnel rather than cross the board."""
    cells = [state.pacman]
    for action in plan:
        if action != "stop":
            # A lost life or a new level moves Pac-Man, and the rest of such a plan starts elsewhere.
            if action not in state.board.exits[cells[-1]]:
                break
            cells.append(state.board.exits[cells[-1]][action])
    lines: list[list[Cell]] = [cells[:1]]
    for last, cell in pairwise(cells):
        if manhattan(last, cell) > 1:
            lines.append([])
        lines[-1].append(cell)
    return ({"kind": "path", "points": line} for line in lines if len(line) > 1)
