"""Self-play with TD(lambda) and temporal-coherence rates (Jaśkowski, 2018). It compiles for a GPU too."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.kernels.compiler import inline_kernel, kernel
from ai.twenty48.kernels.board import MOVES, Slides, fold, slide, spawn
from ai.twenty48.kernels.lanes import BATCH_MOVES, PLAYED, Lane, begin, choose_next_board
from ai.twenty48.kernels.network import (
    FINALE,
    GENERAL,
    LOOKUPS,
    MAX_WEIGHT,
    evaluate,
    indexes,
    symmetries,
    value_of,
)

TRACE_DECAY = 0.5

WEIGHT, NET_ERROR, GROSS_ERROR = range(3)
"""An entry: a weight, the sum of the errors that it has met, and the sum of their sizes."""


class Learner(NamedTuple):
    slides: Slides
    entries: NDArray[np.float32]
    """By network, a row for each weight, so that one fetch from memory brings all that an update needs."""
    rate: float
    rehearsals: int
    finales: int


@inline_kernel
def _best_move(learner: Learner, network: int, board: int) -> tuple[int, int]:
    """Returns the board after the move that the network likes best, or 0 if there is none, and the points."""
    best, best_points, best_value = 0, 0, -np.inf
    for move in range(MOVES):
        moved, points = slide(learner.slides, board, move)
        if moved != board:
            value = points + value_of(learner.entries[:, :, WEIGHT], network, moved)
            if value > best_value:
                best, best_points, best_value = moved, points, value
    return best, best_points


@inline_kernel
def _learn(learner: Learner, network: int, board: int, target: float) -> float:
    """Moves the board's value towards `target`, and returns the new value."""
    entries = learner.entries[network]
    value = evaluate(entries[:, WEIGHT], board)
    error = np.float32(target - value)
    share = np.float32(error * learner.rate / LOOKUPS)
    one, limit = np.float32(1), np.float32(MAX_WEIGHT)
    for view in symmetries(board):
        for index in indexes(view):
            # A weight whose errors have cancelled out is near its mark, so it moves less.
            net, gross = entries[index, NET_ERROR], entries[index, GROSS_ERROR]
            change = share * min(one, (abs(net) + one) / (gross + one))
            entries[index, WEIGHT] = max(-limit, min(limit, entries[index, WEIGHT] + change))
            entries[index, NET_ERROR], entries[index, GROSS_ERROR] = net + error, gross + abs(error)
            value += change
    return value


@kernel
def train(learner: Learner, lane: Lane, tally: NDArray[np.int64]) -> None:
    """Plays one batch, and then learns from it backwards."""
    if not lane["board"]:
        begin(lane, learner.finales)
    network = FINALE if lane["finale"] else GENERAL

    board, played = fold(lane["board"]), 0
    while board and board == fold(board) and played < BATCH_MOVES:
        lane["trail"][played] = board
        board, points = _best_move(learner, network, spawn(board, lane["stream"]))
        lane["points"][played] = points
        lane["score"] += points
        played += 1
    lane["board"] = board
    tally[PLAYED] += played

    target = value_of(learner.entries[:, :, WEIGHT], network, board) if board else 0.0
    for step in range(played - 1, -1, -1):
        target += lane["points"][step]
        learnt = _learn(learner, network, lane["trail"][step], target)
        target = TRACE_DECAY * target + (1 - TRACE_DECAY) * learnt
    choose_next_board(lane, tally, learner.rehearsals)


@kernel
def train_in_turn(
    learner: Learner, lanes: NDArray[np.void], tallies: NDArray[np.int64], batches: int
) -> None:
    for index in range(len(lanes)):
        for _ in range(batches):
            train(learner, lanes[index], tallies[index])
