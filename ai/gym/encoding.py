"""What each game's `encoding` module offers, and helpers for writing one."""

from collections.abc import Iterable
from functools import cache
from importlib import import_module
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from ai.registry import package_of

Observation = NDArray[np.float32]


class Encoding(Protocol):
    def action_count(self, start: Any) -> int: ...

    def action_index(self, state: Any, action: Any) -> int:
        """Returns a different number below `action_count` for each legal action."""

    def observe(self, state: Any, seat: int) -> Observation:
        """Returns numbers from 0 to 1, in a shape that stays the same throughout a game."""


@cache
def game_module(game: str, name: str) -> Any:
    """Returns a game's `encoding`, `picture` or `batch`. An object that kept one could not be copied."""
    return import_module(f"{package_of(game).__name__}.{name}")


def plane(shape: tuple[int, int], cells: Iterable[tuple[int, int]]) -> Observation:
    """Returns an array with ones at these cells, and zeros elsewhere."""
    marked = np.zeros(shape, np.float32)
    for cell in cells:
        marked[cell] = 1
    return marked


def one_hot(values: Iterable[object], kinds: Iterable[object]) -> Observation:
    """Returns a row for each kind, with ones where `values` holds it."""
    listed = list(values)
    return np.array([[value == kind for value in listed] for kind in kinds], np.float32)
