"""Single moves and whole rounds, under whichever rules the chart has."""

import numpy as np

from ai.kernels.bits import popcount
from ai.kernels.chance import mix
from ai.kernels.compiler import bare_kernel, inline_kernel
from ai.pacman.kernels import arcade, classroom
from ai.pacman.kernels.chart import FAR, STAY, WAYS, Chart, wide
from ai.pacman.kernels.game import PLAYING, Game
from games.pacman.classroom import PURPOSE
from games.pacman.layouts import MAX_OPEN_CELLS
from games.pacman.state import MAX_GHOSTS


@inline_kernel
def move_pacman(chart: Chart, game: Game, way: int) -> None:
    if way != STAY:
        game.pacman, game.facing = chart.places[game.pacman].to[way], way
    game.idle_moves += 1
    if chart.terms.arcade:
        arcade.feed_pacman(chart, game)
    else:
        classroom.feed_pacman(chart, game)


@inline_kernel
def ghost_ways(chart: Chart, game: Game, ghost: int) -> tuple[int, int]:
    """The ways that a ghost may take, and those among them that it favours."""
    if chart.terms.arcade:
        ways = arcade.ghost_ways(chart, game, ghost)
        return ways, ways
    return classroom.ghost_ways(chart, game, ghost)


@inline_kernel
def odds_of(way: int, ways: int, favoured: int) -> float:
    spread = (1 - PURPOSE) * (ways >> way & 1) / popcount(ways)
    return spread + PURPOSE * (favoured >> way & 1) / popcount(favoured)


@inline_kernel
def move_ghost(chart: Chart, game: Game, ghost: int, way: int) -> None:
    if chart.terms.arcade:
        arcade.move_ghost(chart, game, ghost, way)
    else:
        classroom.move_ghost(chart, game, ghost, way)


@inline_kernel
def pick_way(ways: int, dice: int) -> int:
    """One of the ways, evenly, by the lowest 16 bits of the dice."""
    return int(_NTH_WAY[ways, (dice & 0xFFFF) * popcount(ways) >> 16])


_NTH_WAY = np.array(
    [([way for way in range(WAYS) if ways >> way & 1] + [STAY] * WAYS)[:WAYS] for ways in range(2**WAYS)]
)


@bare_kernel
def play_round(chart: Chart, game: Game, way: int, future: int) -> int:
    """Plays one of many numbered futures, and returns how many single moves that took.

    A future fixes each ghost's luck at each junction, so plans that are tried in the same futures differ
    by their merit alone, and a plan keeps its worth from one move to the next.
    """
    move_pacman(chart, game, way)
    for ghost in range(chart.terms.ghosts):
        if game.status != PLAYING:
            return 1 + ghost
        ways, favoured = ghost_ways(chart, game, ghost)
        dice = wide(mix(np.uint64((future * MAX_GHOSTS + ghost) * MAX_OPEN_CELLS + game.at[ghost])))
        is_purposeful = (dice >> 16 & 0xFFFF) < PURPOSE * 2**16
        move_ghost(chart, game, ghost, pick_way(favoured if is_purposeful else ways, dice))
    return 1 + int(chart.terms.ghosts)


@inline_kernel
def nearest_threat(chart: Chart, game: Game, cell: int) -> int:
    """Steps to the closest ghost that bites, or is about to."""
    nearest = FAR
    for ghost in range(chart.terms.ghosts):
        if game.scared[ghost] <= 1 and not game.eyes[ghost]:
            nearest = min(nearest, chart.distance[cell, game.at[ghost]])
    return nearest
