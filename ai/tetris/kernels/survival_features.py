"""What the survival player measures. The first nine features follow Dellacherie, Thiery and Scherrer, and
Gabillon, Ghavamzadeh and Scherrer.

All that depends on a column's height, or on the steps to its neighbours, is folded into tables in advance.
"""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.kernels.compiler import inline_kernel
from ai.kernels.intrinsics import popcount
from ai.tetris.kernels.stack import KINDS, Integers, below, height_of
from games.tetris.board import FIELD_HEIGHT
from games.tetris.pieces import OUTLINES, PIECES, Cells

UNIT = 2**16
"""Ratings are whole numbers of this fraction, so that sums in any order are equal."""
STEEPEST = 8
"""A higher step counts as a wall."""
_SIDE = 2 * STEEPEST + 1
_STEP_MARKS, _FLUSH_MARKS = FIELD_HEIGHT, FIELD_HEIGHT + 5
_CEILING_ROWS = 3


class Weights(NamedTuple):
    landing_height: int
    eroded_cells: int
    row_transitions: int
    column_transitions: int
    holes: int
    wells: int
    hole_depth: int
    rows_with_holes: int
    diversity: int
    pieces_that_fit: int
    """How many of the seven have somewhere to lie without leaving a hole."""
    high_landing: int
    squared_heights: int
    cells_near_the_top: int
    flat_steps: int
    steps_of_two: int
    cliffs: int
    peaks: int
    deep_wells: int
    high_edges: int


class Rater(NamedTuple):
    height: int
    weights: Weights
    by_height: Integers
    by_steps: Integers
    scale: int
    """The length of the weight vector: what the search takes for a large gap between ratings."""


def _lies_flush(outline: Cells, left: int, right: int) -> bool:
    """Returns whether the piece fits a column and its right neighbour, or both, at these heights."""
    bottoms = [min(y for x, y in outline if x == across) for across in range(outline[-1][0] + 1)]
    steps = [after - before for before, after in pairwise(bottoms)]
    return steps in ([], [right], [-left, right])


def _marks(left: int, right: int) -> int:
    fits = (any(_lies_flush(outline, left, right) for outline in OUTLINES[piece]) for piece in PIECES)
    flush = sum(fit << kind for kind, fit in enumerate(fits))
    return flush << _FLUSH_MARKS | (1 << _STEP_MARKS + 2 + right if abs(right) <= 2 else 0)


_LEFT, _RIGHT = (steps.ravel() - STEEPEST for steps in np.indices((_SIDE, _SIDE)))
_MARKS = np.array([_marks(int(left), int(right)) for left, right in zip(_LEFT, _RIGHT, strict=True)])


def rater_of(values: NDArray[np.float64], height: int) -> Rater:
    weights = Weights(*(round(value * UNIT) for value in values))
    heights = np.arange(FIELD_HEIGHT + 1)
    well = np.maximum(np.minimum(_LEFT, _RIGHT), 0)
    step = abs(_RIGHT)
    beside_wall = np.maximum(_LEFT, _RIGHT) == STEEPEST
    return Rater(
        height,
        weights,
        weights.squared_heights * heights**2 // 16
        + weights.cells_near_the_top * np.maximum(heights - height + _CEILING_ROWS, 0),
        weights.wells * (well * (well + 1) // 2)
        + weights.deep_wells * (well >= 3)
        + weights.flat_steps * (step == 0)
        + weights.steps_of_two * (step == 2)
        + weights.cliffs * (step >= 3)
        + weights.peaks * (np.maximum(_LEFT, _RIGHT) < 0)
        + weights.high_edges * (beside_wall & (np.minimum(_LEFT, _RIGHT) < 0)),
        max(1, math.isqrt(sum(weight**2 for weight in weights))),
    )


@inline_kernel
def rate_column(rater: Rater, left: int, column: int, right: int) -> tuple[int, int]:
    """Returns a column's share of the rating, and its marks: bits that count once for the whole stack."""
    weights = rater.weights
    height = height_of(column)
    holes = below(height) ^ column
    steps = np.uint64(_step(height_of(left) - height) * _SIDE + _step(height_of(right) - height))
    rating = (
        rater.by_height[np.uint64(height)]
        + rater.by_steps[steps]
        # A run of empty cells has two ends, so counting one end of each is enough.
        + weights.row_transitions * 2 * popcount(left & ~column & below(rater.height))
        + weights.column_transitions * 2 * popcount(holes & column >> 1)
        + weights.holes * popcount(holes)
        + weights.hole_depth * popcount(column & -holes)
    )
    return rating, holes | _MARKS[steps]


@inline_kernel
def rate_marks(weights: Weights, marks: int) -> int:
    return (
        weights.rows_with_holes * popcount(marks & below(_STEP_MARKS))
        + weights.diversity * popcount(marks >> _STEP_MARKS & below(_FLUSH_MARKS - _STEP_MARKS))
        + weights.pieces_that_fit * (popcount(marks >> _FLUSH_MARKS) - KINDS)
    )


@inline_kernel
def rate_landing(weights: Weights, lowest: int, highest: int) -> int:
    return (weights.landing_height * (lowest + highest) >> 1) + (
        weights.high_landing * highest * highest >> 3
    )


@inline_kernel
def _step(rise: int) -> int:
    return min(max(rise, -STEEPEST), STEEPEST) + STEEPEST
