"""The board as `pentacade debug` prints it: H is the head, o the body and * the apple."""

from games.rules import Position

DRAWN_FIELDS = ("body",)


def draw(position: Position) -> list[str]:
    marks = {tuple(cell): "o" for cell in position["body"]}
    marks |= {tuple(position["apple"] or ()): "*", tuple(position["body"][0]): "H"}
    columns = range(position["width"])
    return [
        " ".join(marks.get((row, column), ".") for column in columns) for row in range(position["height"])
    ]
