"""What the champion values, under guideline rules, in a stack and in a move.

The features follow MinusKelvin's Cold Clear.
Weights are in points at level 1, so a position's rating reads as the points that it is worth.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.kernels.compiler import inline_kernel, kernel
from ai.kernels.intrinsics import popcount
from ai.tetris.kernels.moves import NO_SPIN
from ai.tetris.kernels.stack import (
    END,
    FIRST,
    I_PIECE,
    T_PIECE,
    WALL,
    Stack,
    below,
    height_of,
    lock,
)
from ai.tetris.kernels.surface import NO_SLOT, POINTING_DOWN, find_t_slot, find_well, measure_surface
from games.tetris.motion import MARGIN, SPINS
from games.tetris.scoring import CLEAR_POINTS, COMBO_POINTS, TETRIS, lock_points

UNIT = 16
"""Ratings are whole numbers of this fraction of a point, so that every processor plays the same game."""
_SLOTS_COUNTED = 2
_DEEPEST_COVER = 6
_SAFE_ROWS, _CRITICAL_ROWS = 10, 5
"""Free rows above the stack, below which it counts as high, and as critical."""

_POINTS = np.array(
    [
        [
            [
                [lock_points(rows, spin, chain, 0, perfect) for perfect in (False, True)]
                for chain in (False, True)
            ]
            if rows < len(CLEAR_POINTS[spin])
            else [[0, 0], [0, 0]]
            for rows in range(TETRIS + 1)
        ]
        for spin in SPINS
    ]
)


class Weights(NamedTuple):
    holes: int
    overhangs: int
    """Holes that are open to one side."""
    cover: int
    rows_with_holes: int
    row_transitions: int
    bumps: int
    squared_bumps: int
    notches: int
    """Dips between columns of equal height, which one overhang makes into a T-slot."""
    height: int
    high_stack: int
    critical_stack: int
    tetris_rows: int
    well_at_edge: int
    well_near_edge: int
    empty_t_slot: int
    t_slot_for_one: int
    t_slot_for_two: int
    back_to_back: int
    holding_t: int
    holding_i: int
    lines_used: int
    plain_clear: int
    wasted_t: int


def weights_of(values: NDArray[np.float64]) -> Weights:
    return Weights(*(round(value * UNIT) for value in values))


@inline_kernel
def points_for(rows: int, spin: int, chain: bool, combo: int, perfect: bool) -> int:
    """Returns what `games.tetris.scoring.lock_points` does."""
    points: int = _POINTS[spin, rows, np.int64(chain), np.int64(perfect)]
    return points + (COMBO_POINTS * combo if rows else 0)


@inline_kernel
def chain_after(rows: int, spin: int, chain: bool) -> bool:
    return (rows == TETRIS or spin != NO_SPIN) if rows else chain


@inline_kernel
def rate_move(weights: Weights, piece: int, spin: int, rows: int) -> int:
    """Returns what a move costs beyond the points that it earns."""
    spun = spin != NO_SPIN
    return (
        weights.lines_used * rows
        + weights.plain_clear * (0 < rows < TETRIS and not spun)
        + weights.wasted_t * (piece == T_PIECE and not (spun and rows >= 2))
    )


@inline_kernel
def rate_reserves(weights: Weights, spare: int, chain: bool) -> int:
    return (
        weights.back_to_back * chain
        + weights.holding_t * (spare == T_PIECE)
        + weights.holding_i * (spare == I_PIECE)
    )


@inline_kernel
def _rate_t_slots(weights: Weights, stack: Stack) -> int:
    """Also plays the doubles that are ready, so that their overhangs are not mistaken for damage."""
    rating = 0
    for _ in range(_SLOTS_COUNTED):
        column, level = find_t_slot(stack)
        if column == NO_SLOT:
            break
        others = WALL
        for other in range(FIRST, END):
            others &= WALL if column <= other <= column + 2 else stack[other]
        rows = popcount(others << MARGIN >> level & 0b11)
        if rows < 2:
            return rating + (weights.t_slot_for_one if rows else weights.empty_t_slot)
        rating += weights.t_slot_for_two
        lock(stack, T_PIECE, POINTING_DOWN, column, level)
    return rating


@inline_kernel
def _rate_holes(weights: Weights, stack: Stack) -> int:
    rating = hole_rows = 0
    for column in range(FIRST, END):
        height = height_of(stack[column])
        holes = below(height) ^ stack[column]
        if holes:
            open_side = height_of(min(stack[column - 1], stack[column + 1]))
            overhangs = popcount(holes >> open_side)
            rating += weights.overhangs * overhangs + weights.holes * (popcount(holes) - overhangs)
            rating += weights.cover * min(height - height_of(holes), _DEEPEST_COVER)
            hole_rows |= holes
    return rating + weights.rows_with_holes * popcount(hole_rows)


@inline_kernel
def _rate_surface(weights: Weights, stack: Stack, height: int) -> int:
    well, occupied = find_well(stack)
    bumps, squared, notches, gaps, ready = measure_surface(stack, well, occupied)
    top = height_of(occupied)
    from_edge = min(well - FIRST, END - 1 - well)
    return (
        weights.row_transitions * gaps
        + weights.bumps * bumps
        + weights.squared_bumps * squared
        + weights.notches * min(notches, 1)
        + weights.height * top
        + weights.high_stack * max(top - max(height - _SAFE_ROWS, height // 2), 0)
        + weights.critical_stack * max(top - max(height - _CRITICAL_ROWS, height // 2), 0)
        + weights.tetris_rows * min(ready, TETRIS)
        + weights.well_at_edge * (from_edge == 0)
        + weights.well_near_edge * (from_edge == 1)
    )


@kernel
def rate_stack(weights: Weights, stack: Stack, height: int) -> int:
    """Changes the stack, by playing the T-spins that it finds ready."""
    return _rate_t_slots(weights, stack) + _rate_holes(weights, stack) + _rate_surface(weights, stack, height)
