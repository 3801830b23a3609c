"""A board in one signed 64-bit word: four bits a cell, row by row from the lowest.

A cell holds its tile's rank: 0 if empty, 1 for a 2, and so on up to 15 for a 32768.
All of this also compiles for a GPU, so it uses no global arrays and no processor's own instructions.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ai.kernels.chance import Stream, pick_index, random
from ai.kernels.compiler import inline_kernel, kernel
from games.grid import DIRECTIONS
from games.twenty48 import SIZE, SPAWNS

Slides = NDArray[np.uint32]
"""For each row, the row after a move left, and above those 16 bits a quarter of the points scored."""

MOVES = len(DIRECTIONS)
UP, DOWN, LEFT, RIGHT = range(MOVES)
TOP_RANK = 15
ODDS_OF_TWO = SPAWNS[0][1]

_LOW_BITS = 0x1111_1111_1111_1111


def pack(ranks: Iterable[int]) -> int:
    word = sum(rank << 4 * cell for cell, rank in enumerate(ranks))
    return word - (word >> 63 << 64)


def make_slides() -> Slides:
    slides = np.zeros(1 << 16, np.uint32)
    _fill_slides(slides)
    return slides


@kernel
def _fill_slides(slides: Slides) -> None:
    for row in range(len(slides)):
        moved = points = filled = unmerged = 0
        for column in range(SIZE):
            rank = row >> 4 * column & 0xF
            if 0 < rank == unmerged < TOP_RANK:
                moved += 1 << 4 * (filled - 1)
                points += 2 << rank
                unmerged = 0
            elif rank:
                moved += rank << 4 * filled
                filled += 1
                unmerged = rank
        slides[row] = moved | points // 4 << 16


@inline_kernel
def _swap(board: int, mask: int, distance: int) -> int:
    """Exchanges the bits under `mask` with those `distance` higher."""
    difference = (board ^ board >> distance) & mask
    return board ^ difference ^ difference << distance


@inline_kernel
def transpose(board: int) -> int:
    return _swap(_swap(board, 0x0000_F0F0_0000_F0F0, 12), 0x0000_0000_FF00_FF00, 24)


@inline_kernel
def mirror(board: int) -> int:
    """Swaps left and right."""
    return _swap(_swap(board, 0x0F0F_0F0F_0F0F_0F0F, 4), 0x00FF_00FF_00FF_00FF, 8)


@inline_kernel
def flip(board: int) -> int:
    """Swaps top and bottom."""
    return _swap(_swap(board, 0x0000_FFFF_0000_FFFF, 16), 0x0000_0000_FFFF_FFFF, 32)


@inline_kernel
def slide(slides: Slides, board: int, move: int) -> tuple[int, int]:
    """Returns the board after a move, before the new tile, and the points. An illegal move leaves it."""
    vertical = move < LEFT
    backwards = move in (DOWN, RIGHT)
    board = transpose(board) if vertical else board
    board = mirror(board) if backwards else board
    moved = points = 0
    for shift in range(0, 64, 16):
        entry: Any = np.int64(slides[board >> shift & 0xFFFF])
        moved |= (entry & 0xFFFF) << shift
        points += entry >> 16
    moved = mirror(moved) if backwards else moved
    return transpose(moved) if vertical else moved, 4 * points


@inline_kernel
def _full_cells(board: int) -> int:
    """Returns the lowest bit of each cell that has all four set."""
    board &= board >> 2
    return board & board >> 1 & _LOW_BITS


@inline_kernel
def empty_cells(board: int) -> int:
    """Returns the lowest bit of each empty cell."""
    return _full_cells(~board)


@inline_kernel
def count_cells(cells: int) -> int:
    cells += cells >> 32
    cells += cells >> 16
    cells += cells >> 8
    return (cells & 0xF) + (cells >> 4 & 0xF)


@inline_kernel
def fold(board: int) -> int:
    """Makes a 32768 a 16384. The way to the next 32768 is then one that the network knows."""
    return board ^ _full_cells(board)


@inline_kernel
def spawn(board: int, stream: Stream) -> int:
    cells = empty_cells(board)
    for _ in range(pick_index(stream, count_cells(cells))):
        cells &= cells - 1
    two = cells & -cells
    return board | (two if random(stream) < ODDS_OF_TWO else two << 1)
