"""Play beside a block of large tiles: the exact tables, and the network that steers into them.

Every board here has its three largest tiles at the start of the top row. Up to three more, each a 512 or
larger, are laid under them from the left, which completes a block of two rows by three. All of these count
as walls, tiles that never merge, so the one task is to build the next 512 without moving them.

    # # # .
    a b c .
    . . . .
    . . . .
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.kernels.compiler import inline_kernel, kernel
from ai.twenty48.kernels.board import MOVES, TOP_RANK, Slides, slide

TOP_WALLS = 0x0FFF
BLOCK = 0x0FFF_0FFF
CODE_BITS = 40
"""The ten cells outside the block."""
CERTAIN = 2**16 - 1
"""Odds in a table are whole numbers up to this."""
UNKNOWN = -1

GOAL = 9
"""The rank of a 512."""
ALL_BUT_MERGED = 0.99
"""The odds given to a 512 that touches the full block: short of 1, so that the merge is not put off."""
LOGIT_UNIT = 1 / 128
"""What one step of an integer steering weight stands for."""
HASH_BITS = 18
_PATTERN_CELLS = """
    45689a 5679ab 89acde 9abdef 4589cd 569ade 67abef 3567ab
    34567b 456789 4567ab 6789ab 89abcd 89abef 37abef abcdef
"""
PATTERNS = np.array(
    [sum(0xF << 4 * int(cell, 16) for cell in cells) for cells in _PATTERN_CELLS.split()], np.uint64
)
"""Masks of six cells each, which are numbered in hexadecimal."""
STEERING_WEIGHTS = len(PATTERNS) << HASH_BITS

_HASH_FACTOR = np.uint64(0x9E37_79B9_7F4A_7C15)


class OddsTable(NamedTuple):
    """Boards after a move, each with the odds that perfect play builds a match for the block's last tile."""

    keys: NDArray[np.int64]
    """In order. A key is that tile's rank, and below it the board's code."""
    odds: NDArray[np.uint16]


class Steering(NamedTuple):
    table: OddsTable
    weights: NDArray[np.int16]
    laid: NDArray[np.int64]
    """The sum of the large tiles that were laid when the search began."""


def new_steering(table: OddsTable, weights: NDArray[np.int16]) -> Steering:
    return Steering(table, weights, np.zeros(1, np.int64))


def no_steering() -> Steering:
    """Returns one of the right types, for a search that never reads it."""
    return new_steering(OddsTable(np.zeros(0, np.int64), np.zeros(0, np.uint16)), np.zeros(0, np.int16))


@inline_kernel
def rank_at(board: int, cell: int) -> int:
    return board >> 4 * cell & 0xF


@inline_kernel
def code_of(board: int) -> int:
    return (board >> 32 & 0xFFFF_FFFF) << 8 | rank_at(board, 7) << 4 | rank_at(board, 3)


@inline_kernel
def is_matched(board: int, goal: int) -> bool:
    """Returns whether a tile of the goal's rank touches the block's last tile."""
    return rank_at(board, 7) == goal or rank_at(board, 10) == goal


@inline_kernel
def table_goal(table: OddsTable, board: int) -> int:
    """Returns the rank that a table builds beside this board's block, or 0 if there is no such block."""
    first, second, third = rank_at(board, 4), rank_at(board, 5), rank_at(board, 6)
    in_order = (first > second or first == TOP_RANK) and (second > third or second == TOP_RANK)
    return min(third, GOAL) if in_order and third >= table.keys[0] >> CODE_BITS else 0


@kernel
def look_up(table: OddsTable, slides: Slides, board: int, odds: NDArray[np.int64]) -> int:
    """Fills in each move's odds, or UNKNOWN, and returns the best move, or UNKNOWN."""
    odds[:] = UNKNOWN
    goal, best = table_goal(table, board), UNKNOWN
    if not goal or is_matched(board, goal):
        return best
    board |= BLOCK
    for move in range(MOVES):
        moved, _ = slide(slides, board, move)
        if moved != board and moved & BLOCK == BLOCK:
            odds[move] = _find(table, goal, moved)
            if odds[move] != UNKNOWN and (best == UNKNOWN or odds[move] > odds[best]):
                best = move
    return best


@inline_kernel
def _find(table: OddsTable, goal: int, board: int) -> int:
    key, first, count = goal << CODE_BITS | code_of(board), 0, len(table.keys)
    while count > 1:
        half = count >> 1
        first += half * (table.keys[first + half] <= key)
        count -= half
    odds: Any = np.int64(table.odds[first])
    return odds if table.keys[first] == key else UNKNOWN


@inline_kernel
def weight_index(board: int, pattern: int) -> Any:
    """Few of a pattern's 16 million fillings ever occur, so they share a small table by hashing."""
    cells = np.uint64(board) & PATTERNS[pattern]
    hashed = (cells ^ cells >> np.uint64(29)) * _HASH_FACTOR >> np.uint64(64 - HASH_BITS)
    return np.uint64(pattern << HASH_BITS) | hashed


@inline_kernel
def logit(weights: NDArray[Any], board: int) -> float:
    total = np.float32(0)
    for pattern in range(len(PATTERNS)):
        total += np.float32(weights[weight_index(board, pattern)])
    return float(total)


@inline_kernel
def logistic(value: float) -> float:
    return float(1 / (1 + np.exp(-value)))


@inline_kernel
def laid_sum(board: int) -> int:
    """Returns the sum of the large tiles that are in place under the top row."""
    total = 0
    for cell in range(4, 7):
        if rank_at(board, cell) < GOAL:
            break
        total += 1 << rank_at(board, cell)
    return total


@inline_kernel
def as_walls(board: int, laid: int) -> int:
    """Makes walls of the second row's first tiles, which add up to `laid`.

    They may have slid to the right. Returns 0 if a small tile has come before one, or the top row has moved.
    """
    for cell in range(4, 8):
        rank = rank_at(board, cell)
        if laid > 0 and rank:
            if rank < GOAL:
                return 0
            laid -= 1 << rank
            board |= TOP_RANK << 4 * cell
    return board if laid <= 0 and board & TOP_WALLS == TOP_WALLS else 0


@inline_kernel
def settled_odds(board: int, laid: int) -> float:
    """Returns the odds of a board on which the attempt is over, or UNKNOWN."""
    walled = as_walls(board, laid)
    if not walled:
        return 0.0
    if laid_sum(board) > laid:
        return 1.0
    return ALL_BUT_MERGED if walled & BLOCK == BLOCK and is_matched(board, GOAL) else UNKNOWN


@kernel
def steering_odds(weights: NDArray[Any], unit: float, board: int, laid: int) -> float:
    """Returns the odds, after a move, of adding a 512 to the `laid` in the second row."""
    settled = settled_odds(board, laid)
    return logistic(unit * logit(weights, as_walls(board, laid))) if settled == UNKNOWN else settled


@kernel
def best_known_odds(steering: Steering, board: int) -> float:
    """Returns a board's odds from a table if one has it, and else from the network."""
    odds = steering_odds(steering.weights, LOGIT_UNIT, board, steering.laid[0])
    goal = table_goal(steering.table, board)
    if not goal or not 0 < odds < 1 or is_matched(board, goal):
        return odds
    exact = _find(steering.table, goal, board)
    return odds if exact == UNKNOWN else exact / CERTAIN
