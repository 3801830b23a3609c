"""What a hunt would bring in, found by playing it out in many futures."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.kernels.bits import trailing_zeros
from ai.kernels.compiler import bare_kernel, inline_kernel
from ai.pacman.kernels.chart import FAR, NOWHERE, STAY, Chart, wide
from ai.pacman.kernels.game import PLAYING, Game, Stack, copy, holds
from ai.pacman.kernels.moves import nearest_threat, play_round

LONGEST_HUNT = 80


class Hunt(NamedTuple):
    way: int
    """The first move."""
    capsule: int
    """The cell to go to before the chase, or NOWHERE."""
    quarry: int
    """The ghost to chase first, or NOWHERE. After that it is always the nearest."""


class Prices(NamedTuple):
    move: float
    capsule: float


@bare_kernel
def hunt_gain(
    chart: Chart, stack: Stack, hunt: Hunt, prices: Prices, futures: int, route: NDArray[np.int8]
) -> tuple[float, int]:
    """The mean points from ghosts, less what they cost, and the rounds played. `route` gets one future's."""
    total, rounds = 0.0, 0
    for future in range(futures):
        copy(stack[1], stack[0])
        gain, length = _play_out(chart, stack[1], hunt, prices, future, route)
        total, rounds = total + gain, rounds + length
    return total / futures, rounds


@bare_kernel
def _play_out(
    chart: Chart, game: Game, hunt: Hunt, prices: Prices, future: int, route: NDArray[np.int8]
) -> tuple[float, int]:
    """The hunt is called off at its best moment: after the last catch that was worth the walk."""
    pellets, capsules, way = game.pellets_left, game.capsules_left, hunt.way
    best, length = 0.0, 0
    while length < LONGEST_HUNT:
        route[length] = way
        length += 1
        play_round(chart, game, way, future)
        # A move that eats a pellet would have had to be made anyway.
        wasted = length - (pellets - game.pellets_left)
        gain = game.bounty - prices.move * wasted - prices.capsule * (capsules - game.capsules_left)
        if game.status != PLAYING:
            break
        best = gain if length == 1 else max(best, gain)
        is_stalking = hunt.capsule != NOWHERE and holds(game.capsules, hunt.capsule)
        goal = hunt.capsule if is_stalking else _meeting_place(chart, game, hunt.quarry)
        if goal == NOWHERE:
            break
        way = _way_towards(chart, game, goal)
    route[length] = NOWHERE
    return best, length


@inline_kernel
def _meeting_place(chart: Chart, game: Game, first: int) -> int:
    """Where to head off the ghost that is next to be chased."""
    steps, quarry, nearest = chart.distance[game.pacman], NOWHERE, FAR
    for ghost in range(chart.terms.ghosts):
        gap = steps[game.at[ghost]]
        if game.scared[ghost] and 2 * gap <= 3 * game.scared[ghost]:
            gap = -1 if ghost == first else gap
            if gap < nearest:
                quarry, nearest = ghost, gap
    if quarry == NOWHERE:
        return NOWHERE
    cell, heading = game.at[quarry], wide(game.heading[quarry])
    if game.halfway[quarry]:
        cell = chart.places[cell].to[heading]
    for _ in range(steps[cell] // 3):
        ways = chart.places[cell].onward[heading]
        if ways & ways - 1:
            break
        heading = trailing_zeros(ways)
        cell = chart.places[cell].to[heading]
    return int(cell)


@inline_kernel
def _way_towards(chart: Chart, game: Game, goal: int) -> int:
    """Greedy, but shy of live ghosts, and of food that is being saved."""
    place, best, cheapest = chart.places[game.pacman], STAY, 4 * FAR
    for way in range(STAY):
        if place.exits >> way & 1:
            cell = place.to[way]
            cost = 2 * chart.distance[goal, cell] + (way == game.facing ^ 1)
            if holds(game.capsules, cell):
                cost += 0 if cell == goal else 6
            elif nearest_threat(chart, game, cell) <= 1:
                cost += 100
            elif game.pellets_left == 1 and holds(game.pellets, cell):
                cost += 50
            if cost < cheapest:
                best, cheapest = way, cost
    return best
