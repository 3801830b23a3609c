"""What a hunt would bring in, found by playing it out in many futures."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.kernels.compiler import inline_kernel, kernel
from ai.kernels.intrinsics import copy_record, trailing_zeros
from ai.pacman.kernels.game import PLAYING, Game, Stack, holds
from ai.pacman.kernels.moves import nearest_threat, play_round
from ai.pacman.kernels.tables import FAR, NOWHERE, STAY, Tables, int64

MAX_HUNT_MOVES = 80


class Hunt(NamedTuple):
    way: int
    """The first move."""
    capsule: int
    """The cell to go to before the chase, or NOWHERE."""
    prey: int
    """The ghost to chase first, or NOWHERE. After that it is always the nearest."""


class Prices(NamedTuple):
    move: float
    capsule: float


@kernel
def hunt_gain(
    tables: Tables, stack: Stack, hunt: Hunt, prices: Prices, futures: int, route: NDArray[np.int8]
) -> tuple[float, int]:
    """Returns the mean net points from ghosts, and the rounds played. `route` gets one future's moves."""
    total, rounds = 0.0, 0
    for future in range(futures):
        copy_record(stack[1], stack[0])
        gain, length = _play_out(tables, stack[1], hunt, prices, future, route)
        total, rounds = total + gain, rounds + length
    return total / futures, rounds


@kernel
def _play_out(
    tables: Tables, game: Game, hunt: Hunt, prices: Prices, future: int, route: NDArray[np.int8]
) -> tuple[float, int]:
    """Returns one future's gain, counted up to the last catch that was worth the walk, and its rounds."""
    pellets, capsules, way = game.pellets_left, game.capsules_left, hunt.way
    best, length = 0.0, 0
    while length < MAX_HUNT_MOVES:
        route[length] = way
        length += 1
        play_round(tables, game, way, future)
        # A move that eats a pellet would have had to be made anyway.
        wasted = length - (pellets - game.pellets_left)
        gain = game.bounty - prices.move * wasted - prices.capsule * (capsules - game.capsules_left)
        if game.status != PLAYING:
            break
        best = gain if length == 1 else max(best, gain)
        is_stalking = hunt.capsule != NOWHERE and holds(game.capsules, hunt.capsule)
        goal = hunt.capsule if is_stalking else _meeting_place(tables, game, hunt.prey)
        if goal == NOWHERE:
            break
        way = _way_towards(tables, game, goal)
    route[length] = NOWHERE
    return best, length


@inline_kernel
def _meeting_place(tables: Tables, game: Game, first: int) -> int:
    """Returns where to head off the ghost that is next to be chased."""
    steps, prey, nearest = tables.distance[game.pacman], NOWHERE, FAR
    for ghost in range(tables.rules.ghosts):
        gap = steps[game.at[ghost]]
        if game.scared[ghost] and 2 * gap <= 3 * game.scared[ghost]:
            gap = -1 if ghost == first else gap
            if gap < nearest:
                prey, nearest = ghost, gap
    if prey == NOWHERE:
        return NOWHERE
    cell, heading = game.at[prey], int64(game.heading[prey])
    if game.halfway[prey]:
        cell = tables.places[cell].to[heading]
    for _ in range(steps[cell] // 3):
        ways = tables.places[cell].onward[heading]
        if ways & ways - 1:
            break
        heading = trailing_zeros(ways)
        cell = tables.places[cell].to[heading]
    return int(cell)


@inline_kernel
def _way_towards(tables: Tables, game: Game, goal: int) -> int:
    """Returns the way nearest to the goal, avoiding live ghosts and food that is being saved."""
    place, best, cheapest = tables.places[game.pacman], STAY, 4 * FAR
    for way in range(STAY):
        if place.exits >> way & 1:
            cell = place.to[way]
            cost = 2 * tables.distance[goal, cell] + (way == game.facing ^ 1)
            if holds(game.capsules, cell):
                cost += 0 if cell == goal else 6
            elif nearest_threat(tables, game, cell) <= 1:
                cost += 100
            elif game.pellets_left == 1 and holds(game.pellets, cell):
                cost += 50
            if cost < cheapest:
                best, cheapest = way, cost
    return best
