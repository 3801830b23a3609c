"""Many games of ultimate tic-tac-toe at once against `random`, for the vector environment."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.gym.kernels.episodes import RESTART, WAIT, Episode, Episodes, Masks, Observations, key_stream
from ai.gym.seeds import REPLY_KEY
from ai.kernels.compiler import inline_kernel, kernel
from ai.kernels.intrinsics import copy_record
from ai.tictactoe.bitboard import ALL_CELLS, bits_of
from ai.ultimate.kernels.mcts import random_cell
from ai.ultimate.kernels.position import (
    Position,
    final_result,
    free_cells,
    is_over,
    pack,
    play_cell,
    playable_boards,
)
from games.ultimate import GAME, UltimateState, small_board

Game = NDArray[np.int64]
"""A Position's fields; the seat to move; the count of moves; and by seat and board, the marks.

A Position alone would not do, since it forgets how a closed board was played.
"""
_MOVER = len(Position._fields)
_MOVES_MADE, _MARKS = _MOVER + 1, _MOVER + 2

_ROW = np.dtype([("cells", "f4", 9)])
"""One board's part of a plane, which is copied whole."""
_ROWS = np.array([([cells >> cell & 1 for cell in range(9)],) for cells in range(ALL_CELLS + 1)], _ROW)


class Games(NamedTuple):
    games: Game
    start: Game


def allocate(start: UltimateState, is_opening: bool, count: int) -> Games:
    marks = [
        bits_of(small_board(start.cells, board), mark) for mark in GAME.rules.seats for board in range(9)
    ]
    game = np.array([*pack(start), GAME.rules.mover(start), start.moves, *marks])
    return Games(np.zeros((count, len(game)), np.int64), game)


@kernel
def step(games: Games, episodes: Episodes, observations: Observations, masks: Masks) -> None:
    for index in range(len(episodes)):
        episode, game = episodes[index], games.games[index]
        if episode.order == RESTART:
            for field in range(len(game)):
                game[field] = games.start[field]
        elif episode.order >= 0:
            _play(game, episode.order // 9, episode.order % 9)
        if episode.order != WAIT and game[_MOVER] != episode.seat and not is_over(_position(game)):
            key_stream(episode, REPLY_KEY + game[_MOVES_MADE])
            board, cell = random_cell(_position(game), episode.stream)
            _play(game, board, int(np.int64(cell)))
        episode.over = is_over(_position(game))
        if episode.over and episode.order >= 0:
            episode.reward = final_result(_position(game)) * (1 if game[_MOVER] == episode.seat else -1)
        _observe(game, episode, observations[index], masks[index])


@inline_kernel
def _position(game: Game) -> Position:
    words = game[0], game[1], game[2], game[3]
    return Position(*words, game[4], game[5], game[6], game[7], game[8], game[9], game[10])


@kernel
def _play(game: Game, board: int, cell: int) -> None:
    for field, value in enumerate(play_cell(_position(game), board, cell)):
        game[field] = value
    game[_MARKS + 9 * game[_MOVER] + board] |= 1 << cell
    game[_MOVER] ^= 1
    game[_MOVES_MADE] += 1


@inline_kernel
def _observe(game: Game, episode: Episode, observation: Observations, mask: Masks) -> None:
    position, seat, rows = _position(game), episode.seat, observation.view(_ROW)
    won, lost = (position.won, position.lost) if game[_MOVER] == seat else (position.lost, position.won)
    boards = 0 if episode.over else playable_boards(position)
    for board in range(9):
        playable = free_cells(position, board) * (boards >> board & 1)
        mine, theirs = game[_MARKS + 9 * seat + board], game[_MARKS + 9 * (1 - seat) + board]
        for cell in range(9):
            mask[9 * board + cell] = playable >> cell & 1
        taken = ALL_CELLS * (won >> board & 1), ALL_CELLS * (lost >> board & 1)
        for plane, cells in enumerate((mine, theirs, taken[0], taken[1], playable)):
            copy_record(rows[9 * plane + board], _ROWS[cells])
