"""A frame of tic-tac-toe for an environment's `rgb_array`."""

from ai.gym.canvas import PANEL, Canvas, Place
from games.rules import AnyRules
from games.tictactoe import GAME, MarkedState, TicTacToeState

_COLOURS = {"X": "#ff7b9c", "O": "#5fe6c8"}


def draw(state: TicTacToeState) -> Canvas:
    canvas = Canvas(3, 3, caption(GAME.rules, state))
    for cell, mark in enumerate(state.cells):
        canvas.square(divmod(cell, 3), PANEL)
        draw_mark(canvas, divmod(cell, 3), mark)
    return canvas


def caption(rules: AnyRules, state: MarkedState) -> str:
    if rules.outcome(state) is None:
        return f"{state.player} to move"
    return f"{winner} wins" if (winner := rules.winner(state)) else "A draw"


def draw_mark(canvas: Canvas, place: Place, mark: str, size: float = 0.8) -> None:
    if mark in _COLOURS:
        canvas.text(place, mark, _COLOURS[mark], size)
