"""How one piece moves over one board: where it fits, what a key does, and what counts as a T-spin.

A set of poses of one rotation is an integer laid out like the board, with a bit for each corner of the box.
"""

from typing import Literal

from games.tetris.board import FIELD, FIELD_HEIGHT, LEFT_COLUMN, ROW, WIDTH
from games.tetris.pieces import FAR_KICK, HALF_TURN, SHAPES, TURNS, Pose, kicks

Spin = Literal["mini", "full"] | None

SPINS: tuple[Spin, ...] = (None, "mini", "full")
MARGIN = 2
"""How far a box can hang over the left wall or the floor."""
SHIFTS = {"left": (-1, 0), "right": (1, 0), "down": (0, -1)}
T_CORNERS = ((0, 2), (2, 2), (2, 0), (0, 0))
"""Clockwise round the box, so that a T in rotation r points between corners r and r + 1."""

_ORIGIN = MARGIN * ROW + MARGIN
_OFFSETS = {piece: [[y * ROW + x for x, y in shape] for shape in SHAPES[piece]] for piece in SHAPES}


def bit_of(pose: Pose) -> int:
    return pose.y * ROW + pose.x + _ORIGIN


def poses_in(poses: int, rotation: int) -> list[Pose]:
    found = []
    while poses:
        bit = poses.bit_length() - 1
        poses ^= 1 << bit
        found.append(Pose(bit % ROW - MARGIN, bit // ROW - MARGIN, rotation))
    return found


class Motion:
    def __init__(self, board: int, piece: str) -> None:
        self.piece = piece
        free = self._free = (FIELD ^ board) << _ORIGIN
        self.room = [free >> a & free >> b & free >> c & free >> d for a, b, c, d in _OFFSETS[piece]]
        """For each rotation, the poses that fit."""

    def fits(self, pose: Pose) -> bool:
        x, y, rotation = pose
        inside = -MARGIN <= x < WIDTH and -MARGIN <= y < FIELD_HEIGHT
        return inside and bool(self.room[rotation] >> y * ROW + x + _ORIGIN & 1)

    def press(self, pose: Pose, key: str) -> tuple[Pose, int | None] | None:
        """Where a key takes the piece, with the kick's index if it turned; None if it cannot move."""
        x, y, rotation = pose
        if key in SHIFTS:
            right, up = SHIFTS[key]
            target = Pose(x + right, y + up, rotation)
            return (target, None) if self.fits(target) else None
        if key == HALF_TURN:
            return self._turned_twice(pose)
        for index, (right, up) in enumerate(kicks(self.piece, rotation, TURNS[key])):
            target = Pose(x + right, y + up, (rotation + TURNS[key]) % 4)
            if self.fits(target):
                return target, index
        return None

    def fall(self, pose: Pose) -> int:
        """The rows between a pose that fits and its landing."""
        bit = bit_of(pose)
        obstacles = ~self.room[pose.rotation] & LEFT_COLUMN << bit % ROW & (1 << bit) - 1
        return (bit - obstacles.bit_length()) // ROW if obstacles else bit // ROW

    def cornered(self) -> int:
        """The poses at which at least three corners of a T's box are blocked."""
        a, b, c, d = self._blocked_corners()
        return (a & b & (c | d)) | (c & d & (a | b))

    def spin(self, pose: Pose, kick: int | None) -> Spin:
        """The T-spin of a piece that locks here, given the kick of its last motion (None: not a turn)."""
        if self.piece != "T" or kick is None or not self.cornered() >> bit_of(pose) & 1:
            return None
        corners = self._blocked_corners()
        faces_both = (corners[pose.rotation] & corners[(pose.rotation + 1) % 4]) >> bit_of(pose) & 1
        return "full" if faces_both or kick == FAR_KICK else "mini"

    def _turned_twice(self, pose: Pose) -> tuple[Pose, int | None] | None:
        """Two quarter turns, in the direction that moves the piece less, or clockwise if neither does."""
        halfway = ((key, self.press(pose, key)) for key in TURNS)
        ends = [end for key, first in halfway if first and (end := self.press(first[0], key))]
        return min(ends, key=lambda end: abs(end[0].x - pose.x) + abs(end[0].y - pose.y), default=None)

    def _blocked_corners(self) -> list[int]:
        return [~self._free >> y * ROW + x for x, y in T_CORNERS]
