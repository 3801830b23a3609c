"""The search for research rules: follows up the best-rated drops with every piece that could come.

A rating is roughly the logarithm of safety, so it is risks that are averaged, not ratings: one piece that
would do great harm outweighs several that fit well.
"""

import math

from ai.kernels.bits import popcount, trailing_zeros
from ai.kernels.compiler import bare_kernel, inline_kernel
from ai.tetris.kernels.stack import END, FIRST, KINDS, Integers, Stack, copy, height_of
from ai.tetris.kernels.survival import (
    DROP_COUNTS,
    LOST,
    NEVER,
    Desk,
    landing_of,
    play_drop,
    rate_drops,
)
from ai.tetris.kernels.survival_features import Judge
from games.tetris.board import WIDTH

UNKNOWN = -1

# These were picked by the ensemble's estimate of lifetime. The first three are relative to the judge's scale.
_CLOSE = 2
_CAUTION = 0.8
_WORST_SETBACK = 16.0
_REPLY_SHARE = 0.75
_LANDING_SHARE = 0.6

_DANGER = 0.55
"""The share of the well under the surface from which a third piece is worth its cost. Few stacks reach it."""
_REPLIES_FOLLOWED = 2


@inline_kernel
def in_danger(judge: Judge, stack: Stack) -> bool:
    covered = 0
    for column in range(FIRST, END):
        covered += height_of(stack[column])
    return covered >= _DANGER * WIDTH * judge.height


@inline_kernel
def _risk(judge: Judge, own: int, reply: int) -> float:
    return math.exp(_CAUTION * min((own - reply) / judge.scale, _WORST_SETBACK))


@inline_kernel
def _value(judge: Judge, stack: Stack, piece: int, index: int, own: int, risk: float) -> int:
    setback = math.log(risk) / _CAUTION * judge.scale
    return own + round(_LANDING_SHARE * landing_of(judge, stack, piece, index) - _REPLY_SHARE * setback)


@inline_kernel
def _close_to(judge: Judge, ratings: Integers, piece: int, best: int) -> int:
    """The drops, as bits, that are rated close to the best and do not lose."""
    bar, close = max(LOST, ratings[best] - _CLOSE * judge.scale), 0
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


@bare_kernel
def _follow_once(
    judge: Judge, stack: Stack, piece: int, index: int, own: int, coming: range, desk: Desk
) -> int:
    copy(stack, desk.last)
    play_drop(desk.last, piece, index)
    risk = 0.0
    for reply in coming:
        risk += _risk(
            judge, own, desk.last_ratings[rate_drops(judge, desk.last, reply, desk, desk.last_ratings)]
        )
    return _value(judge, stack, piece, index, own, risk / len(coming))


@bare_kernel
def _follow_twice(
    judge: Judge, stack: Stack, piece: int, index: int, own: int, coming: range, desk: Desk
) -> int:
    middle, ratings = desk.middle, desk.middle_ratings
    copy(stack, middle)
    play_drop(middle, piece, index)
    risk = 0.0
    for reply in coming:
        waiting = _close_to(judge, ratings, reply, rate_drops(judge, middle, reply, desk, ratings))
        best_value = LOST
        for _ in range(min(_REPLIES_FOLLOWED, popcount(waiting))):
            drop = _highest(ratings, waiting)
            waiting ^= 1 << drop
            value = _follow_once(judge, middle, reply, drop, ratings[drop], range(KINDS), desk)
            best_value = max(best_value, value)
        risk += _risk(judge, own, best_value)
    return _value(judge, stack, piece, index, own, risk / len(coming))


@bare_kernel
def follow(judge: Judge, stack: Stack, piece: int, index: int, preview: int, desk: Desk) -> int:
    """The value of a drop that `choose` has rated, given the previewed piece or else every piece."""
    own = desk.ratings[index]
    if own == LOST:
        return 2 * LOST
    coming = range(KINDS) if preview == UNKNOWN else range(preview, preview + 1)
    if in_danger(judge, stack):
        return _follow_twice(judge, stack, piece, index, own, coming, desk)
    return _follow_once(judge, stack, piece, index, own, coming, desk)


@bare_kernel
def choose(judge: Judge, stack: Stack, piece: int, preview: int, followed: int, desk: Desk) -> int:
    """The best drop, after following up at most this many of those that are rated close to the highest."""
    best, best_value = rate_drops(judge, stack, piece, desk, desk.ratings), NEVER
    waiting = _close_to(judge, desk.ratings, piece, best) if followed else 0
    for _ in range(min(followed, popcount(waiting)) if popcount(waiting) > 1 else 0):
        index = _highest(desk.ratings, waiting)
        waiting ^= 1 << index
        value = follow(judge, stack, piece, index, preview, desk)
        if value > best_value:
            best, best_value = index, value
    return best
