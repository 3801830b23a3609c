"""A frame of Pac-Man for an environment's `rgb_array`."""

from ai.gym.canvas import BACKGROUND, TEXT, Canvas
from games.grid import OFFSETS
from games.pacman.maze import CAPSULE, DOOR, PELLET, WALL, find
from games.pacman.state import State

_WALL, _DOOR, _FOOD, _FRUIT, _PACMAN, _SCARED = (
    "#2d4bd8",
    "#ffb3de",
    "#ffdcb0",
    "#f0303f",
    "#ffdf20",
    "#8494ff",
)
_GHOSTS = ("#ff3b47", "#ff9bdd", "#35e2f0", "#ffa641", "#6be36b", "#b98bff")


def draw(state: State) -> Canvas:
    progress = f"   Level {state.level}   Lives {state.lives}" if state.rules == "arcade" else ""
    canvas = Canvas(state.board.height, state.board.width, f"Score {state.score:,}{progress}")
    for mark, shape, colour, size in (
        (WALL, canvas.square, _WALL, 1),
        (DOOR, canvas.square, _DOOR, 0.5),
        (PELLET, canvas.disc, _FOOD, 0.25),
        (CAPSULE, canvas.disc, _FOOD, 0.6),
    ):
        for cell in find(state.maze, mark):
            shape(cell, colour, size)
    if state.fruit:
        canvas.disc(state.board.fruit_cell, _FRUIT, 0.7)

    (row, column), (down, across) = state.pacman, OFFSETS[state.heading or "right"]
    canvas.disc(state.pacman, _PACMAN)
    canvas.disc((row + down * 0.28, column + across * 0.28), BACKGROUND, 0.42)
    for ghost, colour in zip(state.ghosts, _GHOSTS, strict=False):
        row, column = ghost.at
        if not ghost.eyes:
            canvas.disc(ghost.at, _SCARED if ghost.scared else colour)
        for side in (-0.18, 0.18):
            canvas.disc((row - 0.1, column + side), TEXT, 0.28)
    return canvas
