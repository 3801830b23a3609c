"""A snake for kernels, which moves and takes moves back in constant time.

Each cell holds the tick at which the head last entered it. So the tail never has to be rubbed out, and one
comparison tells whether a cell will be free any number of moves from now.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.kernels.chance import Stream, pick_index
from ai.kernels.compiler import inline_kernel, kernel
from ai.snake.moves import CLOCKWISE
from games.chance import FREE_CELL_TRIES
from games.snake.state import SnakeState, grid_of

Cells = NDArray[np.uint16]
Numbers = NDArray[np.int64]

WAYS = len(CLOCKWISE)
TICK, LENGTH, APPLE = range(3)
TRAIL_MASK = 2**14 - 1
"""The trail is a ring that holds the longest body and a plan of three times the largest board."""
NEVER_ENTERED = -(2**40)
NEVER_FREE = 2**40


class Board(NamedTuple):
    """Cells are numbered row by row. One more, numbered `area`, stands for the wall."""

    width: int
    area: int
    neighbours: Cells
    """By cell, and then clockwise."""
    entered: Numbers
    trail: Cells
    """By tick, where the head was."""
    displaced: Numbers
    """By tick, the entry of `entered` that the move wrote over."""
    counters: Numbers


def new_board(width: int, height: int) -> Board:
    area = width * height
    return Board(
        width,
        area,
        _neighbours(width, height),
        np.full(area + 1, NEVER_FREE, np.int64),
        np.zeros(TRAIL_MASK + 1, np.uint16),
        np.zeros(TRAIL_MASK + 1, np.int64),
        np.zeros(3, np.int64),
    )


@lru_cache(maxsize=8)
def _neighbours(width: int, height: int) -> Cells:
    exits = grid_of(width, height).exits
    return np.array([[ways.get(way, len(exits)) for way in CLOCKWISE] for ways in exits], np.uint16)


def body_cells(packed: str) -> Cells:
    return np.frombuffer(bytearray(packed, "utf-16-le"), "<u2").astype(np.uint16, copy=False)


def fits(board: Board, state: SnakeState) -> bool:
    return (board.width, board.area) == (state.width, state.area)


def load_state(board: Board, state: SnakeState) -> None:
    assert state.apple is not None
    assert fits(board, state)
    load(board, body_cells(state.packed), state.number(state.apple))


@kernel
def load(board: Board, body: Cells, apple: int) -> None:
    """Lays down a body that is given head first."""
    for cell in range(board.area):
        board.entered[cell] = NEVER_ENTERED
    for tick in range(len(body)):
        board.trail[tick] = body[len(body) - 1 - tick]
        board.entered[board.trail[tick]] = tick
    board.counters[TICK], board.counters[LENGTH], board.counters[APPLE] = len(body) - 1, len(body), apple


@inline_kernel
def cell_at(board: Board, tick: int) -> np.uint16:
    cell: np.uint16 = board.trail[tick & TRAIL_MASK]
    return cell


@inline_kernel
def now(board: Board) -> int:
    return int(board.counters[TICK])


@inline_kernel
def length(board: Board) -> int:
    return int(board.counters[LENGTH])


@inline_kernel
def segment(board: Board, index: int) -> np.uint16:
    """Returns the cell `index` places behind the head."""
    return cell_at(board, now(board) - index)


@inline_kernel
def vacated(board: Board) -> int:
    """Returns the last tick that the tail has left. A cell is free in k moves if entered by it + k."""
    return now(board) - length(board)


@inline_kernel
def can_enter(board: Board, cell: np.uint16) -> bool:
    return bool(board.entered[cell] <= vacated(board) + 1) and not turns_back(board, cell)


@inline_kernel
def turns_back(board: Board, cell: np.uint16) -> bool:
    return length(board) > 1 and bool(cell == segment(board, 1))


@inline_kernel
def on_apple(board: Board) -> bool:
    return bool(segment(board, 0) == board.counters[APPLE])


@inline_kernel
def advance(board: Board, cell: np.uint16) -> None:
    """Moves the head to a cell that it can enter, and grows if the apple is there."""
    tick = now(board) + 1
    board.trail[tick & TRAIL_MASK] = cell
    board.displaced[tick & TRAIL_MASK] = board.entered[cell]
    board.entered[cell] = board.counters[TICK] = tick
    board.counters[LENGTH] += on_apple(board)


@inline_kernel
def retreat(board: Board, tick: int) -> None:
    """Takes back every move after `tick`. The apple must not have moved since."""
    while now(board) > tick:
        board.counters[LENGTH] -= on_apple(board)
        board.entered[segment(board, 0)] = board.displaced[now(board) & TRAIL_MASK]
        board.counters[TICK] -= 1


@kernel
def place_apple(board: Board, stream: Stream) -> None:
    """Places the apple as `games.chance.pick_free_cell` does, draw for draw. A cell must be free."""
    free_by = vacated(board)
    for _ in range(FREE_CELL_TRIES):
        board.counters[APPLE] = pick_index(stream, board.area)
        if board.entered[board.counters[APPLE]] <= free_by:
            return
    to_skip = pick_index(stream, board.area - length(board))
    for cell in range(board.area):
        to_skip -= board.entered[cell] <= free_by
        if to_skip < 0:
            board.counters[APPLE] = cell
            return
