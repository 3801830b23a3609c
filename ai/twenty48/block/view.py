"""Turns a board so that its three largest tiles start the top row, if it is fit for play beside a block."""

from itertools import product, takewhile
from typing import NamedTuple

from games.grid import DIRECTIONS, OFFSETS, Direction
from games.twenty48 import SIZE, Board

LEAST_WALL = 2048
"""The least that the third largest tile may be."""
LEAST_LAID = 512
WIDTH = 3
_WALL_RANK = 15
_LEAST_SUM = LEAST_WALL * (4 + 2 + 1)


class Symmetry(NamedTuple):
    cells: list[int]
    """For each cell of the view, the cell of the true board."""
    moves: list[Direction]
    """For each move in the view, the true move."""


class BlockView(NamedTuple):
    ranks: list[int]
    symmetry: Symmetry
    laid: int
    """The sum of the large tiles under the top row."""


def _symmetry(turned: bool, row_step: int, column_step: int) -> Symmetry:
    def true(row: int, column: int) -> tuple[int, int]:
        return (column, row) if turned else (row, column)

    lines = range(SIZE)
    cells = [true(row, column) for row in lines[::row_step] for column in lines[::column_step]]
    directions = {offset: direction for direction, offset in OFFSETS.items()}
    offsets = [OFFSETS[move] for move in DIRECTIONS]
    return Symmetry(
        [row * SIZE + column for row, column in cells],
        [directions[true(down * row_step, across * column_step)] for down, across in offsets],
    )


_SYMMETRIES = {
    (symmetry.cells[0], symmetry.cells[1]): symmetry
    for symmetry in (_symmetry(*each) for each in product((False, True), (1, -1), (1, -1)))
}


def _turned(board: Board) -> tuple[list[int], Symmetry] | None:
    """Returns a late board's tiles with the largest at the top left and the next to its right."""
    tiles = sum(board, ())
    if sum(tiles) < _LEAST_SUM:
        return None
    second, first = sorted(tiles)[-2:]
    symmetry = _SYMMETRIES.get((tiles.index(first), tiles.index(second)))
    return ([tiles[cell] for cell in symmetry.cells], symmetry) if symmetry else None


def block_view(board: Board) -> BlockView | None:
    """Returns None unless every tile above a 512 has its place in the block, from the largest down."""
    if not (turned := _turned(board)):
        return None
    tiles, symmetry = turned
    third, others = tiles[WIDTH - 1], sorted(tiles[WIDTH:], reverse=True)
    if not tiles[1] > third > others[0] or third < LEAST_WALL or others[0] >= 2**_WALL_RANK:
        return None
    if third == LEAST_WALL and tiles[1] > 2 * third:
        return None  # This stage ends in a new third tile, which the block would leave out of the top row.
    second_row = [tile for tile in tiles[SIZE : 2 * SIZE] if tile]
    laid = list(takewhile(lambda tile: tile >= LEAST_LAID, second_row[:WIDTH]))
    is_full = len(laid) == WIDTH
    # One more 512 may be on its way to its place, unless the block is full and has no match for it.
    largest_free = LEAST_LAID // 2 if is_full and laid[-1] > LEAST_LAID else LEAST_LAID
    if laid != others[: len(laid)] or others[len(laid)] > largest_free:
        return None
    ranks = [_WALL_RANK] * WIDTH + [max(0, tile.bit_length() - 1) for tile in tiles[WIDTH:]]
    return BlockView(ranks, symmetry, sum(laid))


def is_block_begun(board: Board) -> bool:
    """Returns whether a fourth large tile lies under the top row, and none at its end."""
    if not (turned := _turned(board)):
        return False
    tiles, _ = turned
    return tiles[WIDTH] < LEAST_LAID <= sorted(tiles[WIDTH - 1 : 2 * SIZE])[-2]
