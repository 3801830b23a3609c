"""The compiled move generator for guideline rules: every placement within reach, with its T-spin.

For each rotation and column, one word holds a bit for every level, so a key moves a whole column of poses.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from ai.kernels.compiler import inline_kernel, kernel
from ai.kernels.intrinsics import trailing_zeros
from ai.tetris.kernels.stack import (
    BOX,
    END,
    I_PIECE,
    O_PIECE,
    SPAN,
    T_PIECE,
    WALL,
    Integers,
    Stack,
    below,
    height_of,
    occupied_rows,
)
from games.tetris.board import FIELD_HEIGHT, WIDTH
from games.tetris.motion import MARGIN, SPINS, T_CORNERS
from games.tetris.pieces import (
    FAR_KICK,
    PIECES,
    ROTATIONS,
    SHAPES,
    TURNS,
    Pose,
    cells_at,
    kicks,
    poses_covering,
    spawn_pose,
)
from games.tetris.state import Placement

NO_SPIN, MINI, FULL = range(len(SPINS))
MAX_MOVES = len(ROTATIONS) * WIDTH * FIELD_HEIGHT // 2 * len(SPINS)
"""A resting pose has a blocked one below it, so at most half of them rest."""

_COLUMNS = END - 1
"""Columns at which a box can stand."""
_PLANES = len(ROTATIONS)
_EVERY_PLANE = sum(1 << rotation * SPAN for rotation in ROTATIONS)
_CELLS = np.array([SHAPES[piece] for piece in PIECES])
_KICKS = np.array(
    [
        [[kicks(piece, rotation, turn) or [(0, 0)] * 5 for turn in TURNS.values()] for rotation in ROTATIONS]
        for piece in PIECES
    ]
)
_TWINS = np.array([[poses_covering(piece, shape)[0] for shape in SHAPES[piece]] for piece in PIECES])
"""For each rotation, the x, y and rotation of the first pose that covers the same cells."""
_SPAWNS = np.array([spawn_pose(piece, MARGIN)[:2] for piece in PIECES]) + np.array([MARGIN, 0])
_CORNERS = np.array(T_CORNERS)


class Move(NamedTuple):
    piece: int
    rotation: int
    column: int
    level: int
    spin: int


class Poses(NamedTuple):
    """Sets of poses, by `rotation * SPAN + column`."""

    room: Integers
    reached: Integers
    arrivals: Integers
    """By spin, the poses of a T that the last key can enter so."""
    free: Integers
    sky: Integers
    """By column alone: the empty cells, and those of them with nothing above."""


def new_poses() -> Poses:
    size = _PLANES * SPAN
    return Poses(*(np.zeros(shape, np.int64) for shape in (size, size, (len(SPINS), size), SPAN, SPAN)))


def move_of(piece: str, pose: Pose) -> Move:
    return Move(PIECES.index(piece), pose.rotation, pose.x + MARGIN, pose.y + MARGIN, NO_SPIN)


def pose_of(rotation: int, column: int, level: int) -> Pose:
    return Pose(column - MARGIN, level - MARGIN, rotation)


@cache
def placement_of(code: int) -> tuple[str, Placement]:
    """Returns a packed move's piece and placement, in the rules' terms."""
    kind, *pose, spin = unpack(code)
    return PIECES[kind], Placement(cells_at(PIECES[kind], pose_of(*pose)), SPINS[spin])


@inline_kernel
def pack(move: Move) -> int:
    return move.piece << 16 | move.spin << 12 | move.rotation << 10 | move.column << 6 | move.level


@inline_kernel
def unpack(code: int) -> Move:
    return Move(code >> 16, code >> 10 & 3, code >> 6 & 15, code & 63, code >> 12 & 3)


@inline_kernel
def _at(rotation: int, column: int) -> np.uint64:
    """Returns an unsigned index, which spares a test of its sign. Columns -1 and -2 hit unused words."""
    return np.uint64((rotation * SPAN + column) & (_PLANES * SPAN - 1))


@inline_kernel
def entry(stack: Stack, piece: int, height: int) -> Move:
    """Returns where a new piece starts. Its level is -1 if the stack blocks it."""
    column, level = _SPAWNS[piece, 0], _SPAWNS[piece, 1] + height
    blocked = 0
    for cell in range(BOX):
        blocked |= stack[column + _CELLS[piece, 0, cell, 0]] << MARGIN >> _CELLS[piece, 0, cell, 1]
    return Move(
        piece, 0, column, -1 if blocked >> level & 1 else level - (~blocked >> level - 1 & 1), NO_SPIN
    )


@inline_kernel
def _shifted(poses: int, up: int) -> int:
    return poses << MARGIN + up >> MARGIN


@inline_kernel
def _fit(free: Integers, piece: int, rotation: int, into: Integers) -> None:
    """Returns the levels at which the piece has only `free` cells, for every column."""
    cells = _CELLS[piece, rotation]
    for column in range(END):
        levels = -1
        for cell in range(BOX):
            levels &= free[np.uint64(column + cells[cell, 0])] >> cells[cell, 1]
        into[np.uint64(rotation * SPAN + column)] = levels


@kernel
def _seed(stack: Stack, start: Move, poses: Poses) -> int:
    """Marks what is plainly within reach. Returns, as bits, the words to spread from."""
    for column in range(SPAN):
        poses.free[column] = (WALL ^ stack[column]) << MARGIN
        poses.sky[column] = (WALL ^ below(height_of(stack[column]))) << MARGIN
    # Above the stack, a piece can take any rotation and column, and fall from there.
    in_the_open = height_of(occupied_rows(stack)) <= start.level - MARGIN <= FIELD_HEIGHT - BOX
    hiding = 0
    for rotation in range(1 if start.piece == O_PIECE else _PLANES):
        _fit(poses.free, start.piece, rotation, poses.room)
        _fit(poses.sky, start.piece, rotation, poses.reached)
        for column in range(END):
            at = _at(rotation, column)
            hiding |= (poses.room[at] != poses.reached[at]) << column
            poses.reached[at] &= below(start.level + 1) if in_the_open else 0
    if not in_the_open:
        at = _at(0 if start.piece == O_PIECE else start.rotation, start.column)
        poses.reached[at] = 1 << start.level
        return 1 << int(np.int64(at))
    # Only poses under an overhang are left to find, and no key moves a piece further than this.
    for _ in range(2 if start.piece == I_PIECE else 1):
        hiding |= hiding << 1 | hiding >> 1
    return (hiding & below(_COLUMNS)) * (1 if start.piece == O_PIECE else _EVERY_PLANE)


@inline_kernel
def _arrive(poses: Poses, at: np.uint64, arriving: int) -> int:
    """Returns the word's own bit if any pose is new to it."""
    new = arriving & poses.room[at] & ~poses.reached[at]
    poses.reached[at] |= new
    return (1 if new else 0) << int(np.int64(at))


@kernel
def _flood(piece: int, poses: Poses, pending: int) -> None:
    while pending:
        rotation, column = divmod(trailing_zeros(pending), SPAN)
        pending &= pending - 1
        here, room = poses.reached[_at(rotation, column)], poses.room[_at(rotation, column)]
        while here >> 1 & room & ~here:
            here |= here >> 1 & room
        poses.reached[_at(rotation, column)] = here
        pending |= _arrive(poses, _at(rotation, column - 1), here)
        pending |= _arrive(poses, _at(rotation, column + 1), here)
        for turn in range(0 if piece == O_PIECE else 2):
            waiting = here
            for kick in range(FAR_KICK + 1):
                at, up = _kicked(piece, rotation, column, turn, kick)
                pending |= _arrive(poses, at, _shifted(waiting, up))
                waiting &= ~_shifted(poses.room[at], -up)
                if not waiting:
                    break


@inline_kernel
def _kicked(piece: int, rotation: int, column: int, turn: int, kick: int) -> tuple[np.uint64, int]:
    right, up = _KICKS[piece, rotation, turn, kick, 0], _KICKS[piece, rotation, turn, kick, 1]
    return _at((rotation + 1 - 2 * turn) & 3, column + right), up


@inline_kernel
def _corner(stack: Stack, column: int, corner: int) -> int:
    """Returns the levels at which that corner of a T's box is blocked."""
    blocked = (stack[column + _CORNERS[corner & 3, 0]] | ~WALL) << MARGIN | below(MARGIN)
    return int(blocked >> _CORNERS[corner & 3, 1])


@inline_kernel
def _slots(stack: Stack, column: int) -> int:
    a, b = _corner(stack, column, 0), _corner(stack, column, 1)
    c, d = _corner(stack, column, 2), _corner(stack, column, 3)
    return (a & b & (c | d)) | (c & d & (a | b))


@inline_kernel
def _resting(poses: Poses, at: np.uint64) -> int:
    return int(poses.reached[at] & ~(poses.room[at] << 1))


@kernel
def _trace_turns(stack: Stack, start: Move, poses: Poses) -> None:
    """Sorts each pose of a T by the ways in which the last key can reach it."""
    poses.arrivals[:] = 0
    poses.arrivals[NO_SPIN, _at(start.rotation, start.column)] = 1 << start.level
    for rotation in range(_PLANES):
        for column in range(_COLUMNS):
            here = poses.reached[_at(rotation, column)]
            beside = poses.reached[_at(rotation, column - 1)] | poses.reached[_at(rotation, column + 1)]
            poses.arrivals[NO_SPIN, _at(rotation, column)] |= here >> 1 | beside
            for turn in range(2):
                waiting = here
                for kick in range(FAR_KICK + 1):
                    at, up = _kicked(T_PIECE, rotation, column, turn, kick)
                    poses.arrivals[FULL if kick == FAR_KICK else MINI, at] |= _shifted(waiting, up)
                    waiting &= ~_shifted(poses.room[at], -up)
                    if not waiting:
                        break


@inline_kernel
def _list(moves: Integers, count: int, piece: int, rotation: int, column: int, spin: int, levels: int) -> int:
    while levels:
        moves[np.uint64(count)] = pack(Move(piece, rotation, column, trailing_zeros(levels), spin))
        levels &= levels - 1
        count += 1
    return count


@kernel
def _list_with_spins(stack: Stack, start: Move, poses: Poses, moves: Integers) -> int:
    count, traced = 0, False
    for column in range(_COLUMNS):
        cornered = _slots(stack, column)
        for rotation in range(_PLANES):
            at = _at(rotation, column)
            plain = _resting(poses, at)
            slots = plain & cornered
            if slots:
                if not traced:
                    _trace_turns(stack, start, poses)
                    traced = True
                faces_both = _corner(stack, column, rotation) & _corner(stack, column, rotation + 1)
                turned = slots & poses.arrivals[MINI, at]
                full = (turned & faces_both) | (slots & poses.arrivals[FULL, at])
                count = _list(moves, count, T_PIECE, rotation, column, FULL, full)
                count = _list(moves, count, T_PIECE, rotation, column, MINI, turned & ~faces_both)
                plain &= ~slots | poses.arrivals[NO_SPIN, at]
            count = _list(moves, count, T_PIECE, rotation, column, NO_SPIN, plain)
    return count


@kernel
def generate(stack: Stack, start: Move, spins: bool, poses: Poses, moves: Integers) -> int:
    """Lists packed moves from a pose that fits, each set of cells once for each spin. Returns how many."""
    piece = start.piece
    _flood(piece, poses, _seed(stack, start, poses))
    if spins and piece == T_PIECE:
        return _list_with_spins(stack, start, poses, moves)
    count = 0
    for rotation in range(0 if piece == O_PIECE else _PLANES - 1, -1, -1):
        right, up, twin = _TWINS[piece, rotation, 0], _TWINS[piece, rotation, 1], _TWINS[piece, rotation, 2]
        for column in range(_COLUMNS):
            resting = _resting(poses, _at(rotation, column))
            if twin == rotation:
                count = _list(moves, count, piece, rotation, column, NO_SPIN, resting)
            else:
                poses.reached[_at(twin, column + right)] |= _shifted(resting, up)
    return count
