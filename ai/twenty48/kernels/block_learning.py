"""Trains the steering network by TD(lambda) with temporal-coherence rates, in games that the tables share."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.kernels.chance import Stream, pick_index, random
from ai.kernels.compiler import inline_kernel, kernel
from ai.twenty48.kernels.block import (
    CERTAIN,
    GOAL,
    PATTERNS,
    TOP_WALLS,
    UNKNOWN,
    OddsTable,
    laid_sum,
    logistic,
    logit,
    look_up,
    rank_at,
    settled_odds,
    steering_odds,
    weight_index,
)
from ai.twenty48.kernels.board import MOVES, Slides, count_cells, empty_cells, slide, spawn

RATE = 1.4
TRACE_DECAY = 0.6
DAMPING = 0.1
"""Odds near 0 or 1 hardly move with the weights, so their errors count for more. This bounds by how much."""
EXPLORATION = 0.03
"""How often the network moves though a table could, so that it learns the boards that tables leave out."""
WEIGHT, NET_ERROR, GROSS_ERROR = range(3)
STAGES = 4
"""From none to three walls in the second row."""
HEAD_START_ODDS = 0.2
"""Some attempts begin with a 256, a 128 or a 64 in place, or a new network would never see one succeed."""
MAX_MOVES = 320
STEP = np.dtype([("board", np.int64), ("target", np.float64)])
"""A board after a move, and the odds to learn for it if they are not those of the next board played."""


class Learner(NamedTuple):
    slides: Slides
    table: OddsTable
    entries: NDArray[np.float32]
    stream: Stream
    trail: NDArray[np.void]
    odds: NDArray[np.int64]
    tally: NDArray[np.int64]
    """For each stage, the attempts and the successes."""


@inline_kernel
def _start(stream: Stream, stage: int) -> int:
    """Returns the walls, perhaps a head start, and a few small tiles anywhere."""
    board, cell = TOP_WALLS | (1 << 4 * stage) - 1 << 16, 4 + stage
    for rank in range(GOAL - 1, GOAL - 4, -1):
        if cell < 7 and random(stream) < HEAD_START_ODDS:
            board |= rank << 4 * cell
            cell += 1
    for _ in range(4 + pick_index(stream, 4)):
        cells = empty_cells(board)
        for _ in range(pick_index(stream, count_cells(cells))):
            cells &= cells - 1
        board |= (cells & -cells) * (1 + pick_index(stream, 4))
    return board


@inline_kernel
def _odds(learner: Learner, board: int, laid: int) -> float:
    return steering_odds(learner.entries[:, WEIGHT], 1.0, board, laid)


@kernel
def _favourite(learner: Learner, board: int, laid: int) -> int:
    """Returns the board after the move that the network likes best, or 0."""
    best, best_odds = 0, 0.0
    for move in range(MOVES):
        moved, _ = slide(learner.slides, board, move)
        if moved != board:
            odds = _odds(learner, moved, laid)
            if odds > best_odds:
                best, best_odds = moved, odds
    return best


@inline_kernel
def _learn(learner: Learner, board: int, target: float) -> float:
    """Moves the board's odds towards `target`, and returns the new odds."""
    entries = learner.entries
    total = logit(entries[:, WEIGHT], board)
    odds = logistic(total)
    error = np.float32((target - odds) / (odds * (1 - odds) + DAMPING))
    share, tiny = np.float32(error * RATE / len(PATTERNS)), np.float32(1e-6)
    for pattern in range(len(PATTERNS)):
        index = weight_index(board, pattern)
        net, gross = entries[index, NET_ERROR], entries[index, GROSS_ERROR]
        change = share * (abs(net) + tiny) / (gross + tiny)
        entries[index, WEIGHT] += change
        entries[index, NET_ERROR], entries[index, GROSS_ERROR] = net + error, gross + abs(error)
        total += change
    return logistic(total)


@inline_kernel
def _play(learner: Learner, stage: int) -> tuple[int, float]:
    """Plays one attempt into the trail. Returns its moves, and 1 if it succeeded."""
    board = _start(learner.stream, stage)
    laid = laid_sum(board)
    for played in range(MAX_MOVES):
        step = learner.trail[played]
        step["board"], step["target"] = board, UNKNOWN
        spawned = spawn(board, learner.stream)
        move = look_up(learner.table, learner.slides, spawned, learner.odds)
        if move == UNKNOWN:
            board = _favourite(learner, spawned, laid)
        else:
            board, _ = slide(learner.slides, spawned, move)
            if rank_at(spawned, 6) >= GOAL - 1:  # These tables end in the 512, so their odds are the target.
                step["target"] = learner.odds[move] / CERTAIN
            if random(learner.stream) < EXPLORATION:
                if step["target"] == UNKNOWN:  # The board before is not to blame for the detour.
                    step["target"] = _odds(learner, board, laid)
                board = _favourite(learner, spawned, laid)
        if settled_odds(board, laid) != UNKNOWN:
            return played + 1, 1.0 if settled_odds(board, laid) else 0.0
    return MAX_MOVES, 0.0


@kernel
def practise(learner: Learner, moves: int) -> None:
    """Plays attempts for at least `moves`, and learns from each backwards."""
    while moves > 0:
        # The last stage is mostly a table's, so it gets half a share.
        stage = pick_index(learner.stream, 2 * STAGES - 1) // 2
        played, target = _play(learner, stage)
        moves -= played
        learner.tally[stage, 0] += 1
        learner.tally[stage, 1] += target > 0
        for index in range(played - 1, -1, -1):
            step = learner.trail[index]
            target = target if step["target"] == UNKNOWN else step["target"]
            target = TRACE_DECAY * target + (1 - TRACE_DECAY) * _learn(learner, step["board"], target)
