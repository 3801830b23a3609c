"""The seven pieces and how they turn (the Super Rotation System). y grows upwards."""

from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

Cell = tuple[int, int]
Cells = tuple[Cell, ...]

PIECES = "IJLOSTZ"
ROTATIONS = range(4)
TURNS = {"cw": 1, "ccw": -1}
HALF_TURN = "half"
"""The key that makes two quarter turns at once. The rules know only the quarter turns."""
FAR_KICK = 4
"""The index of the last kick, which makes any T-spin a full one."""


class Pose(NamedTuple):
    """The bottom-left corner of a piece's box, and its clockwise quarter turns from the spawn."""

    x: int
    y: int
    rotation: int


_BOX_SIDE = {"I": 4, "O": 2}
_SPAWN_CELLS = {
    "I": ((0, 2), (1, 2), (2, 2), (3, 2)),
    "J": ((0, 1), (1, 1), (2, 1), (0, 2)),
    "L": ((0, 1), (1, 1), (2, 1), (2, 2)),
    "O": ((0, 0), (1, 0), (0, 1), (1, 1)),
    "S": ((0, 1), (1, 1), (1, 2), (2, 2)),
    "T": ((0, 1), (1, 1), (2, 1), (1, 2)),
    "Z": ((1, 1), (2, 1), (0, 2), (1, 2)),
}

# For the clockwise turn out of each rotation. The turn back tries the opposite shifts.
_CLOCKWISE_KICKS = (
    ((0, 0), (-1, 0), (-1, 1), (0, -2), (-1, -2)),
    ((0, 0), (1, 0), (1, -1), (0, 2), (1, 2)),
    ((0, 0), (1, 0), (1, 1), (0, -2), (1, -2)),
    ((0, 0), (-1, 0), (-1, -1), (0, 2), (-1, 2)),
)
_CLOCKWISE_KICKS_OF_I = (
    ((0, 0), (-2, 0), (1, 0), (-2, -1), (1, 2)),
    ((0, 0), (-1, 0), (2, 0), (-1, 2), (2, -1)),
    ((0, 0), (2, 0), (-1, 0), (2, 1), (-1, -2)),
    ((0, 0), (1, 0), (-2, 0), (1, -2), (-2, 1)),
)


def _rotations(piece: str) -> tuple[Cells, ...]:
    side = _BOX_SIDE.get(piece, 3)
    shapes = [tuple(sorted(_SPAWN_CELLS[piece]))]
    for _ in ROTATIONS[1:]:
        shapes.append(tuple(sorted((y, side - 1 - x) for x, y in shapes[-1])))
    return tuple(shapes)


SHAPES = {piece: _rotations(piece) for piece in PIECES}
"""Each rotation's cells inside the box, sorted."""


def moved(cells: Iterable[Cell], right: int, up: int) -> Cells:
    return tuple((x + right, y + up) for x, y in cells)


def outline_of(cells: Cells) -> Cells:
    """The same shape, pushed against the left wall and the floor."""
    return moved(cells, -min(x for x, _ in cells), -min(y for _, y in cells))


OUTLINES = {piece: tuple(dict.fromkeys(map(outline_of, SHAPES[piece]))) for piece in PIECES}
"""The outlines of the rotations that look different."""


@cache
def kicks(piece: str, rotation: int, turn: int) -> Cells:
    """The shifts to try, in order, for a turn of 1 (clockwise) or -1 out of `rotation`."""
    if piece == "O":
        return ()
    table = _CLOCKWISE_KICKS_OF_I if piece == "I" else _CLOCKWISE_KICKS
    return table[rotation] if turn == 1 else tuple((-x, -y) for x, y in table[rotation - 1])


@cache
def cells_at(piece: str, pose: tuple[int, int, int]) -> Cells:
    x, y, rotation = pose
    return moved(SHAPES[piece][rotation], x, y)


@lru_cache(8192)
def poses_covering(piece: str, cells: Cells) -> list[Pose]:
    """Every pose in which the piece lies on these sorted cells: I, S and Z have two, and O has four."""
    x, y = cells[0]
    return [
        Pose(x - shape[0][0], y - shape[0][1], rotation)
        for rotation, shape in enumerate(SHAPES[piece])
        if moved(shape, x - shape[0][0], y - shape[0][1]) == cells
    ]


@cache
def spawn_pose(piece: str, height: int) -> Pose:
    """Where a piece appears: flat side down, on top of the visible rows."""
    return Pose(4 if piece == "O" else 3, height - min(y for _, y in SHAPES[piece][0]), 0)
