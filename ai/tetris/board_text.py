"""The well as `pentacade debug` prints it."""

from games.rules import Position
from games.tetris.board import WIDTH

DRAWN_FIELDS = ("rows",)


def draw(position: Position) -> list[str]:
    rows = list(position["rows"])
    empty = ["." * WIDTH] * (position["height"] - len(rows))
    return [*(f"|{row}|" for row in (*empty, *rows)), f"+{'-' * WIDTH}+"]
