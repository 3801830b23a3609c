"""The search for research rules: follows up the best-rated drops with every piece that could come.

A rating is roughly the logarithm of safety, so it is risks that are averaged, not ratings: one piece that
would do great harm outweighs several that fit well.
"""

import math

from ai.kernels.compiler import inline_kernel, kernel
from ai.kernels.intrinsics import popcount, trailing_zeros
from ai.tetris.kernels.stack import END, FIRST, KINDS, Integers, Stack, copy, height_of
from ai.tetris.kernels.survival import (
    DROP_COUNTS,
    LOST,
    NEVER,
    Scratch,
    landing_of,
    play_drop,
    rate_drops,
)
from ai.tetris.kernels.survival_features import Rater
from games.tetris.board import WIDTH

UNKNOWN = -1

# These were picked by the ensemble's estimate of lifetime. The first three are relative to the rater's scale.
_CLOSE = 2
_CAUTION = 0.8
_WORST_SETBACK = 16.0
_REPLY_SHARE = 0.75
_LANDING_SHARE = 0.6

_DANGER_SHARE = 0.55
"""The share of the well under the surface from which a third piece is worth its cost. Few stacks reach it."""
_REPLIES_FOLLOWED = 2


@inline_kernel
def in_danger(rater: Rater, stack: Stack) -> bool:
    covered = 0
    for column in range(FIRST, END):
        covered += height_of(stack[column])
    return covered >= _DANGER_SHARE * WIDTH * rater.height


@inline_kernel
def _risk(rater: Rater, own: int, reply: int) -> float:
    return math.exp(_CAUTION * min((own - reply) / rater.scale, _WORST_SETBACK))


@inline_kernel
def _value(rater: Rater, stack: Stack, piece: int, index: int, own: int, risk: float) -> int:
    setback = math.log(risk) / _CAUTION * rater.scale
    return own + round(_LANDING_SHARE * landing_of(rater, stack, piece, index) - _REPLY_SHARE * setback)


@inline_kernel
def _close_to(rater: Rater, ratings: Integers, piece: int, best: int) -> int:
    """Returns the drops, as bits, that are rated close to the best and do not lose."""
    bar, close = max(LOST, ratings[best] - _CLOSE * rater.scale), 0
    for index in range(DROP_COUNTS[piece]):
        close |= (1 if ratings[index] > bar else 0) << index
    return close


@inline_kernel
def _highest(ratings: Integers, drops: int) -> int:
    best = trailing_zeros(drops)
    while drops:
        if ratings[trailing_zeros(drops)] > ratings[best]:
            best = trailing_zeros(drops)
        drops &= drops - 1
    return best


@kernel
def _follow_once(
    rater: Rater, stack: Stack, piece: int, index: int, own: int, coming: range, scratch: Scratch
) -> int:
    copy(stack, scratch.last)
    play_drop(scratch.last, piece, index)
    risk = 0.0
    for reply in coming:
        risk += _risk(
            rater,
            own,
            scratch.last_ratings[rate_drops(rater, scratch.last, reply, scratch, scratch.last_ratings)],
        )
    return _value(rater, stack, piece, index, own, risk / len(coming))


@kernel
def _follow_twice(
    rater: Rater, stack: Stack, piece: int, index: int, own: int, coming: range, scratch: Scratch
) -> int:
    middle, ratings = scratch.middle, scratch.middle_ratings
    copy(stack, middle)
    play_drop(middle, piece, index)
    risk = 0.0
    for reply in coming:
        waiting = _close_to(rater, ratings, reply, rate_drops(rater, middle, reply, scratch, ratings))
        best_value = LOST
        for _ in range(min(_REPLIES_FOLLOWED, popcount(waiting))):
            drop = _highest(ratings, waiting)
            waiting ^= 1 << drop
            value = _follow_once(rater, middle, reply, drop, ratings[drop], range(KINDS), scratch)
            best_value = max(best_value, value)
        risk += _risk(rater, own, best_value)
    return _value(rater, stack, piece, index, own, risk / len(coming))


@kernel
def follow(rater: Rater, stack: Stack, piece: int, index: int, preview: int, scratch: Scratch) -> int:
    """Returns the value of a drop that `choose` has rated, given the previewed piece or else every piece."""
    own = scratch.ratings[index]
    if own == LOST:
        return 2 * LOST
    coming = range(KINDS) if preview == UNKNOWN else range(preview, preview + 1)
    if in_danger(rater, stack):
        return _follow_twice(rater, stack, piece, index, own, coming, scratch)
    return _follow_once(rater, stack, piece, index, own, coming, scratch)


@kernel
def choose(rater: Rater, stack: Stack, piece: int, preview: int, followed: int, scratch: Scratch) -> int:
    """Returns the best drop, after following up at most `followed` of those rated close to the top."""
    best, best_value = rate_drops(rater, stack, piece, scratch, scratch.ratings), NEVER
    waiting = _close_to(rater, scratch.ratings, piece, best) if followed else 0
    for _ in range(min(followed, popcount(waiting)) if popcount(waiting) > 1 else 0):
        index = _highest(scratch.ratings, waiting)
        waiting ^= 1 << index
        value = follow(rater, stack, piece, index, preview, scratch)
        if value > best_value:
            best, best_value = index, value
    return best
