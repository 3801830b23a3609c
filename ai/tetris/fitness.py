"""For each rule set, where training starts and how a candidate's weights are judged."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ai.tetris.cross_entropy import Floats
from ai.tetris.kernels import marathon_features, survival_features
from ai.tetris.kernels.beam_common import MAX_PLIES
from ai.tetris.kernels.lifetime import expected_lines
from ai.tetris.kernels.practice import practise
from ai.tetris.kernels.stack import KINDS, stack_of
from ai.training.weights import Weights
from games.tetris.board import EMPTY, WIDTH, board_of

LARGEST_WEIGHT = 1e6
"""Keeps a kernel's whole-number sums far from overflow."""
SURVIVAL_PIECES = 40_000
PRACTICE_PIECES = 400
PRACTICE_WIDTH = 8
"""Narrower than the champion's beam: it is quicker, and weights that survive with it have a margin."""
RAGGED_SHARE = 0.6
"""Of the well's height."""
_GAP_ODDS = 0.15
_RUBBLE_COST = 25
"""Points for each piece that a row of the first stack outlasts."""
_LOSS_COST = 50_000

# A rough guess and its uncertainty, for each weight. From zeros, most of a run would go on learning to live.
_MARATHON_START = {
    "holes": (-400, 150),
    "overhangs": (-250, 100),
    "cover": (-30, 25),
    "rows_with_holes": (-200, 120),
    "row_transitions": (-40, 30),
    "bumps": (-20, 15),
    "squared_bumps": (-5, 4),
    "notches": (30, 50),
    "height": (-15, 15),
    "high_stack": (-150, 80),
    "critical_stack": (-600, 200),
    "tetris_rows": (50, 40),
    "well_at_edge": (0, 80),
    "well_near_edge": (0, 80),
    "empty_t_slot": (200, 120),
    "t_slot_for_one": (400, 150),
    "t_slot_for_two": (800, 250),
    "back_to_back": (300, 150),
    "holding_t": (200, 150),
    "holding_i": (50, 80),
    "lines_used": (-200, 100),
    "plain_clear": (-100, 100),
    "wasted_t": (-300, 150),
}


class Trial(NamedTuple):
    guess: Floats
    spread: Floats
    run: Callable[[Floats, int, int, float], float]
    """From weights, the height, a seed and the effort to a score."""


def checked_weights(weights: Weights, rules: str) -> Floats:
    values = weights.array(rules, np.float64, TRIALS[rules].guess.shape)
    if abs(values).max() > LARGEST_WEIGHT:
        raise weights.damaged(f"a weight is larger than the limit of {LARGEST_WEIGHT:,.0f}")
    return values


def _survival_trial(values: Floats, height: int, seed: int, effort: float) -> float:
    rater = survival_features.rater_of(values, height)
    return expected_lines(rater, seed, round(SURVIVAL_PIECES * effort))


def ragged_rows(rng: np.random.Generator, height: int) -> list[str]:
    """Returns a careless stack: uneven columns, the tallest of this height, and a gap in every row."""
    tops = rng.integers(height // 2 + 1, height + 1, WIDTH)
    levels = np.arange(height)[::-1, None]
    filled = (levels < tops) & (rng.random((height, WIDTH)) > _GAP_ODDS)
    filled[np.arange(height), rng.integers(WIDTH, size=height)] = False
    filled[0, rng.integers(WIDTH)] |= not filled[0].any()
    return ["".join("#" if cell else EMPTY for cell in row) for row in filled]


def _marathon_trial(values: Floats, height: int, seed: int, effort: float) -> float:
    """Returns mean points a game, less what dawdling and dying cost."""
    rng = np.random.default_rng(seed)
    games = max(1, round(effort))
    length = round(PRACTICE_PIECES * effort / games)
    dealt = length + MAX_PLIES + 1
    total = 0
    for _ in range(games):
        stack = stack_of(board_of(ragged_rows(rng, round(height * RAGGED_SHARE))))
        pieces = np.concatenate([rng.permutation(KINDS) for _ in range(dealt // KINDS + 1)])[:dealt]
        game = practise(marathon_features.weights_of(values), stack, pieces, height, PRACTICE_WIDTH)
        total += game.points - _RUBBLE_COST * game.rubble - _LOSS_COST * (game.pieces < length)
    return total / games


_MARATHON_GUESS, _MARATHON_SPREAD = np.array(
    [_MARATHON_START[name] for name in marathon_features.Weights._fields], np.float64
).T.copy()
_SURVIVAL_FEATURES = len(survival_features.Weights._fields)

TRIALS = {
    "guideline": Trial(_MARATHON_GUESS, _MARATHON_SPREAD, _marathon_trial),
    "research": Trial(np.zeros(_SURVIVAL_FEATURES), np.ones(_SURVIVAL_FEATURES), _survival_trial),
}
