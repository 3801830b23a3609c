"""The board as `pentacade debug` prints it."""

from games.rules import Position

DRAWN_FIELDS = ("board",)


def draw(position: Position) -> list[str]:
    return ["".join(f"{tile or '.':>7}" for tile in row) for row in position["board"]]
