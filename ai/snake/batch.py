"""Many games of Snake at once, for the vector environment."""

from typing import NamedTuple

import numpy as np

from ai.gym.kernels.episodes import RESTART, Episode, Episodes, Masks, Observations, clear, key_stream
from ai.kernels.compiler import inline_kernel, kernel
from ai.snake.kernels.board import (
    APPLE,
    Board,
    Cells,
    Numbers,
    advance,
    body_cells,
    can_enter,
    length,
    load,
    new_board,
    on_apple,
    place_apple,
    segment,
    turns_back,
)
from ai.snake.moves import CLOCKWISE
from games.grid import DIRECTIONS
from games.snake import GAME
from games.snake.state import SnakeState

_WAYS = np.array([CLOCKWISE.index(direction) for direction in DIRECTIONS])
_DRAW_ONE = -1
_PADDING = 32
"""Rows whose length is a power of two would compete for the same lines of the processor's cache."""


class Games(NamedTuple):
    shared: Board
    """The arrays below take the place of its own, with a row for each game."""
    entered: Numbers
    trail: Cells
    counters: Numbers
    idle_moves: Numbers
    idle_limit: int
    start_body: Cells
    start_apple: int
    start_idle_moves: int
    start_draws: int


def allocate(start: SnakeState, is_opening: bool, count: int) -> Games:
    board = new_board(start.width, start.height)
    return Games(
        board,
        np.tile(board.entered, (count, 1)),
        np.zeros((count, len(board.trail) + _PADDING), np.uint16),
        np.tile(board.counters, (count, 1)),
        np.zeros(count, np.int64),
        GAME.rules.idle_limit(start) or 0,
        body_cells(start.packed),
        start.number(start.apple) if start.apple and not is_opening else _DRAW_ONE,
        start.idle_moves,
        start.draws,
    )


@kernel
def step(games: Games, episodes: Episodes, observations: Observations, masks: Masks) -> None:
    width, area, neighbours, _, _, displaced, _ = games.shared
    for index in range(len(episodes)):
        episode = episodes[index]
        board = Board(
            width,
            area,
            neighbours,
            games.entered[index],
            games.trail[index],
            displaced,
            games.counters[index],
        )
        if episode.order == RESTART:
            load(board, games.start_body, games.start_apple)
            episode.over, episode.draws = False, games.start_draws
            games.idle_moves[index] = games.start_idle_moves
            if games.start_apple == _DRAW_ONE:
                key_stream(episode, 0)
                place_apple(board, episode.stream)
        elif episode.order >= 0:
            _move(board, episode)
            games.idle_moves[index] = 0 if episode.reward else games.idle_moves[index] + 1
        episode.stalled = games.idle_moves[index] >= games.idle_limit
        _observe(board, observations[index])
        for action in range(len(_WAYS)):
            ahead = neighbours[segment(board, 0), _WAYS[action]]
            masks[index, action] = not (episode.over or turns_back(board, ahead))


@inline_kernel
def _move(board: Board, episode: Episode) -> None:
    target = board.neighbours[segment(board, 0), _WAYS[episode.order]]
    if not can_enter(board, target):
        episode.over = True
        return
    advance(board, target)
    if on_apple(board):
        episode.reward, episode.over = 1, length(board) == board.area
        if not episode.over:
            key_stream(episode, episode.draws)
            place_apple(board, episode.stream)
            episode.draws += 1


@inline_kernel
def _observe(board: Board, observation: Observations) -> None:
    clear(observation)
    observation[segment(board, 0)] = 1
    for place in range(length(board)):
        observation[board.area + segment(board, place)] = (length(board) - place) / length(board)
    observation[2 * board.area + board.counters[APPLE]] = length(board) < board.area
