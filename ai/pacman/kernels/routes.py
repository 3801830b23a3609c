"""For each cell, the routes that lead away, and the odds that a directional ghost cuts each one off.

Once Pac-Man's route is fixed the ghosts move independently. So the odds are exact, are worked out once for
one ghost, and add up over several as logarithms.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.kernels.compiler import inline_kernel, kernel
from ai.kernels.intrinsics import popcount
from ai.pacman.kernels.tables import DOWN, FAR, LEFT, NOWHERE, RIGHT, STAY, UP, WAYS, graph_of
from games.pacman.classroom import PURPOSE
from games.pacman.maze import Maze

GROUPS = ((0, 16, 7), (16, 32, 14), (32, 64, 24))
"""Routes come in three lengths. For each: its first route, the one after its last, and the moves."""
ROUTES, LONGEST = GROUPS[-1][1:]
BLOCK_SCALE = 64
"""A block is this times minus the logarithm of the odds of getting through."""
MAX_BLOCK = 255

Floats = NDArray[np.float32]

_ZERO, _HALF, _ONE, _PURPOSE = map(np.float32, (0, 0.5, 1, PURPOSE))
_LEVELS = 1024
_BLOCK_OF_ODDS = np.minimum(
    np.ceil(-BLOCK_SCALE * np.log(np.maximum(np.arange(_LEVELS + 1), 1) / _LEVELS)), MAX_BLOCK
).astype(np.uint8)
_WAY_COUNT = np.array([ways.bit_count() for ways in range(2**STAY)])
_NTH_WAY = np.array([sorted(range(STAY), key=lambda way: ~ways >> way & 1) for ways in range(2**STAY)])


class Routes(NamedTuple):
    pose: NDArray[np.intp]
    """By a ghost's cell and heading. Headings that leave it the same ways share a number."""
    blocks: NDArray[np.uint8]
    """By Pac-Man's cell, a ghost's pose and the route."""
    cover: NDArray[np.uint8]
    """By Pac-Man's cell and a ghost's pose: its mean block of the long routes, each up to BLOCK_SCALE."""
    first_way: NDArray[np.uint8]
    """By Pac-Man's cell and the route."""
    variety: NDArray[np.float32]
    """By Pac-Man's cell and the group: the share of its routes that end on different cells."""


@lru_cache(maxsize=4)
def routes_of(maze: Maze) -> Routes:
    places = graph_of(maze, False).places
    cells = np.arange(len(places))
    poses, pose = np.unique(cells[:, None] << STAY | places["onward"], return_inverse=True)
    pose = pose.reshape(len(cells), WAYS)
    walks, first_way = _walks(places)
    ends = [np.sort(walks[:, moves - 1, first:last]) for first, last, moves in GROUPS]
    variety = np.stack([(np.diff(end) != 0).mean(axis=1, dtype=np.float32) for end in ends], axis=1)
    blocks = np.empty((len(cells), len(poses), ROUTES), np.uint8)
    for cell, walk in enumerate(walks):
        points = np.stack([places[axis][walk] for axis in ("row", "column")], axis=1).astype(np.float32)
        points[np.stack([walk == NOWHERE] * 2, axis=1)] = -FAR  # Past its end, a route is out of reach.
        odds = np.ones((2, len(poses), ROUTES), np.float32)
        _fill_blocks(places, poses, pose, points, odds, blocks[cell])
    cover = np.minimum(blocks[..., GROUPS[-1][0] :], BLOCK_SCALE).mean(axis=2, dtype=np.float32)
    return Routes(pose, blocks, cover.round().astype(np.uint8), first_way, variety)


def _walks(places: NDArray[np.void]) -> tuple[NDArray[np.intp], NDArray[np.uint8]]:
    """Returns the routes' cells, by start, move and route, and their first ways.

    A group's routes share themselves out evenly at each junction, and turn back only in a dead end.
    """
    lengths = np.concatenate([np.full(last - first, moves) for first, last, moves in GROUPS])
    # An offset with no short period keeps a route that is alone from always turning the same way.
    share = np.concatenate([(np.arange(last - first) + 0.618) / (last - first) for first, last, _ in GROUPS])
    cell = np.arange(len(places))[:, None].repeat(ROUTES, axis=1)
    headings, walks = [np.full_like(cell, STAY)], []
    for move in range(LONGEST):
        ways = places["onward"][cell, headings[-1]]
        choice, share = np.divmod(share * _WAY_COUNT[ways], 1)
        headings.append(np.where(ways, _NTH_WAY[ways, choice.astype(int)], STAY))
        cell = places["to"][cell, headings[-1]]
        walks.append(np.where(move < lengths, cell, NOWHERE))
    return np.stack(walks, axis=1), headings[1].astype(np.uint8)


@kernel
def _fill_blocks(
    places: NDArray[np.void],
    poses: NDArray[np.intp],
    pose: NDArray[np.intp],
    points: Floats,
    odds: Floats,
    blocks: NDArray[np.uint8],
) -> None:
    """Works back from the routes' ends. `points` has their rows and columns by move, all from one cell.

    `odds` are those of getting through, by the move's parity, the ghost's pose and the route. The loops
    over routes have no branches, so that they compile to vector instructions.
    """
    for move in range(LONGEST - 1, -1, -1):
        rows, columns, later = points[move, 0], points[move, 1], odds[1 - move % 2]
        for ghost in range(len(poses)):
            place, ways = places[poses[ghost] >> STAY], poses[ghost] & 2**STAY - 1
            through, count = odds[move % 2, ghost], popcount(ways)
            if count > 1 and ways == place.exits and move:
                continue  # A ghost that has moved cannot turn back.
            row, column = np.float32(place.row), np.float32(place.column)
            for route in range(len(rows)):
                through[route] = _ZERO if ways else _ONE
            for way in range(STAY):
                if not ways >> way & 1:
                    continue
                beyond, onward = places[place.to[way]], later[pose[place.to[way], way]]
                down, right = np.float32(beyond.row) - row, np.float32(beyond.column) - column
                up_way, down_way = np.float32(ways >> UP & 1), np.float32(ways >> DOWN & 1)
                left_way, right_way = np.float32(ways >> LEFT & 1), np.float32(ways >> RIGHT & 1)
                even = np.float32(1 / count)
                for route in range(len(rows)):
                    south, east = rows[route] - row, columns[route] - column
                    is_caught = ((south == 0) & (east == 0)) | ((south == down) & (east == right))
                    share = even
                    if count > 1:
                        closer = _pick(south < 0, up_way, _pick(south > 0, down_way, _ZERO))
                        closer += _pick(east < 0, left_way, _pick(east > 0, right_way, _ZERO))
                        aimed = _pick(south * down + east * right > 0, _pick(closer > 1, _HALF, _ONE), _ZERO)
                        share = _pick(closer > 0, even + _PURPOSE * (aimed - even), even)
                    through[route] += _pick(is_caught, _ZERO, share) * onward[route]
    for ghost in range(len(poses)):
        for route in range(blocks.shape[1]):
            blocks[ghost, route] = _BLOCK_OF_ODDS[int(odds[0, ghost, route] * _LEVELS + 0.5)]


@inline_kernel
def _pick(condition: bool | np.bool_, yes: np.float32, no: np.float32) -> np.float32:
    return yes if condition else no
