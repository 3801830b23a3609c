"""Single moves and whole rounds, under whichever rules the tables hold."""

import numpy as np

from ai.kernels.chance import mix
from ai.kernels.compiler import inline_kernel, kernel
from ai.kernels.intrinsics import popcount
from ai.pacman.kernels import arcade, classroom
from ai.pacman.kernels.game import PLAYING, Game
from ai.pacman.kernels.tables import FAR, STAY, WAYS, Tables, int64
from games.pacman.classroom import PURPOSE
from games.pacman.layouts import MAX_OPEN_CELLS
from games.pacman.state import MAX_GHOSTS


@inline_kernel
def move_pacman(tables: Tables, game: Game, way: int) -> None:
    if way != STAY:
        game.pacman, game.facing = tables.places[game.pacman].to[way], way
    game.idle_moves += 1
    if tables.rules.arcade:
        arcade.feed_pacman(tables, game)
    else:
        classroom.feed_pacman(tables, game)


@inline_kernel
def ghost_ways(tables: Tables, game: Game, ghost: int) -> tuple[int, int]:
    """Returns the ways that a ghost may take, and those among them that it favours."""
    if tables.rules.arcade:
        ways = arcade.ghost_ways(tables, game, ghost)
        return ways, ways
    return classroom.ghost_ways(tables, game, ghost)


@inline_kernel
def odds_of(way: int, ways: int, favoured: int) -> float:
    spread = (1 - PURPOSE) * (ways >> way & 1) / popcount(ways)
    return spread + PURPOSE * (favoured >> way & 1) / popcount(favoured)


@inline_kernel
def move_ghost(tables: Tables, game: Game, ghost: int, way: int) -> None:
    if tables.rules.arcade:
        arcade.move_ghost(tables, game, ghost, way)
    else:
        classroom.move_ghost(tables, game, ghost, way)


@inline_kernel
def pick_way(ways: int, dice: int) -> int:
    """Returns one of the ways, evenly, by the lowest 16 bits of the dice."""
    return int(_NTH_WAY[ways, (dice & 0xFFFF) * popcount(ways) >> 16])


_NTH_WAY = np.array(
    [([way for way in range(WAYS) if ways >> way & 1] + [STAY] * WAYS)[:WAYS] for ways in range(2**WAYS)]
)


@kernel
def play_round(tables: Tables, game: Game, way: int, future: int) -> int:
    """Plays one of many numbered futures, and returns how many single moves that took.

    A future fixes each ghost's luck at each junction, so plans that are tried in the same futures differ
    by their merit alone, and a plan keeps its worth from one move to the next.
    """
    move_pacman(tables, game, way)
    for ghost in range(tables.rules.ghosts):
        if game.status != PLAYING:
            return 1 + ghost
        ways, favoured = ghost_ways(tables, game, ghost)
        dice = int64(mix(np.uint64((future * MAX_GHOSTS + ghost) * MAX_OPEN_CELLS + game.at[ghost])))
        is_purposeful = (dice >> 16 & 0xFFFF) < PURPOSE * 2**16
        move_ghost(tables, game, ghost, pick_way(favoured if is_purposeful else ways, dice))
    return 1 + int(tables.rules.ghosts)


@inline_kernel
def nearest_threat(tables: Tables, game: Game, cell: int) -> int:
    """Returns the steps to the closest ghost that bites, or is about to."""
    nearest = FAR
    for ghost in range(tables.rules.ghosts):
        if game.scared[ghost] <= 1 and not game.eyes[ghost]:
            nearest = min(nearest, tables.distance[cell, game.at[ghost]])
    return nearest
