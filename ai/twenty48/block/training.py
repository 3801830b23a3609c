"""The steering network in training."""

import numpy as np

from ai.kernels.chance import new_stream
from ai.twenty48.kernels.block import STEERING_WEIGHTS, OddsTable
from ai.twenty48.kernels.block_learning import MAX_MOVES, STAGES, STEP, Learner, practise
from ai.twenty48.kernels.board import MOVES, make_slides


def new_learner(table: OddsTable, seed: int) -> Learner:
    return Learner(
        make_slides(),
        table,
        np.zeros((STEERING_WEIGHTS, 3), np.float32),
        new_stream(seed),
        np.zeros(MAX_MOVES, STEP),
        np.zeros(MOVES, np.int64),
        np.zeros((STAGES, 2), np.int64),
    )


def train(learner: Learner, moves: int) -> list[float]:
    """Returns the share of attempts that succeeded, with none to three tiles laid."""
    learner.tally[:] = 0
    practise(learner, moves)
    return [successes / max(attempts, 1) for attempts, successes in learner.tally.tolist()]
