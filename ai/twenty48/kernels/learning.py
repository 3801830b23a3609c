"""Self-play with TD(lambda) and temporal-coherence rates (Jaśkowski, 2018). It compiles for a GPU too."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.kernels.compiler import bare_kernel, inline_kernel
from ai.twenty48.kernels.board import MOVES, Slides, fold, slide, spawn
from ai.twenty48.kernels.network import LOOKUPS, evaluate, indexes, symmetries

STRETCH = 64
"""Moves played between two lessons."""
TRACE_DECAY = 0.5
BOOKMARK_STRETCHES = 3
REHEARSAL_STRETCHES = 8

WEIGHT, NET_ERROR, GROSS_ERROR = range(3)
"""An entry: a weight, the sum of the errors that it has met, and the sum of their sizes."""

LANE = np.dtype(
    [
        ("stream", np.uint64, (1,)),
        ("board", np.int64),  # After a move and before the new tile; 0 if a game is to begin.
        ("score", np.int64),
        ("has_lost", np.int64),
        ("bookmark", np.int64),  # A board of a few hundred moves ago, from which to rehearse.
        ("next_bookmark", np.int64),
        ("stretches", np.int64),  # Since the last bookmark, or since this rehearsal began.
        ("rehearsals_left", np.int64),
        ("trail", np.int64, (STRETCH,)),
        ("points", np.int64, (STRETCH,)),
    ]
)
"""One game after another. A processor plays one lane, and a GPU thousands at once."""
Lane = Any

PLAYED, FINISHED, SCORED = range(3)
"""A lane's tally: moves, games, and those games' points up to their first loss."""


class Learner(NamedTuple):
    slides: Slides
    entries: NDArray[np.float32]
    """A row for each weight, so that one fetch from memory brings all that a lesson needs."""
    rate: float
    rehearsals: int


@inline_kernel
def _best_move(learner: Learner, board: int) -> tuple[int, int]:
    """The board after the move that the network likes best, or 0 if there is none, and the points."""
    best, best_points, best_value = 0, 0, -np.inf
    for move in range(MOVES):
        moved, points = slide(learner.slides, board, move)
        if moved != board:
            value = points + evaluate(learner.entries[:, WEIGHT], fold(moved))
            if value > best_value:
                best, best_points, best_value = fold(moved), points, value
    return best, best_points


@inline_kernel
def _learn(learner: Learner, board: int, target: float) -> float:
    """Moves the board's value towards `target`, and returns the new value."""
    entries = learner.entries
    value = evaluate(entries[:, WEIGHT], board)
    error = np.float32(target - value)
    share = np.float32(error * learner.rate / LOOKUPS)
    one = np.float32(1)
    for view in symmetries(board):
        for index in indexes(view):
            # A weight whose errors have cancelled out is near its mark, so it moves less.
            net, gross = entries[index, NET_ERROR], entries[index, GROSS_ERROR]
            change = share * min(one, (abs(net) + one) / (gross + one))
            entries[index, WEIGHT] += change
            entries[index, NET_ERROR], entries[index, GROSS_ERROR] = net + error, gross + abs(error)
            value += change
    return value


@inline_kernel
def _steer(learner: Learner, lane: Lane, tally: NDArray[np.int64], lost: bool) -> None:
    """Chooses where the next stretch starts.

    Games are decided in a few tight spots, so the run-up to each loss is played again several times.
    If the last of those rehearsals gets through, the game goes on from there.
    """
    lane["stretches"] += 1
    if lost and not lane["has_lost"]:
        lane["has_lost"] = 1
        tally[FINISHED] += 1
        tally[SCORED] += lane["score"]
    if lost and not lane["rehearsals_left"]:
        lane["rehearsals_left"] = learner.rehearsals + 1

    if lane["rehearsals_left"]:
        if lost or lane["stretches"] == REHEARSAL_STRETCHES:
            lane["stretches"] = 0
            lane["rehearsals_left"] -= 1
            if lane["rehearsals_left"]:
                lane["board"] = lane["next_bookmark"] = lane["bookmark"]
    elif lane["stretches"] == BOOKMARK_STRETCHES:
        lane["stretches"] = 0
        lane["bookmark"], lane["next_bookmark"] = lane["next_bookmark"], lane["board"]


@bare_kernel
def practise(learner: Learner, lane: Lane, tally: NDArray[np.int64]) -> None:
    """Plays one stretch, and then learns from it backwards."""
    if not lane["board"]:
        lane["board"] = lane["bookmark"] = lane["next_bookmark"] = spawn(0, lane["stream"])
        lane["score"] = lane["has_lost"] = 0

    board, played = lane["board"], 0
    while board and played < STRETCH:
        lane["trail"][played] = board
        board, points = _best_move(learner, spawn(board, lane["stream"]))
        lane["points"][played] = points
        lane["score"] += points
        played += 1
    lane["board"] = board
    tally[PLAYED] += played

    target = evaluate(learner.entries[:, WEIGHT], board) if board else 0.0
    for step in range(played - 1, -1, -1):
        target += lane["points"][step]
        target = TRACE_DECAY * target + (1 - TRACE_DECAY) * _learn(learner, lane["trail"][step], target)
    _steer(learner, lane, tally, not board)


@bare_kernel
def practise_in_turn(
    learner: Learner, lanes: NDArray[Any], tallies: NDArray[np.int64], stretches: int
) -> None:
    for index in range(len(lanes)):
        for _ in range(stretches):
            practise(learner, lanes[index], tallies[index])
