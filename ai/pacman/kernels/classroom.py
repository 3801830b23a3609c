"""`games.pacman.classroom`, one mover at a time."""

from ai.kernels.compiler import inline_kernel
from ai.pacman.kernels.game import CAUGHT, CLEARED, Game, holds, take
from ai.pacman.kernels.tables import DOWN, LEFT, RIGHT, STAY, UP, Tables
from games.pacman.classroom import DEATH_POINTS, SCARED_MOVES, WIN_POINTS
from games.pacman.state import GHOST_POINTS, PELLET_POINTS


@inline_kernel
def move_pacman(tables: Tables, game: Game, way: int) -> None:
    game.pacman = tables.places[game.pacman].to[way]
    feed_pacman(tables, game)


@inline_kernel
def feed_pacman(tables: Tables, game: Game) -> None:
    game.score -= 1
    if holds(game.pellets, game.pacman):
        take(game.pellets, game.pacman)
        game.pellets_left -= 1
        game.score += PELLET_POINTS
        game.idle_moves = 0
        if game.pellets_left == 0:
            game.score += WIN_POINTS
            game.status = CLEARED
    elif holds(game.capsules, game.pacman):
        take(game.capsules, game.pacman)
        game.capsules_left -= 1
        game.idle_moves = 0
        for ghost in range(tables.rules.ghosts):
            game.scared[ghost] = SCARED_MOVES
    for ghost in range(tables.rules.ghosts):
        _meet(tables, game, ghost)


@inline_kernel
def ghost_ways(tables: Tables, game: Game, ghost: int) -> tuple[int, int]:
    if game.halfway[ghost]:
        return 1 << game.heading[ghost], 1 << game.heading[ghost]
    place = tables.places[game.at[ghost]]
    ways = int(place.onward[game.heading[ghost]])
    if not tables.rules.directional:
        return ways, ways
    goal = tables.places[game.pacman]
    closer = (goal.row < place.row) << UP | (goal.row > place.row) << DOWN
    closer |= (goal.column < place.column) << LEFT | (goal.column > place.column) << RIGHT
    best = ways & ~closer if game.scared[ghost] else ways & closer
    return ways, best if best else ways


@inline_kernel
def move_ghost(tables: Tables, game: Game, ghost: int, way: int) -> None:
    game.heading[ghost] = way
    arrives = True
    if game.scared[ghost]:
        game.scared[ghost] -= 1
        snaps_forward = game.scared[ghost] == 0 and (way == UP or way == RIGHT)  # noqa: SIM109
        arrives = game.halfway[ghost] or snaps_forward
        game.halfway[ghost] = not arrives and game.scared[ghost] > 0
    if arrives:
        game.at[ghost] = tables.places[game.at[ghost]].to[way]
    _meet(tables, game, ghost)


@inline_kernel
def _meet(tables: Tables, game: Game, ghost: int) -> None:
    ahead = tables.places[game.at[ghost]].to[game.heading[ghost]] if game.halfway[ghost] else game.at[ghost]
    if game.pacman != game.at[ghost] and game.pacman != ahead:
        return
    if game.scared[ghost]:
        game.score += GHOST_POINTS
        game.bounty += GHOST_POINTS
        game.at[ghost], game.heading[ghost] = tables.rules.home[ghost], STAY
        game.scared[ghost], game.halfway[ghost] = 0, False
    elif game.status != CLEARED:
        game.score -= DEATH_POINTS
        game.status = CAUGHT
