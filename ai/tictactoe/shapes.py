"""Thinking drawn on a board of marks. Each function is told where on the grid an action lies."""

from collections.abc import Callable, Mapping, Sequence

from ai.insight import Shape
from games.grid import Cell

Locator = Callable[[int], Cell]

LINE_SHOWN = 6


def locate(action: int) -> Cell:
    return divmod(action, 3)


def heat(weights: Mapping[int, float], at: Locator) -> Shape:
    """Returns a heat map from the least of the weights, which is cold, to the greatest."""
    low, high = min(weights.values()), max(weights.values())
    cells = [
        [*at(action), (weight - low) / (high - low) if high > low else 0.5]
        for action, weight in weights.items()
    ]
    return {"kind": "heat", "cells": cells}


def numbered_line(plan: Sequence[int], at: Locator) -> list[Shape]:
    """Returns the chosen cell, and the line expected after it, with the mover's own marks standing out."""
    numbered = enumerate(plan[:LINE_SHOWN], start=1)
    labels = [
        label(at(action), str(number), "best" if number % 2 else "option") for number, action in numbered
    ]
    return [{"kind": "cell", "at": at(plan[0])}, *labels]


def shows_plan(shape: Shape) -> bool:
    """Returns whether a shape tells what is to be played, rather than what the moves are worth."""
    return shape["kind"] == "cell" or shape.get("tone") in ("best", "option")


def label(at: Cell, text: str, tone: str) -> Shape:
    return {"kind": "label", "at": at, "text": text, "tone": tone}
