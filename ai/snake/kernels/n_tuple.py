"""An n-tuple network (Lucas, 2008) that values the position after a move, before any new apple is placed.

The value's log-odds are a sum: one weight for the pattern around each cell, and one for each of the move's
tuples. A move changes only the patterns at the snake's two ends, so their sum is kept as it goes.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.kernels.compiler import inline_kernel, kernel
from ai.snake.kernels.board import APPLE, WAYS, Board, Numbers, can_enter, length, segment
from ai.snake.kernels.patterns import (
    CENTRE,
    EMPTY,
    HEAD,
    TAIL,
    Patterns,
    body_code,
    lay_out,
    new_patterns,
    opposite,
    slot_of,
    upright,
)
from ai.snake.kernels.senses import Floats, ways_to_apple
from ai.snake.kernels.tuples import DISTANCE, TUPLES, read_tuples

Reals = NDArray[np.float64]

MOST_CHANGES = 6 * (CENTRE + 1)
"""A move repaints no more than six cells."""
MOST_OVERDUE = 4.0


class Network(NamedTuple):
    weights: Floats
    impatience: float
    patterns: Patterns
    slots: Numbers
    """By cell, the slot of the pattern around it."""
    total: Reals
    """The sum of those slots' weights."""
    changes: Numbers
    change_count: Numbers
    """Each slot that this move has replaced, and the slot that replaced it."""
    tuples: Numbers
    distances: Reals
    urges: Reals
    log_odds: Reals
    """These four are by way. A fatal move has log-odds of minus infinity, and a winning one of infinity."""


def new_network(weights: Floats, width: int, height: int, impatience: float = 0) -> Network:
    return Network(
        weights,
        float(impatience),
        new_patterns(width, height),
        np.zeros(width * height, np.int64),
        np.zeros(1),
        np.zeros((MOST_CHANGES, 2), np.int64),
        np.zeros(1, np.int64),
        np.zeros((WAYS, TUPLES), np.int64),
        np.zeros(WAYS),
        np.zeros(WAYS),
        np.zeros(WAYS),
    )


@kernel
def weigh_position(network: Network, board: Board, idle_moves: int) -> None:
    """Sets the log-odds of each way, for a position that the network has not followed."""
    take_in(network, board)
    weigh_moves(network, board, idle_moves)


@kernel
def take_in(network: Network, board: Board) -> None:
    lay_out(network.patterns, board)
    for cell in range(board.area):
        network.slots[cell] = slot_of(upright(network.patterns.keys[cell]))
    add_up(network)


@kernel
def add_up(network: Network) -> None:
    total = 0.0
    for slot in network.slots:
        total += network.weights[slot]
    network.total[0] = total


@inline_kernel
def weigh_moves(network: Network, board: Board, idle_moves: int) -> int:
    """Sets the log-odds of each way, and returns the best. The patterns are left for `follow` to finish."""
    network.change_count[0] = 0
    head, last = segment(board, 0), length(board) - 1
    _paint(network, head, body_code(board, 0))
    for way in range(WAYS):
        network.log_odds[way] = -np.inf
        if board.neighbours[head, way] == board.counters[APPLE]:
            wins = length(board) + 1 == board.area
            network.log_odds[way] = np.inf if wins else _weigh(network, board, way, idle_moves)
    # On any other move, the tail moves too.
    _paint(network, segment(board, last), EMPTY)
    if last:
        _paint(network, segment(board, last - 1), TAIL)
    best = 0
    for way in range(WAYS):
        cell = board.neighbours[head, way]
        if cell != board.counters[APPLE] and can_enter(board, cell):
            network.log_odds[way] = _weigh(network, board, way, idle_moves)
        if network.log_odds[way] > network.log_odds[best]:
            best = way
    return best


@inline_kernel
def follow(network: Network, board: Board, way: int) -> None:
    """Brings the patterns up to a move that was weighed and is not fatal, before the board makes it."""
    cell, last = board.neighbours[segment(board, 0), way], length(board) - 1
    if cell == board.counters[APPLE]:
        for index in range(max(last - 1, 0), last + 1):
            _paint(network, segment(board, index), body_code(board, index))
    _paint(network, cell, HEAD + way)


@inline_kernel
def value_of(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))


@inline_kernel
def times_counted(network: Network, way: int, index: int) -> float:
    return float(network.distances[way]) if index == DISTANCE else 1.0


@inline_kernel
def _weigh(network: Network, board: Board, way: int, idle_moves: int) -> float:
    patterns, weights = network.patterns, network.weights
    cell, total = board.neighbours[segment(board, 0), way], float(network.total[0])
    for place in range(CENTRE + 1):
        centre = patterns.around[cell, place]
        if centre < board.area:
            key = patterns.keys[centre] ^ patterns.words[opposite(place), HEAD + way]
            total += weights[slot_of(upright(key))]
            total -= weights[network.slots[centre]]
    network.distances[way] = read_tuples(board, patterns, way, idle_moves, network.tuples[way])
    for index in range(TUPLES):
        total += times_counted(network, way, index) * weights[network.tuples[way, index]]
    network.urges[way] = _urge(network, board, way, idle_moves)
    return total + float(network.urges[way])


@inline_kernel
def _urge(network: Network, board: Board, way: int, idle_moves: int) -> float:
    """Returns the one term that is not learnt. Without it, near ties can keep the snake going in circles."""
    usual = length(board) + board.width + board.area // board.width
    if idle_moves <= usual or not ways_to_apple(board) >> way & 1:
        return 0.0
    return network.impatience * min(idle_moves / usual - 1, MOST_OVERDUE)


@inline_kernel
def _paint(network: Network, cell: np.uint16, code: int) -> None:
    patterns, total, count = network.patterns, network.total[0], network.change_count[0]
    earlier, patterns.codes[cell] = patterns.codes[cell], code
    for place in range(CENTRE + 1):
        centre, seen_at = patterns.around[cell, place], opposite(place)
        if centre < len(patterns.keys):
            patterns.keys[centre] ^= patterns.words[seen_at, earlier] ^ patterns.words[seen_at, code]
            old, new = network.slots[centre], slot_of(upright(patterns.keys[centre]))
            total += network.weights[new]
            total -= network.weights[old]
            network.slots[centre] = new
            network.changes[count, 0], network.changes[count, 1] = old, new
            count += 1
    network.total[0], network.change_count[0] = total, count
