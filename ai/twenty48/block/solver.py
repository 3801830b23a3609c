"""Works out the odds of every board beside the block, and picks the boards that perfect play often meets."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.twenty48.kernels.block import BLOCK, CERTAIN, CODE_BITS, OddsTable
from ai.twenty48.kernels.block_solving import (
    HALF_BITS,
    Boards,
    Floats,
    Layer,
    back_up,
    follow,
    mark_matched,
    number_all,
    reach,
)
from ai.twenty48.kernels.board import make_slides

ENTRY_SUM = 36
"""A new block finds a few small tiles beside it. All boards up to this sum count as ways in."""
_NEGLIGIBLE_SHARE = 1e-10
_SPAWN_RANKS = (1, 2)


class Solution(NamedTuple):
    """Boards after a move and their odds. Layer n has the boards whose free tiles add up to 2n."""

    goal: int
    boards: list[Boards]
    odds: list[Floats]


class _Numbering:
    def __init__(self, goal: int) -> None:
        ranks = np.arange(1 << HALF_BITS)[:, None] >> np.arange(0, HALF_BITS, 4) & 0xF
        self._halves = np.flatnonzero(ranks.max(axis=1) <= goal)
        self._sums = (1 << ranks[self._halves] >> 1).sum(axis=1)
        self._counts = np.bincount(self._sums)
        self._places = np.zeros(1 << HALF_BITS, np.int32)
        for total, count in enumerate(self._counts):
            self._places[self._halves[self._sums == total]] = np.arange(count)
        self._slides, self._goal = make_slides(), goal

    def layer(self, index: int) -> tuple[Layer, int]:
        """Returns a layer, and how many boards it numbers."""
        rest = index - self._sums
        sizes = np.where(rest >= 0, self._counts.take(rest, mode="clip"), 0)
        starts = np.zeros(1 << HALF_BITS, np.int32)
        starts[self._halves] = np.cumsum(sizes) - sizes
        return Layer(self._slides, self._goal, starts, self._places), int(sizes.sum())


def solve(goal: int, spare: int) -> Solution:
    """Finds every board that can follow a bare block, and then their odds, from the last layer back.

    An attempt succeeds when a tile of rank `goal` touches the block's last tile, and the other free tiles add
    up to `spare` at most.
    """
    numbering = _Numbering(goal)
    boards = [np.array([BLOCK])]
    for index in range(1, (2**goal + spare) // 2 + 1):
        layer, size = numbering.layer(index)
        marks, found, count = np.zeros(size, np.uint8), np.empty(size, np.int64), 0
        for rank, earlier in _sources(index):
            count += reach(layer, boards[earlier], rank, marks, found[count:])
        boards.append(np.sort(found[:count]))

    odds = [_matched(each, goal) for each in boards]
    for index in range(len(boards) - 1, 0, -1):
        layer, size = numbering.layer(index)
        by_number, known = np.zeros(size, np.float32), np.full(size, -1, np.float32)
        by_number[_numbers(layer, boards[index])] = odds[index]
        for rank, earlier in _sources(index):
            back_up(layer, by_number, known, boards[earlier], rank, odds[earlier])
    return Solution(goal, boards, odds)


def visit_shares(solution: Solution) -> list[Floats]:
    """Returns, for each board, the share of perfectly played attempts that meet it."""
    numbering, entries = _Numbering(solution.goal), ENTRY_SUM // 2
    shares = [np.zeros(1, np.float32)]
    for index in range(1, len(solution.boards)):
        layer, size = numbering.layer(index)
        numbers = _numbers(layer, solution.boards[index])
        odds, visits = np.zeros(size, np.float32), np.zeros(size, np.float32)
        odds[numbers] = _rounded(solution.odds[index])  # As the champion will see them.
        for rank, earlier in _sources(index):
            met = shares[earlier] > _NEGLIGIBLE_SHARE
            follow(layer, odds, visits, solution.boards[earlier][met], rank, shares[earlier][met])
        shares.append(visits[numbers] + (1 / entries / len(numbers) if index <= entries else 0))
    return shares


def often_met(solution: Solution, shares: list[Floats], least_share: float) -> OddsTable:
    kept = [each >= least_share for each in shares]
    boards = np.concatenate([layer[keep] for layer, keep in zip(solution.boards, kept, strict=True)])
    odds = np.concatenate([layer[keep] for layer, keep in zip(solution.odds, kept, strict=True)])
    codes = (boards >> 32 & 0xFFFF_FFFF) << 8 | boards >> 24 & 0xF0 | boards >> 12 & 0xF
    order = np.argsort(codes)
    return OddsTable(solution.goal << CODE_BITS | codes[order], _rounded(odds[order]))


def _sources(index: int) -> Iterator[tuple[int, int]]:
    """Yields each new tile's rank, and the layer from which it leads to this one."""
    return ((rank, index - rank) for rank in _SPAWN_RANKS if rank <= index)


def _matched(boards: Boards, goal: int) -> Floats:
    matched = np.empty(len(boards), np.float32)
    mark_matched(boards, goal, matched)
    return matched


def _numbers(layer: Layer, boards: Boards) -> NDArray[np.int64]:
    numbers = np.empty_like(boards)
    number_all(layer, boards, numbers)
    return numbers


def _rounded(odds: Floats) -> NDArray[np.uint16]:
    return np.asarray(np.minimum(odds * CERTAIN, CERTAIN).round(), np.uint16)
