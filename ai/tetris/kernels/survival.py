"""Rates every straight drop of a piece, for research rules."""

from typing import NamedTuple

import numpy as np

from ai.kernels.compiler import inline_kernel, kernel
from ai.kernels.intrinsics import popcount
from ai.tetris.kernels.stack import (
    BOX,
    END,
    FIRST,
    KINDS,
    SPAN,
    Integers,
    Stack,
    cells_in_rows,
    copy,
    full_rows,
    height_of,
    lock,
    remove_rows,
    stamp,
)
from ai.tetris.kernels.survival_features import UNIT, Rater, rate_column, rate_landing, rate_marks
from games.tetris.board import straight_drops
from games.tetris.motion import MARGIN
from games.tetris.pieces import PIECES, SHAPES, poses_covering

LOST = -10_000 * UNIT
"""The rating of a drop that ends the game."""
NEVER = -(2**62)

_DROP = np.dtype(
    [(name, np.int64) for name in ("rotation", "column", "first", "end", "lowest", "highest")]
    + [("lifts", np.int64, BOX)]
)
DROP_COUNTS = np.array([len(straight_drops(0, piece)) for piece in PIECES])
MAX_DROPS = int(DROP_COUNTS.max())


def _drop_table() -> np.ndarray:
    """Returns each piece's drops in the rules' order. A column allows its height plus its lift."""
    table = np.zeros((KINDS, MAX_DROPS), _DROP)
    for kind, piece in enumerate(PIECES):
        for index, cells in enumerate(straight_drops(0, piece)):
            pose = poses_covering(piece, cells)[0]
            shape = SHAPES[piece][pose.rotation]
            rows = [y - MARGIN for _, y in shape]
            lifts = [max((MARGIN - y for x, y in shape if x == across), default=-99) for across in range(BOX)]
            first, end = FIRST + cells[0][0], FIRST + cells[-1][0] + 1
            table[kind, index] = (pose.rotation, pose.x + MARGIN, first, end, min(rows), max(rows), lifts)
    return table


_DROPS = _drop_table()


class Scratch(NamedTuple):
    """Room to work in, so that rating allocates nothing."""

    ratings_before: Integers
    """The summed ratings of the columns left of each."""
    marks_before: Integers
    marks_from: Integers
    cleared: Stack
    middle: Stack
    last: Stack
    ratings: Integers
    middle_ratings: Integers
    last_ratings: Integers
    rated: Integers
    """One counter, of placements."""


def new_scratch() -> Scratch:
    sizes = [SPAN] * 6 + [MAX_DROPS] * 3 + [1]
    return Scratch(*(np.zeros(size, np.int64) for size in sizes))


@inline_kernel
def _level_of(stack: Stack, piece: int, index: int) -> int:
    drop = _DROPS[piece, index]
    level = 0
    for across in range(BOX):
        level = max(level, height_of(stack[np.uint64(drop["column"] + across)]) + drop["lifts"][across])
    return level


@inline_kernel
def play_drop(stack: Stack, piece: int, index: int) -> int:
    """Returns the lines that it clears."""
    drop = _DROPS[piece, index]
    return popcount(lock(stack, piece, drop["rotation"], drop["column"], _level_of(stack, piece, index)))


@inline_kernel
def landing_of(rater: Rater, stack: Stack, piece: int, index: int) -> int:
    """Returns the part of a drop's rating that is for how high it lands."""
    drop, level = _DROPS[piece, index], _level_of(stack, piece, index)
    return rate_landing(rater.weights, level + drop["lowest"], level + drop["highest"])


@inline_kernel
def _rate_columns(rater: Rater, stack: Stack, first: int, end: int) -> tuple[int, int]:
    rating = marks = 0
    for column in range(first, end):
        share, more = rate_column(
            rater, stack[np.uint64(column - 1)], stack[np.uint64(column)], stack[np.uint64(column + 1)]
        )
        rating += share
        marks |= more
    return rating, marks


@inline_kernel
def _sum_columns(rater: Rater, stack: Stack, scratch: Scratch) -> None:
    for column in range(FIRST, END):
        rating, marks = _rate_columns(rater, stack, column, column + 1)
        scratch.ratings_before[column + 1] = scratch.ratings_before[column] + rating
        scratch.marks_before[column + 1] = scratch.marks_before[column] | marks
        scratch.marks_from[column] = marks
    for column in range(END - 1, FIRST, -1):
        scratch.marks_from[column - 1] |= scratch.marks_from[column]


@kernel
def rate_drops(rater: Rater, stack: Stack, piece: int, scratch: Scratch, ratings: Integers) -> int:
    """Rates each drop, and returns the index of the best.

    Unless rows clear, a drop changes only its own columns and their neighbours, so the rest are not redone.
    """
    _sum_columns(rater, stack, scratch)
    best, best_rating = 0, NEVER
    for index in range(DROP_COUNTS[piece]):
        drop = _DROPS[piece, index]
        level = _level_of(stack, piece, index)
        if level + drop["highest"] >= rater.height:
            ratings[index] = LOST
        else:
            stamp(stack, piece, drop["rotation"], drop["column"], level)
            rows = full_rows(stack)
            if rows:
                copy(stack, scratch.cleared)
                remove_rows(scratch.cleared, rows)
                rating, marks = _rate_columns(rater, scratch.cleared, FIRST, END)
                eroded = popcount(rows) * cells_in_rows(piece, drop["rotation"], level, rows)
                rating += rater.weights.eroded_cells * eroded
            else:
                first, end = max(drop["first"] - 1, FIRST), min(drop["end"] + 1, END)
                rating, marks = _rate_columns(rater, stack, first, end)
                rating += (
                    scratch.ratings_before[first] + scratch.ratings_before[END] - scratch.ratings_before[end]
                )
                marks |= scratch.marks_before[first] | scratch.marks_from[end]
            stamp(stack, piece, drop["rotation"], drop["column"], level)
            rating += rate_landing(rater.weights, level + drop["lowest"], level + drop["highest"])
            ratings[index] = max(LOST + 1, rating + rate_marks(rater.weights, marks))
        if ratings[index] > best_rating:
            best, best_rating = index, ratings[index]
    scratch.rated[0] += DROP_COUNTS[piece]
    return best
