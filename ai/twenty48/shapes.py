"""What the agents draw on the board."""

from collections.abc import Callable, Mapping, Sequence

from ai.insight import Candidate, Shape
from games.grid import OFFSETS, Cell, Direction
from games.twenty48 import SIZE

_CENTRE = (SIZE - 1) / 2
_ARROW_START, _ARROW_END, _LABEL = 0.2, 1.25, 1.65
"""In cells from the centre. The arrows run between the tiles."""
_DANGEROUS_RISK = 0.05


def points_gap(points: float) -> str:
    if points < 0.5:
        return "="
    return f"−{points:,.0f}" if points < 10_000 else f"−{points / 1000:,.0f}k"


def move_arrows(
    candidates: Sequence[Candidate], chosen: Direction, gap: Callable[[float], str] = points_gap
) -> list[Shape]:
    """Returns an arrow for each move, with how far it falls short of the best."""
    values = {candidate.action: candidate.value or 0.0 for candidate in candidates}
    best = values[chosen]
    shapes: list[Shape] = []
    for candidate in candidates:
        action = candidate.action
        tone = "danger" if (candidate.risk or 0) >= _DANGEROUS_RISK else "option"
        better_moves = sum(value > values[action] for value in values.values())
        shapes.append(
            arrow(action, "best") if action == chosen else arrow(action, tone, 0.5 / (1 + better_moves))
        )
        if action != chosen:
            text = gap(best - values[action])
            shapes.append({"kind": "label", "at": _along(action, _LABEL), "text": text, "tone": tone})
    return shapes


def arrow(direction: Direction, tone: str, weight: float = 1.0) -> Shape:
    start, end = _along(direction, _ARROW_START), _along(direction, _ARROW_END)
    return {"kind": "arrow", "from": start, "to": end, "weight": weight, "tone": tone}


def spawn_heat(values: Mapping[Cell, float]) -> list[Shape]:
    """Marks the cells where the next tile would do more harm than usual."""
    worst, usual = min(values.values()), sum(values.values()) / len(values)
    if worst >= usual:
        return []
    cells = [[*cell, (usual - value) / (usual - worst)] for cell, value in values.items() if value < usual]
    return [{"kind": "heat", "cells": cells, "tone": "danger"}]


def _along(direction: Direction, distance: float) -> list[float]:
    return [round(_CENTRE + step * distance, 2) for step in OFFSETS[direction]]
