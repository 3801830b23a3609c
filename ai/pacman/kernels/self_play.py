"""Short games from random positions, which give the danger network its examples."""

import numpy as np
from numpy.typing import NDArray

from ai.kernels.chance import Stream, pick_index, random
from ai.kernels.compiler import inline_kernel, kernel
from ai.kernels.intrinsics import copy_record
from ai.pacman.kernels import classroom
from ai.pacman.kernels.danger import INPUTS, danger_of
from ai.pacman.kernels.game import PLAYING, Game
from ai.pacman.kernels.lookahead import DISCOUNT, Lookahead, learnt_risk
from ai.pacman.kernels.moves import pick_way
from ai.pacman.kernels.routes import Routes
from ai.pacman.kernels.tables import STAY, WAYS, Tables
from games.pacman.classroom import PURPOSE

MAX_MOVES = 150
TRACE = 0.85
"""The lambda of TD(lambda)."""
MOVE_PRICE = 0.002
"""The most risk that he takes to come a step nearer to his goal."""
CAPSULE_PRICE = 0.01

EXAMPLE = np.dtype([("inputs", "f4", INPUTS), ("guess", "f4"), ("target", "f4")])


@kernel
def play_examples(
    tables: Tables,
    routes: Routes,
    memory: Lookahead,
    start: Game,
    floor: NDArray[np.intp],
    stream: Stream,
    examples: NDArray[np.void],
) -> int:
    """Fills `examples`, one for each move, and returns how often he was caught."""
    game, count, caught = memory.stack[0], 0, 0
    while count < len(examples):
        copy_record(game, start)
        game.pacman = goal = floor[pick_index(stream, len(floor))]
        for ghost in range(tables.rules.ghosts):
            game.at[ghost] = floor[pick_index(stream, len(floor))]
        memory.counts.search += 1
        first, price = count, MOVE_PRICE * random(stream)
        while game.status == PLAYING and count < min(first + MAX_MOVES, len(examples)):
            example = examples[count]
            example.guess = danger_of(tables, routes, memory.network, game)
            for index in range(INPUTS):
                example.inputs[index] = memory.network.inputs[index]
            if goal == game.pacman:
                goal = floor[pick_index(stream, len(floor))]
            way, example.target = _choose(tables, routes, memory, goal, price)
            _play(tables, game, way, stream)
            count += 1
        caught += game.status != PLAYING
        # Each target is already a mean over the ghosts' choices, so later moves add only their errors.
        for later in range(count - 1, first, -1):
            examples[later - 1].target += TRACE * DISCOUNT * (examples[later].target - examples[later].guess)
    return caught


@inline_kernel
def _choose(tables: Tables, routes: Routes, memory: Lookahead, goal: int, price: float) -> tuple[int, float]:
    """Returns the move that best trades risk for progress to the goal or a scared ghost, and its risk."""
    game, best, cheapest, best_risk = memory.stack[0], STAY, np.inf, 0.0
    place = tables.places[game.pacman]
    for ghost in range(tables.rules.ghosts):
        if tables.distance[game.pacman, game.at[ghost]] < game.scared[ghost] // 2:
            goal = game.at[ghost]
    for way in range(WAYS):
        if way == STAY or place.exits >> way & 1:
            risk = learnt_risk(tables, routes, memory, way, 0.0)
            spent = game.capsules_left - memory.stack[1].capsules_left
            cost = risk + price * tables.distance[goal, place.to[way]] + CAPSULE_PRICE * spent
            if cost < cheapest:
                best, cheapest, best_risk = way, cost, risk
    return best, best_risk


@inline_kernel
def _play(tables: Tables, game: Game, way: int, stream: Stream) -> None:
    classroom.move_pacman(tables, game, way)
    for ghost in range(tables.rules.ghosts):
        if game.status == PLAYING:
            ways, favoured = classroom.ghost_ways(tables, game, ghost)
            ways = favoured if random(stream) < PURPOSE else ways
            classroom.move_ghost(tables, game, ghost, pick_way(ways, pick_index(stream, 2**16)))
