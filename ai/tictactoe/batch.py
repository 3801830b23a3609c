"""Many games of tic-tac-toe at once against `random`, for the vector environment."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.gym.kernels.episodes import RESTART, WAIT, Episodes, Masks, Observations, key_stream
from ai.gym.seeds import REPLY_KEY
from ai.kernels.chance import pick_index
from ai.kernels.compiler import inline_kernel, kernel
from ai.kernels.intrinsics import popcount
from ai.tictactoe import bitboard
from ai.tictactoe.bitboard import ALL_CELLS, bits_of
from games.tictactoe import GAME, TicTacToeState

_CELLS = 9
_HAS_LINE = np.array(bitboard.HAS_LINE, np.bool_)
_NTH_CELL = np.array(
    [sorted(range(_CELLS), key=lambda cell: not cells >> cell & 1) for cells in range(ALL_CELLS + 1)], np.int8
)


class Games(NamedTuple):
    marks: NDArray[np.int64]
    """By game, the learner's and the opponent's."""
    start: NDArray[np.int64]
    """By seat."""
    first_seat: int
    uncounted_moves: int
    """A position's count of moves, less its marks."""


def allocate(start: TicTacToeState, is_opening: bool, count: int) -> Games:
    marks = [bits_of(start.cells, mark) for mark in GAME.rules.seats]
    uncounted = start.moves - sum(marks).bit_count()
    return Games(np.zeros((count, 2), np.int64), np.array(marks), GAME.rules.mover(start), uncounted)


@kernel
def step(games: Games, episodes: Episodes, observations: Observations, masks: Masks) -> None:
    for index in range(len(episodes)):
        episode = episodes[index]
        mine, theirs = games.marks[index, 0], games.marks[index, 1]
        their_turn = episode.order != WAIT
        if episode.order == RESTART:
            mine, theirs = games.start[episode.seat], games.start[1 - episode.seat]
            their_turn = episode.seat != games.first_seat
        elif episode.order >= 0:
            mine |= 1 << episode.order
        free = _playable(mine, theirs)
        if their_turn and free:
            key_stream(episode, REPLY_KEY + games.uncounted_moves + popcount(mine | theirs))
            theirs |= 1 << _NTH_CELL[free, pick_index(episode.stream, popcount(free))]
        games.marks[index, 0], games.marks[index, 1] = mine, theirs

        free = _playable(mine, theirs)
        episode.over = free == 0
        if episode.order >= 0:
            episode.reward = np.int64(_HAS_LINE[mine]) - np.int64(_HAS_LINE[theirs])
        for cell in range(_CELLS):
            observations[index, cell] = mine >> cell & 1
            observations[index, _CELLS + cell] = theirs >> cell & 1
            masks[index, cell] = free >> cell & 1


@inline_kernel
def _playable(mine: int, theirs: int) -> int:
    return 0 if _HAS_LINE[mine] or _HAS_LINE[theirs] else ALL_CELLS ^ (mine | theirs)
