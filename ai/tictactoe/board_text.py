"""The board as `pentacade debug` prints it."""

from games.rules import Position

DRAWN_FIELDS = ("cells",)


def draw(position: Position) -> list[str]:
    return [" ".join(position["cells"][first : first + 3]) for first in (0, 3, 6)]
