"""A frame of 2048 for an environment's `rgb_array`."""

from ai.gym.canvas import BACKGROUND, PANEL, Canvas
from games.twenty48 import SIZE, State

_FACES = (
    *("#c9cfe8", "#f5e7c6", "#f7b977", "#f79562", "#f0706b", "#ee6aa0", "#b98bff", "#8494ff"),
    *("#3cb4ee", "#35d0a5", "#ffd23f", "#a9e84d", "#ff94d0", "#8df0f7"),
)


def draw(state: State) -> Canvas:
    canvas = Canvas(SIZE, SIZE, f"Score {state.score:,}")
    for row, line in enumerate(state.board):
        for column, tile in enumerate(line):
            canvas.square((row, column), _FACES[: tile.bit_length() - 1][-1] if tile else PANEL)
            if tile:
                canvas.text((row, column), str(tile), BACKGROUND, min(0.45, 1.3 / len(str(tile))))
    return canvas
