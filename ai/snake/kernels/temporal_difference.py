"""TD(lambda) (Sutton, 1988) for the n-tuple network, with the steps of AdaGrad (Duchi et al., 2011).

It learns from a short batch of moves at a time. Most patterns last through a whole batch, so the batch lists
when each weight came into the sum and when it left, and a move costs about the same on any board.
"""

import math
from typing import NamedTuple

import numpy as np

from ai.kernels.compiler import inline_kernel, kernel
from ai.snake.kernels.board import Numbers
from ai.snake.kernels.n_tuple import (
    MOST_CHANGES,
    Network,
    Reals,
    add_up,
    follow,
    take_in,
    times_counted,
    value_of,
    weigh_moves,
)
from ai.snake.kernels.patterns import SLOTS
from ai.snake.kernels.practice import (
    ATE,
    GAMES,
    IDLE_MOVES,
    IS_RUNNING,
    STARVED,
    Practice,
    play_turn,
    start_game,
)
from ai.snake.kernels.senses import Floats
from ai.snake.kernels.tuples import TUPLES
from games.snake.state import MAX_SIDE

BATCH_MOVES = 32
APPLE_SHARE = 0.02
"""An apple earns this share of a win at once, and what follows it counts for the rest."""
MOVES, TERMS = range(2)
_SLOT, _SINCE, _UNTIL = range(3)
_STRAIGHT = 1
_LEAST_SQUARES = 0.1
_MOST_TERMS = MAX_SIDE**2 + BATCH_MOVES * (2 * MOST_CHANGES + TUPLES)


class Rates(NamedTuple):
    """With no learning rate, it is an exam."""

    learning_rate: float
    discount: float
    trace_decay: float
    seed: int


class Batch(NamedTuple):
    counts: Numbers
    values: Reals
    rewards: Reals
    errors_before: Reals
    """By move, the sum of the errors of the moves before it."""
    terms: Numbers
    """By term, a weight's slot, the move with which it begins to count, and the move with which it stops."""
    times: Reals
    """By term, how many times it counts. A pattern that goes is cancelled by a term that counts -1 times."""
    gradient: Floats
    squares: Floats
    """By slot, the sum of its squared gradients over all batches."""


def new_batch(squares: Floats) -> Batch:
    return Batch(
        np.zeros(2, np.int64),
        np.zeros(BATCH_MOVES),
        np.zeros(BATCH_MOVES),
        np.zeros(BATCH_MOVES + 1),
        np.zeros((_MOST_TERMS, 3), np.int64),
        np.zeros(_MOST_TERMS),
        np.zeros(SLOTS, np.float32),
        squares,
    )


@kernel
def play_game(practice: Practice, network: Network, batch: Batch, rates: Rates, moves: int) -> int:
    """Plays on until the game is over, but for `moves` moves at most. Returns how many it made."""
    board, counters = practice.senses.board, practice.counters
    if not counters[IS_RUNNING]:
        start_game(practice, rates.seed, counters[GAMES])
        take_in(network, board)
    made = 0
    while made < moves and counters[IS_RUNNING]:
        move = batch.counts[MOVES]
        if move == 0:
            for slot in network.slots:
                _note(batch, slot, 1.0, 0, BATCH_MOVES)
        way = weigh_moves(network, board, counters[IDLE_MOVES])
        if math.isfinite(network.log_odds[way]):
            follow(network, board, way)
            _note_move(batch, network, way, move)
        event = play_turn(practice, way, _STRAIGHT)
        batch.values[move] = 0.0 if event == STARVED else value_of(network.log_odds[way])
        batch.rewards[move] = APPLE_SHARE * (event == ATE)
        batch.counts[MOVES] += 1
        made += 1
        if batch.counts[MOVES] == BATCH_MOVES or not counters[IS_RUNNING]:
            if rates.learning_rate:
                _find_errors(batch, rates)
                _step(batch, network.weights, rates.learning_rate)
                add_up(network)
            batch.counts[MOVES] = batch.counts[TERMS] = 0
    return made


@inline_kernel
def _note(batch: Batch, slot: int, times: float, since: int, until: int) -> None:
    if slot:
        term = batch.counts[TERMS]
        batch.terms[term, _SLOT], batch.times[term] = slot, times
        batch.terms[term, _SINCE], batch.terms[term, _UNTIL] = since, until
        batch.counts[TERMS] += 1


@inline_kernel
def _note_move(batch: Batch, network: Network, way: int, move: int) -> None:
    for change in range(network.change_count[0]):
        _note(batch, network.changes[change, 0], -1.0, move, BATCH_MOVES)
        _note(batch, network.changes[change, 1], 1.0, move, BATCH_MOVES)
    for index in range(TUPLES):
        _note(batch, network.tuples[way, index], times_counted(network, way, index), move, move + 1)


@kernel
def _find_errors(batch: Batch, rates: Rates) -> None:
    """Holds each move's value against its lambda-return. The last move has none, and is only a target."""
    last, errors = batch.counts[MOVES] - 1, batch.errors_before
    for move in range(BATCH_MOVES + 1):
        errors[move] = 0
    later = batch.values[last]
    for move in range(last - 1, -1, -1):
        target = batch.rewards[move] + (1 - batch.rewards[move]) * rates.discount * later
        errors[move + 1] = target - batch.values[move]
        later = rates.trace_decay * target + (1 - rates.trace_decay) * batch.values[move]
    for move in range(BATCH_MOVES):
        errors[move + 1] += errors[move]


@kernel
def _step(batch: Batch, weights: Floats, learning_rate: float) -> None:
    errors, terms = batch.errors_before, batch.terms
    for term in range(batch.counts[TERMS]):
        error = errors[terms[term, _UNTIL]] - errors[terms[term, _SINCE]]
        batch.gradient[terms[term, _SLOT]] += batch.times[term] * error
    for term in range(batch.counts[TERMS]):
        slot = terms[term, _SLOT]
        gradient = batch.gradient[slot]
        if gradient != 0:
            batch.gradient[slot] = 0
            batch.squares[slot] += gradient * gradient
            weights[slot] += learning_rate * gradient / math.sqrt(batch.squares[slot] + _LEAST_SQUARES)
