"""A frame of ultimate tic-tac-toe for an environment's `rgb_array`."""

from ai.gym.canvas import PANEL, Canvas, Place
from ai.tictactoe.picture import caption, draw_mark
from ai.ultimate.geometry import locate
from games.tictactoe import OTHER
from games.ultimate import GAME, UltimateState

_PLAYABLE = "#39426b"
_GAP = 0.3
_MIDDLE_CELL = 4


def draw(state: UltimateState) -> Canvas:
    canvas, playable = Canvas(10, 10, caption(GAME.rules, state)), GAME.rules.actions(state)
    for action, mark in enumerate(state.cells):
        canvas.square(_place(action), _PLAYABLE if action in playable else PANEL)
        draw_mark(canvas, _place(action), mark)
    for board, result in enumerate(state.results):
        if result in OTHER:
            canvas.square(middle := _place(9 * board + _MIDDLE_CELL), PANEL, 3)
            draw_mark(canvas, middle, result, 2.6)
    return canvas


def _place(action: int) -> Place:
    row, column = (0.5 - _GAP + line + line // 3 * _GAP for line in locate(action))
    return row, column
