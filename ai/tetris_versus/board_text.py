"""Both wells as `pentacade debug` prints them."""

from itertools import zip_longest

from ai.tetris.board_text import draw as draw_well
from games.rules import Position

DRAWN_FIELDS = ("sides",)
_COLUMN_WIDTH = 24


def draw(position: Position) -> list[str]:
    columns = [
        [
            *draw_well(side["well"]),
            *(f"{name}={side['well'][name]}" for name in ("piece", "queue", "hold")),
            *(f"{name}={side[name]}" for name in ("incoming", "wins")),
        ][::-1]
        for side in position["sides"]
    ]
    return [f"{left:{_COLUMN_WIDTH}} {right}" for left, right in zip_longest(*columns, fillvalue="")][::-1]
