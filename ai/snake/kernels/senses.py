"""Takes the readings that `ai.snake.sensors` names."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.kernels.compiler import inline_kernel, kernel
from ai.snake.kernels.board import APPLE, WAYS, Board, length, new_board, segment, vacated
from ai.snake.kernels.search import Search, borders, flood, is_marked, new_search
from ai.snake.sensors import RICH, SensorSet

Floats = NDArray[np.float32]

TURNS = 3
UP, RIGHT, DOWN, LEFT = range(WAYS)
DANGER, NEARER, TAIL, ROOM = range(4)
READINGS_PER_TURN = 4


class Senses(NamedTuple):
    board: Board
    search: Search
    is_rich: bool
    readings: Floats


def new_senses(sensors: SensorSet, width: int, height: int) -> Senses:
    readings = np.zeros(sensors.inputs, np.float32)
    return Senses(new_board(width, height), new_search(width * height), sensors is RICH, readings)


@kernel
def perceive(senses: Senses) -> tuple[int, int]:
    """Takes the readings. Returns the heading, and their row in a table."""
    return sense(senses), situation(senses)


@inline_kernel
def sense(senses: Senses) -> int:
    """Takes the readings, and returns the heading."""
    board, readings = senses.board, senses.readings
    towards_apple = ways_to_apple(board)
    heading = _heading(board, towards_apple)
    if senses.is_rich:
        _sense_room(senses, heading, towards_apple)
        return heading
    for turn in range(TURNS):
        readings[turn] = board.entered[cell_after(board, heading, turn)] > vacated(board) + 1
    for way in range(WAYS):
        readings[TURNS + way] = way == heading
        readings[TURNS + WAYS + way] = towards_apple >> way & 1
    return heading


@inline_kernel
def situation(senses: Senses) -> int:
    row = 0
    for index in range(len(senses.readings)):
        row = 2 * row + (senses.readings[index] >= 0.5)
    return row


@inline_kernel
def cell_after(board: Board, heading: int, turn: int) -> np.uint16:
    cell: np.uint16 = board.neighbours[segment(board, 0), (heading + turn - 1) % WAYS]
    return cell


@inline_kernel
def ways_to_apple(board: Board) -> int:
    """Returns one bit for each way that leads nearer to the apple."""
    row, column = divmod(np.uint32(segment(board, 0)), np.uint32(board.width))
    to_row, to_column = divmod(np.uint32(board.counters[APPLE]), np.uint32(board.width))
    vertical = int(to_row < row) << UP | int(to_row > row) << DOWN
    return vertical | int(to_column > column) << RIGHT | int(to_column < column) << LEFT


@inline_kernel
def _heading(board: Board, towards_apple: int) -> int:
    """Returns the way that the snake faces. One of a single cell is taken to face the apple."""
    heading = 0
    for way in range(1, WAYS):
        if length(board) == 1:
            heading = way if towards_apple >> way & 1 else heading
        else:
            heading += way * (board.neighbours[segment(board, 1), way] == segment(board, 0))
    return heading


@kernel
def _sense_room(senses: Senses, heading: int, towards_apple: int) -> None:
    board, search, readings = senses.board, senses.search, senses.readings
    free_by, room = vacated(board) + 1, 0
    tail, next_tail = segment(board, length(board) - 1), segment(board, max(length(board) - 2, 0))
    for turn in range(TURNS):
        first, cell = turn * READINGS_PER_TURN, cell_after(board, heading, turn)
        is_safe = board.entered[cell] <= free_by
        # Turns that open on one region share its flood.
        if is_safe and not (room and is_marked(search, cell)):
            room = flood(board, search, board.neighbours, cell, free_by)
        finds_tail = is_marked(search, tail) or (
            cell != board.counters[APPLE] and borders(board, search, next_tail)
        )
        readings[first + DANGER] = not is_safe
        readings[first + NEARER] = towards_apple >> (heading + turn - 1) % WAYS & 1
        readings[first + TAIL] = is_safe and finds_tail
        readings[first + ROOM] = is_safe * room / (board.area - length(board) + 1)
