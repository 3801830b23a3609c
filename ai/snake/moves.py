"""What Snake's agents share: the moves that survive, and routes as plans and shapes."""

from collections.abc import Sequence
from itertools import pairwise

from ai.agent import Turn
from ai.insight import Shape
from games.grid import DIRECTIONS, OPPOSITE, Direction
from games.snake.state import MIN_SIDE, SnakeState

SnakeTurn = Turn[SnakeState, Direction]

CLOCKWISE: tuple[Direction, ...] = ("up", "right", "down", "left")
"""The order in which kernels and sensors number the ways."""
WARM_UP = SnakeState(MIN_SIDE, MIN_SIDE, "\0", (1, 1))
"""An agent thinks about this first, so that its kernels are compiled before its clock starts."""


def landings(state: SnakeState) -> dict[Direction, int]:
    """Returns the legal moves that are not fatal, with the cells that they enter."""
    heading = state.heading
    forward = (way for way in DIRECTIONS if OPPOSITE[way] != heading)
    return {way: cell for way in forward if (cell := state.landing(way)) is not None}


def carries_on(previous: SnakeState | None, target: int, state: SnakeState) -> bool:
    """Returns whether `state` is what `previous` became when its head moved to `target`."""
    if previous is None or (previous.width, previous.height) != (state.width, state.height):
        return False
    if divmod(target, state.width) == previous.apple:
        return state.packed == chr(target) + previous.packed
    return (
        target >= 0 and state.apple == previous.apple and state.packed == chr(target) + previous.packed[:-1]
    )


def directions_along(state: SnakeState, route: Sequence[int]) -> list[Direction]:
    direction = state.grid.direction
    return [direction(origin, target) for origin, target in pairwise((state.head_number, *route))]


def path_shape(state: SnakeState, route: Sequence[int], tone: str = "best") -> Shape:
    cells = state.grid.cells
    return {"kind": "path", "points": [cells[cell] for cell in (state.head_number, *route)], "tone": tone}
