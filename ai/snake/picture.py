"""A frame of Snake for an environment's `rgb_array`."""

from itertools import pairwise

from ai.gym.canvas import MUTED, PANEL, TEXT, Canvas
from games.snake.state import SnakeState

_BODY, _APPLE = "#56b4e9", "#f2434f"
_GIRTH = 0.7


def draw(state: SnakeState) -> Canvas:
    canvas = Canvas(state.height, state.width, f"Score {state.score:,}")
    for cell in state.grid.cells:
        canvas.square(cell, PANEL)
    joints = [((a + c) / 2, (b + d) / 2) for (a, b), (c, d) in pairwise(state.body)]
    for place in (*state.body, *joints):
        canvas.square(place, _BODY, _GIRTH)
    canvas.square(state.body[0], MUTED if state.crash else TEXT)
    if state.apple:
        canvas.disc(state.apple, _APPLE)
    return canvas
