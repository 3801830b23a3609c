"""Many games of Pac-Man at once, for the vector environment.

The champion's kernels play a round. This adds what they leave out: the game's own dice, lives and levels.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.gym.kernels.episodes import RESTART, Episode, Episodes, Masks, Observations, clear, key_stream
from ai.kernels.chance import Stream, pick_index, random
from ai.kernels.compiler import inline_kernel, kernel
from ai.kernels.intrinsics import copy_record, popcount, trailing_zeros
from ai.pacman.encoding import LONG_FRIGHT, observe
from ai.pacman.kernels.game import CAUGHT, CLEARED, GAME, PLAYING, Game, Stack, pack
from ai.pacman.kernels.moves import ghost_ways, move_ghost, move_pacman, odds_of
from ai.pacman.kernels.tables import RULE_VALUES, STAY, WAYS, Tables, graph_of, int64, tables_of
from games.pacman.arcade import EXTRA_LIFE_SCORE, line_up
from games.pacman.levels import level_of
from games.pacman.position import opening
from games.pacman.rules import IDLE_LIMIT
from games.pacman.state import CELL_CENTRE, State

Progress = Any
"""A record of _PROGRESS."""
_PROGRESS = np.dtype([("lives", "i8"), ("level", "i8")])
_PELLETS, _CAPSULES, _PACMAN, _FRIGHT, _GHOSTS = range(2, 7)
"""The planes that follow those of walls and doors."""


class Games(NamedTuple):
    games: Stack
    progress: NDArray[np.void]
    starts: Stack
    """How an episode starts, and then how each level does."""
    start_lives: int
    start_level: int
    start_draws: int
    tables: Tables
    rules: NDArray[np.void]
    """By level, from 1."""
    walls_and_doors: Observations
    spots: NDArray[np.uint32]
    """Each open cell's index in a plane."""


def allocate(start: State, is_opening: bool, count: int) -> Games:
    levels = [_level_start(start, level) for level in range(1, start.levels + 1)]
    starts = np.zeros(1 + len(levels), GAME)
    for index, state in enumerate([start, *levels]):
        pack(state, starts[index:])
    return Games(
        np.zeros(count, GAME),
        np.zeros(count, _PROGRESS),
        starts,
        start.lives,
        start.level,
        start.draws,
        tables_of(start),
        np.array([tables_of(state).rules for state in (start, *levels)], RULE_VALUES),
        observe(start, 0)[:_PELLETS].flatten(),
        graph_of(start.board, start.rules == "arcade").bit_of.astype(np.uint32),
    )


def _level_start(start: State, level: int) -> State:
    if start.refill is None:
        return start
    first = opening(start.refill, start.rules, start.ghost_policy, len(start.ghosts), start.levels)
    return first._replace(level=level, ghosts=line_up(start.board, level_of(level).waits, len(start.ghosts)))


@kernel
def step(games: Games, episodes: Episodes, observations: Observations, masks: Masks) -> None:
    places, distance, sweep, _ = games.tables
    for index in range(len(episodes)):
        episode, game, progress = episodes[index], games.games[index], games.progress[index]
        if episode.order == RESTART:
            copy_record(game, games.starts[0])
            progress.lives, progress.level = games.start_lives, games.start_level
            episode.draws = games.start_draws
        tables = Tables(places, distance, sweep, games.rules[progress.level])
        if episode.order >= 0 and game.status == PLAYING:
            _play_round(tables, game, progress, episode)
        elif episode.order >= 0:
            _set_up_again(tables, games.starts, game, progress)
        has_won = game.status == CLEARED and progress.level == len(games.starts) - 1
        episode.over, episode.stalled = has_won or progress.lives == 0, game.idle_moves >= IDLE_LIMIT

        ways = 1 << STAY | (places[game.pacman].exits if game.status == PLAYING else 0)
        for way in range(WAYS):
            masks[index, way] = 0 if episode.over else ways >> way & 1
        _observe(games, tables, game, observations[index])


@inline_kernel
def _play_round(tables: Tables, game: Game, progress: Progress, episode: Episode) -> None:
    before, stream = game.score, episode.stream
    key_stream(episode, episode.draws)
    move_pacman(tables, game, episode.order)
    for ghost in range(tables.rules.ghosts):
        if game.status != PLAYING:
            break
        ways, favoured = ghost_ways(tables, game, ghost)
        way = trailing_zeros(ways)
        if ways & ways - 1:
            way = _choose_way(ways, favoured, tables.rules.directional and not tables.rules.arcade, stream)
            episode.draws += 1
        move_ghost(tables, game, ghost, way)
    episode.reward = game.score - before
    progress.lives += tables.rules.arcade and before < EXTRA_LIFE_SCORE <= game.score
    progress.lives -= game.status == CAUGHT


@inline_kernel
def _choose_way(ways: int, favoured: int, is_directional: bool, stream: Stream) -> int:
    """Chooses as the rules do, draw for draw."""
    left = ways
    if is_directional:
        share = random(stream) - odds_of(trailing_zeros(left), ways, favoured)
        while share >= 0 and left & left - 1:
            left &= left - 1
            share -= odds_of(trailing_zeros(left), ways, favoured)
    else:
        for _ in range(pick_index(stream, popcount(ways))):
            left &= left - 1
    return trailing_zeros(left)


@inline_kernel
def _set_up_again(tables: Tables, starts: Stack, game: Game, progress: Progress) -> None:
    if game.pellets_left + game.capsules_left == 0:
        score = game.score
        progress.level += 1
        copy_record(game, starts[progress.level])
        game.score = score
        return
    game.pacman, game.facing, game.status = starts[progress.level].pacman, STAY, PLAYING
    game.idle_moves = game.clock = game.ghosts_eaten = game.fruit = 0
    for ghost in range(tables.rules.ghosts):
        game.at[ghost], game.heading[ghost], game.progress[ghost] = (
            tables.rules.home[ghost],
            STAY,
            CELL_CENTRE,
        )
        game.scared[ghost] = game.reversing[ghost] = game.eyes[ghost] = 0
        if tables.places[game.at[ghost]].way_out == STAY:
            game.waiting[ghost] = 0


@inline_kernel
def _observe(games: Games, tables: Tables, game: Game, observation: Observations) -> None:
    fixed, spots = games.walls_and_doors, games.spots
    area = len(fixed) // _PELLETS
    for spot in range(len(fixed)):
        observation[spot] = fixed[spot]
    clear(observation[len(fixed) :])
    _mark_food(game.pellets, spots, observation[_PELLETS * area :])
    _mark_food(game.capsules, spots, observation[_CAPSULES * area :])
    observation[_PACMAN * area + spots[game.pacman]] = 1
    for ghost in range(tables.rules.ghosts):
        cell, heading = game.at[ghost], game.heading[ghost]
        for _ in range(0 if game.eyes[ghost] else 1 + game.halfway[ghost]):
            observation[(_GHOSTS + heading) * area + spots[cell]] = 1
            observation[_FRIGHT * area + spots[cell]] = min(game.scared[ghost] / LONG_FRIGHT, 1)
            cell = tables.places[cell].to[heading]


@inline_kernel
def _mark_food(food: NDArray[np.uint8], spots: NDArray[np.uint32], plane: Observations) -> None:
    for byte in range((len(spots) + 7) // 8):
        cells = int64(food[byte])
        while cells:
            plane[spots[np.uint64(8 * byte + trailing_zeros(cells))]] = 1
            cells &= cells - 1
