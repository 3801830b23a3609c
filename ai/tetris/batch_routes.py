"""The points that a placement earns for its drop, which depend on the shortest way there.

Ties between equally short ways are broken as in `games.tetris.reach`, so that both give the same score.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.kernels.compiler import inline_kernel, kernel
from ai.kernels.intrinsics import popcount
from ai.tetris.kernels.moves import FULL, MINI, NO_SPIN, Move
from ai.tetris.kernels.stack import O_PIECE, T_PIECE, WALL, Integers, Stack, below
from games.tetris.motion import MARGIN, SHIFTS, T_CORNERS
from games.tetris.pieces import FAR_KICK, PIECES, ROTATIONS, SHAPES, TURNS, kicks, poses_covering
from games.tetris.scoring import HARD_ROW_POINTS, SOFT_ROW_POINTS

# A pose is one number, with the rotation, the column and the level from the highest bits down.
_TURN, _COLUMN, _POSES = 1 << 10, 1 << 6, 1 << 12
_FLOOR = 4
"""Added to the level, so that no kick takes it below zero."""
_UNREACHED = 1000

_KEYS = (*reversed(SHIFTS), *TURNS)
_DOWN, _FIRST_TURN = _KEYS.index("down"), len(SHIFTS)
_KEY_TURNS = np.array([TURNS.get(key, 0) for key in _KEYS])
_KICKS = FAR_KICK + 1


def _offsets(piece: str, rotation: int, key: str) -> list[int]:
    tries = [SHIFTS[key]] if key in SHIFTS else kicks(piece, rotation, TURNS[key])
    offsets = [TURNS.get(key, 0) * _TURN + right * _COLUMN + up for right, up in tries]
    return offsets + [0] * (_KICKS - len(offsets))


_OFFSETS = np.array(
    [[[_offsets(piece, each, key) for key in _KEYS] for each in ROTATIONS] for piece in PIECES]
)
"""By piece, rotation and key, what each try adds to a pose. Zeros fill the rest."""
_TWINS = np.array(
    [
        [
            [each * _TURN + x * _COLUMN + y for x, y, each in (poses[0], poses[-1])]
            for poses in (poses_covering(piece, shape) for shape in SHAPES[piece])
        ]
        for piece in PIECES
    ]
)
"""By piece and rotation, the first and the last pose that cover the same cells, for a box at the origin."""
_CORNERS = np.array(T_CORNERS)


class Search(NamedTuple):
    room: Integers
    """As the move generator left it for this piece."""
    distance: NDArray[np.int16]
    queue: NDArray[np.int16]


def new_search(room: Integers) -> Search:
    return Search(room, np.zeros(_POSES, np.int16), np.zeros(_POSES, np.int16))


@kernel
def drop_points(stack: Stack, start: Move, move: Move, search: Search) -> int:
    piece, distance = move.piece, search.distance
    _measure(search, piece, _pose(start.rotation, start.column, start.level))
    landing = _pose(move.rotation, move.column, move.level)
    corners = _blocked_corners(stack, move)
    is_slot = piece == T_PIECE and popcount(corners) >= 3

    keys, release, soft_rows, hard_rows = _UNREACHED, 0, 0, 0
    for twin in range(2 if move.spin == NO_SPIN else 0):
        rest = _TWINS[piece, move.rotation, 0 if piece == O_PIECE else twin] + landing % _TURN
        rows = 1 if is_slot else 0
        while _fits(search, rest + rows):
            if distance[rest + rows] < keys or (
                distance[rest + rows] == keys and release // _TURN == rest // _TURN
            ):
                keys, release, hard_rows = distance[rest + rows], rest + rows, rows
            rows += 1
    if is_slot and move.spin == NO_SPIN and distance[landing] == 0:
        return 0

    faces_both = (corners | corners << 4) >> move.rotation & 3 == 3
    for way in range(len(_KEY_TURNS) * _KICKS if is_slot else 0):
        key, kick = divmod(way, _KICKS)
        source = _source(search, piece, landing, key, kick)
        spin = NO_SPIN if key < _FIRST_TURN else FULL if faces_both or kick == FAR_KICK else MINI
        if source >= 0 and spin == move.spin and distance[source] + 1 < keys:
            keys, release, soft_rows, hard_rows = distance[source] + 1, source, int(key == _DOWN), 0
    return SOFT_ROW_POINTS * (soft_rows + _downs_to(search, piece, release)) + HARD_ROW_POINTS * hard_rows


@inline_kernel
def _pose(rotation: int, column: int, level: int) -> int:
    return rotation * _TURN + column * _COLUMN + level + _FLOOR


@inline_kernel
def _fits(search: Search, pose: int) -> bool:
    return bool(search.room[np.uint64(pose >> 6)] << _FLOOR >> (pose & _COLUMN - 1) & 1)


@inline_kernel
def _press(search: Search, piece: int, pose: int, key: int) -> int:
    """Returns where a key takes the piece, which is where it was if it cannot move."""
    for kick in range(_KICKS):
        target = pose + int(_OFFSETS[piece, pose >> 10, key, kick]) & _POSES - 1
        if _fits(search, target):
            return target
    return pose


@inline_kernel
def _measure(search: Search, piece: int, start: int) -> None:
    """Fills in the fewest keys that reach each pose."""
    distance, queue = search.distance, search.queue
    for pose in range(_POSES):
        distance[pose] = _UNREACHED
    distance[start], queue[0] = 0, start
    done, found = 0, 1
    while done < found:
        pose = int(np.int64(queue[done]))
        done += 1
        for key in range(len(_KEY_TURNS)):
            target = _press(search, piece, pose, key)
            if distance[target] == _UNREACHED:
                distance[target], queue[found] = distance[pose] + 1, target
                found += 1


@kernel
def _source(search: Search, piece: int, pose: int, key: int, kick: int) -> int:
    """Returns the reachable pose from which that try of that key leads here, or -1."""
    offset = int(_OFFSETS[piece, (pose >> 10) - _KEY_TURNS[key] & 3, key, kick])
    source = pose - offset & _POSES - 1
    leads_here = (
        offset != 0 and search.distance[source] < _UNREACHED and _press(search, piece, source, key) == pose
    )
    return source if leads_here else -1


@inline_kernel
def _downs_to(search: Search, piece: int, pose: int) -> int:
    downs = 0
    for keys in range(search.distance[pose] - 1, -1, -1):
        for way in range(len(_KEY_TURNS) * _KICKS):
            key, kick = divmod(way, _KICKS)
            source = _source(search, piece, pose, key, kick)
            if source >= 0 and search.distance[source] == keys:
                pose, downs = source, downs + (key == _DOWN)
                break
    return downs


@inline_kernel
def _blocked_corners(stack: Stack, move: Move) -> int:
    """Returns a bit for each corner of a T's box, in the order of T_CORNERS."""
    corners = 0
    for corner in range(len(_CORNERS)):
        blocked = (stack[move.column + _CORNERS[corner, 0]] | ~WALL) << MARGIN | below(MARGIN)
        corners |= (blocked >> move.level + _CORNERS[corner, 1] & 1) << corner
    return corners
