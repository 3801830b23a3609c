"""What the n-tuple network reads about a move, besides the patterns that cover the board.

Each tuple is a few plain readings, taken as seen from the head after the move. Together they pick one weight.
None of them follows a path or floods a region. Stored weights depend on every detail here.
"""

import numpy as np

from ai.kernels.chance import mix
from ai.kernels.compiler import inline_kernel
from ai.snake.kernels.board import APPLE, WAYS, Board, Numbers, length, segment, vacated
from ai.snake.kernels.patterns import BODY, CENTRE, EMPTY, HEAD, Patterns, slot_of, upright

GROUPS = {"length": 1, "way to the apple": 4, "around the apple": 2, "way to the tail": 1}
GROUPS |= {"around the head": 2, "lines of sight": 4, "time without eating": 1}
"""How many tuples of each kind a move has, in their order."""
TUPLES = sum(GROUPS.values())
DISTANCE = 1
"""This tuple's weight counts once for every four cells between the head and the apple."""

_STAGE_BY_PERCENT = np.searchsorted([15, 30, 45, 60, 75, 85, 92], np.arange(101))
_ROUGHLY = np.searchsorted([0, 1, 2, 4, 8, 16, 40], np.arange(42))
_LAST_CELLS = 12
_NEAR = 6
_SIGHT = 9
_NEVER = 8


@inline_kernel
def read_tuples(board: Board, patterns: Patterns, way: int, idle_moves: int, slots: Numbers) -> float:
    """Fills `slots` for a move that is not fatal. Returns how many times the DISTANCE tuple counts."""
    head, apple = board.neighbours[segment(board, 0), way], np.uint16(board.counters[APPLE])
    eats = int(head == apple)
    grown, free_by = length(board) + eats, vacated(board) + 1 - eats
    stage = _STAGE_BY_PERCENT[100 * length(board) // board.area]
    free = board.area - grown
    slots[0] = _slot(0, free if free < _LAST_CELLS else _LAST_CELLS + 32 * grown // board.area, eats, 0, 0)

    ahead, right = _offset(board, head, apple, way)
    distance = abs(ahead) + abs(right)
    pattern = _pattern(patterns.keys[head] ^ patterns.words[CENTRE, HEAD + way])
    slots[DISTANCE] = _slot(DISTANCE, stage, 0, 0, 0)
    slots[2] = _slot(2, stage, _clip(ahead, _NEAR), _clip(right, _NEAR), 0)
    slots[3] = _slot(3, stage, _clip(int(ahead / 3), 4), _clip(int(right / 3), 4), 0)
    slots[4] = _slot(4, pattern, _clip(ahead, 1), _clip(right, 1), 0)

    soonest, open_sides = _NEVER, 0
    for side in range(WAYS):
        cell = board.neighbours[apple, side]
        if patterns.codes[cell] == EMPTY:
            open_sides += 1
        else:
            soonest = min(soonest, _wait(board, cell, free_by))
    slots[5] = _slot(5, -1, 0, 0, 0) if eats else _slot(5, stage, soonest, open_sides, _roughly(distance))
    slots[6] = _slot(6, -1 if eats else _pattern(patterns.keys[apple]), 0, 0, 0)

    tail = segment(board, grown - 2) if grown > 1 else head
    tail_ahead, tail_right = _offset(board, head, tail, way)
    slots[7] = _slot(7, stage, _clip(tail_ahead, _NEAR), _clip(tail_right, _NEAR), 0)

    sides = corners = 0
    for turn in range(-1, 2):
        sides = 16 * sides + _wait(board, patterns.around[head, 2 * (way + turn) % CENTRE], free_by)
    for turn in (-1, 1):
        corners = 16 * corners + _wait(board, patterns.around[head, (2 * way + turn) % CENTRE], free_by)
    slots[8] = _slot(8, stage, sides, eats, 0)
    slots[9] = _slot(9, sides, corners, 0, 0)

    view = 0
    for turn in range(-1, 2):
        gap, obstacle = _look(board, patterns, head, way, turn)
        slots[11 + turn] = _slot(11 + turn, stage, min(gap, _SIGHT), obstacle, 0)
        view = 64 * view + 8 * min(gap, 3) + obstacle
    slots[13] = _slot(13, view, 0, 0, 0)

    hunger = 0 if eats else min(4 * idle_moves // board.area, 7)
    slots[14] = _slot(14, hunger, int(ahead >= 0), 0, 0)
    return distance / 4


@inline_kernel
def _slot(index: int, first: int, second: int, third: int, fourth: int) -> int:
    """All readings but the first must lie within 4,096 of each other."""
    return slot_of(np.uint64((((first * 4096 + second) * 4096 + third) * 4096 + fourth) * 16 + index + 1))


@inline_kernel
def _pattern(key: np.uint64) -> int:
    return int(np.int64(mix(upright(key)) >> np.uint64(42)))


@inline_kernel
def _clip(value: int, most: int) -> int:
    return max(-most, min(value, most))


@inline_kernel
def _roughly(count: int) -> int:
    return int(_ROUGHLY[max(0, min(count, len(_ROUGHLY) - 1))])


@inline_kernel
def _wait(board: Board, cell: np.uint16, free_by: int) -> int:
    """Returns roughly how many moves will pass before a cell is free."""
    return _NEVER if cell == board.area else _roughly(board.entered[cell] - free_by)


@inline_kernel
def _offset(board: Board, origin: np.uint16, target: np.uint16, way: int) -> tuple[int, int]:
    """Returns how far `target` lies ahead and to the right, for a head at `origin` that faces `way`."""
    row, column = divmod(np.uint32(origin), np.uint32(board.width))
    to_row, to_column = divmod(np.uint32(target), np.uint32(board.width))
    ahead, right = np.int64(row) - np.int64(to_row), np.int64(to_column) - np.int64(column)
    for _ in range(way):
        ahead, right = right, -ahead
    return int(ahead), int(right)


@inline_kernel
def _look(board: Board, patterns: Patterns, head: np.uint16, way: int, turn: int) -> tuple[int, int]:
    """Returns the free cells in a line, and what ends it: a wall, the tail, or body going some way."""
    towards = (way + turn) % WAYS
    gap, cell = 0, board.neighbours[head, towards]
    while patterns.codes[cell] == EMPTY:
        gap, cell = gap + 1, board.neighbours[cell, towards]
    code = int(np.int64(patterns.codes[cell]))
    return gap, code if code < BODY else BODY + (code - BODY - way) % WAYS
