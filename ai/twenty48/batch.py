"""Many games of 2048 at once, for the vector environment.

A cell is a byte that holds its tile's rank, since the champion's four bits stop short of the largest tiles.
"""

from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.gym.kernels.episodes import RESTART, Episodes, Masks, Observations, clear, key_stream
from ai.kernels.chance import Stream, pick_index, random
from ai.kernels.compiler import inline_kernel, kernel
from ai.kernels.intrinsics import popcount, trailing_zeros
from games.chance import FREE_CELL_TRIES
from games.twenty48 import CELLS, LARGEST_TILE, SIZE, SPAWNS, State

Board = NDArray[np.uint8]

_TOP_RANK = LARGEST_TILE.bit_length() - 1
_ODDS_OF_TWO = SPAWNS[0][1]
_GRID = np.arange(CELLS, dtype=np.uint8).reshape(SIZE, SIZE)
_LINES = np.array([_GRID.T, _GRID.T[:, ::-1], _GRID, _GRID[:, ::-1]])
"""For each direction, the cells of each line, starting from the wall."""


class Games(NamedTuple):
    boards: Board
    start: Board
    start_draws: int
    first_tiles: int


def allocate(start: State, is_opening: bool, count: int) -> Games:
    boards = np.zeros((count, CELLS), np.uint8)
    if is_opening:
        return Games(boards, np.zeros(CELLS, np.uint8), start.draws, first_tiles=2)
    ranks = [max(tile.bit_length() - 1, 0) for tile in chain(*start.board)]
    return Games(boards, np.array(ranks, np.uint8), start.draws, first_tiles=0)


@kernel
def step(games: Games, episodes: Episodes, observations: Observations, masks: Masks) -> None:
    for index in range(len(episodes)):
        episode, board = episodes[index], games.boards[index]
        if episode.order == RESTART:
            for cell in range(CELLS):
                board[cell] = games.start[cell]
            key_stream(episode, 0)
            episode.draws = games.start_draws
            for _ in range(games.first_tiles):
                _spawn(board, episode.stream)
        elif episode.order >= 0:
            episode.reward = _slide(board, episode.order)
            key_stream(episode, episode.draws)
            _spawn(board, episode.stream)
            episode.draws += 1
        episode.over = not _write_mask(board, masks[index])
        clear(observations[index])
        for cell in range(CELLS):
            observations[index, board[cell] * CELLS + cell] = 1


@inline_kernel
def _slide(board: Board, direction: int) -> int:
    """Returns the points scored. It is arithmetic throughout, since no branch here could be predicted."""
    points = 0
    for line in range(SIZE):
        moved = filled = unmerged = 0
        for place in range(SIZE):
            rank = int(np.int64(board[_LINES[direction, line, place]]))
            merges = (rank == unmerged) & (rank > 0) & (rank < _TOP_RANK)
            settles = (rank > 0) & (not merges)
            moved += merges * (1 << 8 * filled >> 8) + settles * (rank << 8 * filled)
            points += merges * (2 << rank)
            filled += settles
            unmerged = settles * rank + (rank == 0) * unmerged
        for place in range(SIZE):
            board[_LINES[direction, line, place]] = moved >> 8 * place & 0xFF
    return points


@kernel
def _spawn(board: Board, stream: Stream) -> None:
    """Adds a tile as `games.chance.pick_free_cell` places it, draw for draw."""
    rank, free = 1 if random(stream) < _ODDS_OF_TWO else 2, 0
    for cell in range(CELLS):
        free |= (board[cell] == 0) << cell
    for _ in range(FREE_CELL_TRIES):
        cell = pick_index(stream, CELLS)
        if free >> cell & 1:
            board[cell] = rank
            return
    for _ in range(pick_index(stream, popcount(free))):
        free &= free - 1
    board[trailing_zeros(free)] = rank


@inline_kernel
def _write_mask(board: Board, mask: Masks) -> bool:
    """Returns True if any move is legal."""
    up = down = left = right = False
    for line in range(SIZE):
        for place in range(SIZE - 1):
            upper, lower = board[place * SIZE + line], board[(place + 1) * SIZE + line]
            up, down = up | _gives_way(upper, lower), down | _gives_way(lower, upper)
            first, second = board[line * SIZE + place], board[line * SIZE + place + 1]
            left, right = left | _gives_way(first, second), right | _gives_way(second, first)
    mask[0], mask[1], mask[2], mask[3] = up, down, left, right
    return up | down | left | right


@inline_kernel
def _gives_way(target: int, tile: int) -> bool:
    return (tile != 0) & ((target == 0) | ((target == tile) & (tile < _TOP_RANK)))
