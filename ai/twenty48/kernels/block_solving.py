"""Solves the ten cells beside a block that never moves.

A move keeps the sum of the tiles and a new tile raises it, so boards fall into layers by that sum, and
each kernel here works on one layer.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.kernels.compiler import inline_kernel, kernel
from ai.twenty48.kernels.block import BLOCK, CODE_BITS, code_of, is_matched
from ai.twenty48.kernels.board import MOVES, ODDS_OF_TWO, Slides, count_cells, empty_cells, slide

HALF_BITS = CODE_BITS // 2
_REACHED_BEFORE, _REACHED_AFTER = 1, 2

Boards = NDArray[np.int64]
Floats = NDArray[np.float32]


class Layer(NamedTuple):
    """Numbers the boards of one tile sum without gaps, from the two halves of their codes."""

    slides: Slides
    goal: int
    starts: NDArray[np.int32]
    """For each upper half, the number of the first board that has it."""
    places: NDArray[np.int32]
    """For each lower half, its place among the halves of the same sum."""


@inline_kernel
def _number(layer: Layer, board: int) -> np.uint32:
    code = code_of(board)
    upper, lower = np.uint32(code >> HALF_BITS), np.uint32(code & (1 << HALF_BITS) - 1)
    return np.uint32(layer.starts[upper] + layer.places[lower])


@inline_kernel
def _spawn_odds(board: int, rank: int) -> float:
    return (ODDS_OF_TWO if rank == 1 else 1 - ODDS_OF_TWO) / count_cells(empty_cells(board))


@inline_kernel
def _open_cells(layer: Layer, board: int) -> int:
    """Returns the cells where a tile may come. None does once the goal is met."""
    return 0 if is_matched(board, layer.goal) else empty_cells(board)


@inline_kernel
def _moved(layer: Layer, board: int, move: int) -> int:
    """Returns the board after a move, or 0 if that is illegal or disturbs the block."""
    moved, _ = slide(layer.slides, board, move)
    return moved if moved != board and moved & BLOCK == BLOCK else 0


@inline_kernel
def _best(layer: Layer, odds: Floats, board: int) -> tuple[int, float]:
    """Returns the board after the best move, or 0, and its odds."""
    best, best_odds = 0, 0.0
    for move in range(MOVES):
        moved = _moved(layer, board, move)
        if moved:
            found = odds[_number(layer, moved)]
            if found > best_odds:
                best, best_odds = moved, found
    return best, best_odds


@kernel
def reach(layer: Layer, earlier: Boards, rank: int, marks: NDArray[np.uint8], found: Boards) -> int:
    """Lists the unmarked boards that a new tile of `rank` and a move lead to, and returns their count."""
    count = 0
    for board in earlier:
        cells = _open_cells(layer, board)
        while cells:
            spawned = board | (cells & -cells) * rank
            cells &= cells - 1
            if marks[_number(layer, spawned)] & _REACHED_BEFORE:
                continue
            marks[_number(layer, spawned)] |= _REACHED_BEFORE
            for move in range(MOVES):
                moved = _moved(layer, spawned, move)
                if moved and not marks[_number(layer, moved)] & _REACHED_AFTER:
                    marks[_number(layer, moved)] |= _REACHED_AFTER
                    found[count] = moved
                    count += 1
    return count


@kernel
def number_all(layer: Layer, boards: Boards, numbers: NDArray[np.int64]) -> None:
    for index, board in enumerate(boards):
        numbers[index] = _number(layer, board)


@kernel
def mark_matched(boards: Boards, goal: int, matched: Floats) -> None:
    for index, board in enumerate(boards):
        matched[index] = is_matched(board, goal)


@kernel
def back_up(layer: Layer, odds: Floats, known: Floats, earlier: Boards, rank: int, sums: Floats) -> None:
    """Adds to each earlier board's odds what a new tile of `rank` gives. `known` starts below zero."""
    for index, board in enumerate(earlier):
        cells, total = _open_cells(layer, board), 0.0
        while cells:
            spawned = board | (cells & -cells) * rank
            cells &= cells - 1
            number = _number(layer, spawned)
            if known[number] < 0:
                known[number] = _best(layer, odds, spawned)[1]
            total += known[number]
        sums[index] += total * _spawn_odds(board, rank)


@kernel
def follow(layer: Layer, odds: Floats, visits: Floats, earlier: Boards, rank: int, shares: Floats) -> None:
    """Passes each earlier board's share of games on to the boards that perfect play goes to."""
    for index, board in enumerate(earlier):
        cells = _open_cells(layer, board)
        while cells:
            best, _ = _best(layer, odds, board | (cells & -cells) * rank)
            cells &= cells - 1
            if best:
                visits[_number(layer, best)] += shares[index] * _spawn_odds(board, rank)
