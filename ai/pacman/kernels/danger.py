"""A small network's estimate of the danger in a position with directional ghosts.

Its inputs say how the ghosts stand towards Pac-Man's routes, and never which maze or cell it is.
"""

from typing import Any

import numpy as np

from ai.kernels.compiler import inline_kernel, kernel
from ai.kernels.dense import dense_relu
from ai.kernels.intrinsics import trailing_zeros
from ai.pacman.kernels.game import FOOD_BYTES, Game
from ai.pacman.kernels.routes import BLOCK_SCALE, GROUPS, LONGEST, MAX_BLOCK, ROUTES, Routes
from ai.pacman.kernels.tables import FAR, SWEEP_MOVES, Tables, int64
from games.pacman.classroom import SCARED_MOVES
from games.pacman.state import MAX_GHOSTS

OPEN_BELOW = (1, 4, 12, 36, 100)
"""Routes are counted as open below each of these blocks."""
GHOSTS_SEEN = 4
GROUP_INPUTS, GHOST_INPUTS, OTHER_INPUTS = len(OPEN_BELOW) + 3, 7, 8
FIRST_GHOST_INPUT = len(GROUPS) * GROUP_INPUTS
FIRST_OTHER_INPUT = FIRST_GHOST_INPUT + GHOSTS_SEEN * GHOST_INPUTS
INPUTS = FIRST_OTHER_INPUT + OTHER_INPUTS
FIRST_UNITS, SECOND_UNITS = 64, 32

WEIGHTS = {
    "first": (INPUTS, FIRST_UNITS),
    "first_bias": (FIRST_UNITS,),
    "second": (FIRST_UNITS, SECOND_UNITS),
    "second_bias": (SECOND_UNITS,),
    "last": (SECOND_UNITS,),
    "last_bias": (1,),
}
NETWORK = np.dtype(
    [
        *((name, "f4", shape) for name, shape in WEIGHTS.items()),
        ("inputs", "f4", INPUTS),
        ("first_layer", "f4", FIRST_UNITS),
        ("second_layer", "f4", SECOND_UNITS),
        ("blocks", "u2", ROUTES),
        ("order", "i4", MAX_GHOSTS),
    ],
    align=True,
)
Network = Any
"""A record of NETWORK: the weights, and the memory that one estimate needs."""

_GROUPS = np.array([(first, last, moves, ROUTES // (last - first)) for first, last, moves in GROUPS])
_OPEN_LEVELS = len(OPEN_BELOW)
_OPEN_COUNTS = (np.arange(MAX_GHOSTS * MAX_BLOCK + 1)[:, None] < OPEN_BELOW) @ 256 ** np.arange(_OPEN_LEVELS)
"""By a route's block: a byte for each level, so that one addition counts it in all of them."""
_ROOTS = 2 * np.sqrt(np.linspace(0, 1, ROUTES + 1, dtype=np.float32))
_LOG_BLOCK = np.log1p(np.arange(MAX_BLOCK + 1, dtype=np.float32)) / 3


@kernel
def danger_of(tables: Tables, routes: Routes, network: Network, game: Game) -> float:
    """Returns the discounted chance of being caught, with Pac-Man to move. It leaves its inputs in place."""
    _describe_routes(routes, network, game, tables.rules.ghosts)
    _describe_ghosts(tables, routes, network, game)
    _describe_maze(tables, network, game)
    dense_relu(network.inputs, network.first, network.first_bias, network.first_layer)
    dense_relu(network.first_layer, network.second, network.second_bias, network.second_layer)
    logit = network.last_bias[0]
    for unit in range(SECOND_UNITS):
        logit += network.second_layer[unit] * network.last[unit]
    return float(1 / (1 + np.exp(-logit)))


@inline_kernel
def _describe_routes(routes: Routes, network: Network, game: Game, ghosts: int) -> None:
    """For each length: how many routes are open, the best, and the best that starts another way."""
    blocks, first_way, inputs = network.blocks, routes.first_way[game.pacman], network.inputs
    for route in range(len(first_way)):
        blocks[route] = 0
    for ghost in range(ghosts):
        own = routes.blocks[game.pacman, routes.pose[game.at[ghost], game.heading[ghost]]]
        # A scared ghost counts for more as its fright runs out.
        weight = max(16 - game.scared[ghost], 0)
        for route in range(len(own)):
            blocks[route] += np.uint16(own[route] * np.uint16(weight * weight)) >> 8
    for group in range(len(_GROUPS)):
        first, last, at = np.uint64(_GROUPS[group, 0]), np.uint64(_GROUPS[group, 1]), group * GROUP_INPUTS
        best, other, counts = MAX_BLOCK << 2, MAX_BLOCK, 0
        for route in range(first, last):
            best = min(best, int64(blocks[route]) << 2 | first_way[route] & 3)
            counts += _OPEN_COUNTS[blocks[route]]
        for route in range(first, last):
            other = min(other, int64(blocks[route]) | MAX_BLOCK * (first_way[route] == best & 3))
        inputs[at], inputs[at + 1] = _LOG_BLOCK[best >> 2], _LOG_BLOCK[other]
        inputs[at + 2] = 2 * routes.variety[game.pacman, group]
        for level in range(_OPEN_LEVELS):
            inputs[at + 3 + level] = _ROOTS[(counts >> 8 * level & 255) * _GROUPS[group, 3]]


@inline_kernel
def _describe_ghosts(tables: Tables, routes: Routes, network: Network, game: Game) -> None:
    """For the ghosts that can bite soonest, in order: how near each is, to him and to those before it."""
    order, here, ghosts = network.order, tables.places[game.pacman], tables.rules.ghosts
    inputs = network.inputs
    for ghost in range(ghosts):
        key, rank = max(_arrival(tables, game, ghost, game.pacman), game.scared[ghost]) << 3 | ghost, ghost
        while rank and order[rank - 1] > key:
            order[rank], rank = order[rank - 1], rank - 1
        order[rank] = key
    for index in range(FIRST_GHOST_INPUT, FIRST_OTHER_INPUT):
        inputs[index] = 0
    for rank in range(min(ghosts, GHOSTS_SEEN)):
        ghost, at = order[rank] & 7, FIRST_GHOST_INPUT + rank * GHOST_INPUTS
        cell = game.at[ghost]
        company = LONGEST
        for earlier in range(rank):
            company = min(company, tables.distance[cell, game.at[order[earlier] & 7]])
        place = tables.places[cell]
        inputs[at] = _nearness(order[rank] >> 3)
        inputs[at + 1] = _nearness(tables.distance[game.pacman, cell])
        inputs[at + 2] = _nearness(abs(place.row - here.row) + abs(place.column - here.column))
        inputs[at + 3] = _nearness(company)
        inputs[at + 4] = routes.cover[game.pacman, routes.pose[cell, game.heading[ghost]]] * (2 / BLOCK_SCALE)
        inputs[at + 5] = min(game.scared[ghost], SCARED_MOVES) * (2 / SCARED_MOVES)
        inputs[at + 6] = game.scared[ghost] > 0


@inline_kernel
def _describe_maze(tables: Tables, network: Network, game: Game) -> None:
    """His lead to a capsule, the ghosts' home, from which the eaten come back, and the room to run."""
    lead, sure_lead, steps = -SWEEP_MOVES, -SWEEP_MOVES, tables.distance[game.pacman]
    inputs, nearness = network.inputs, np.float32(0)
    for byte in range(min(len(steps) // 8 + 1, FOOD_BYTES) if game.capsules_left else 0):
        capsules = int64(game.capsules[byte])
        while capsules:
            cell, soonest, nearest = 8 * byte + trailing_zeros(capsules), SWEEP_MOVES, FAR
            capsules &= capsules - 1
            for ghost in range(tables.rules.ghosts):
                soonest = min(soonest, max(_arrival(tables, game, ghost, cell), game.scared[ghost]))
                # A ghost that is coming away from the capsule is slow to reach it, but is in his way.
                nearest = min(nearest, max(tables.distance[cell, game.at[ghost]], game.scared[ghost]))
            sure_lead = max(sure_lead, nearest - steps[cell])
            if soonest - steps[cell] > lead:
                lead, nearness = soonest - steps[cell], _nearness(steps[cell])
    inputs[FIRST_OTHER_INPUT] = lead >= 0
    inputs[FIRST_OTHER_INPUT + 1] = min(max(lead + 12, 0), 18) / 12
    inputs[FIRST_OTHER_INPUT + 2] = sure_lead >= 0
    inputs[FIRST_OTHER_INPUT + 3] = min(max(sure_lead + 12, 0), 18) / 12
    inputs[FIRST_OTHER_INPUT + 4] = nearness
    inputs[FIRST_OTHER_INPUT + 5] = _nearness(steps[tables.rules.home[0]])
    inputs[FIRST_OTHER_INPUT + 6] = min(len(steps), 400) / 200
    inputs[FIRST_OTHER_INPUT + 7] = tables.rules.ghosts / 4


@inline_kernel
def _arrival(tables: Tables, game: Game, ghost: int, cell: int) -> int:
    return trailing_zeros(tables.sweep[game.at[ghost], game.heading[ghost], cell] | 1 << SWEEP_MOVES)


@inline_kernel
def _nearness(steps: int) -> np.float32:
    return np.float32(12) / np.float32(4 + steps)
