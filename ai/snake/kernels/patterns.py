"""The 3x3 pattern around each cell, as a key that follows the snake's moves.

A key is the XOR of one random word for each of its nine cells (Zobrist, 1970). The words are chosen so that a
quarter turn of a pattern rotates its key by 16 bits. The least of a key's four rotations therefore names the
pattern whichever way it faces. Mirror images stay apart, so the snake can learn to favour one hand.

Stored weights are found by these keys, so neither the codes nor the words may change.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.kernels.chance import mix
from ai.kernels.compiler import inline_kernel, kernel
from ai.snake.kernels.board import WAYS, Board, Cells, length, segment

Keys = NDArray[np.uint64]

EMPTY, WALL, TAIL, BODY = range(4)
HEAD = BODY + WAYS
"""What a cell holds. To BODY and HEAD is added the way by which the snake entered it."""
CODES = HEAD + WAYS
RING = ((-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1))
CENTRE = len(RING)
"""A pattern's places are numbered clockwise from the one above its centre, and the centre comes last."""
SLOT_BITS = 19
SLOTS = 2**SLOT_BITS + 1
"""Keys share this many weights. The first belongs to the empty pattern, and stays zero."""


class Patterns(NamedTuple):
    """As on a `Board`, one more cell stands for the wall."""

    around: Cells
    """By cell, and then by place."""
    words: Keys
    """By place, and then by code."""
    codes: NDArray[np.uint8]
    keys: Keys


def new_patterns(width: int, height: int) -> Patterns:
    area = width * height
    walled = np.pad(np.arange(area, dtype=np.uint16).reshape(height, width), 1, constant_values=area)
    shifted = [walled[1 + down :, 1 + right :][:height, :width].ravel() for down, right in (*RING, (0, 0))]
    words = np.zeros((CENTRE + 1, CODES), np.uint64)
    _draw_words(words)
    codes = np.full(area + 1, WALL, np.uint8)
    return Patterns(np.stack(shifted, axis=1), words, codes, np.zeros(area, np.uint64))


@kernel
def _draw_words(words: Keys) -> None:
    for first_place in range(CENTRE + 1):
        for first_code in range(WALL, CODES):
            place, code = first_place, first_code
            word = mix(np.uint64(place * CODES + code))
            for _ in range(WAYS):
                words[place, code] ^= word
                word = _turned(word)
                if place < CENTRE:
                    place = (place + 2) % CENTRE
                if code >= BODY:
                    code += (code - BODY + 1) % WAYS - (code - BODY) % WAYS


@inline_kernel
def _turned(key: np.uint64) -> np.uint64:
    return key << np.uint64(16) | key >> np.uint64(48)


@inline_kernel
def upright(key: np.uint64) -> np.uint64:
    """Returns the same key for a pattern in each of its four turns."""
    half = _turned(_turned(key))
    return min(min(key, _turned(key)), min(half, _turned(half)))


@inline_kernel
def slot_of(key: np.uint64) -> int:
    return int(np.int64(mix(key) >> np.uint64(64 - SLOT_BITS))) + int(key != 0)


@inline_kernel
def opposite(place: int) -> int:
    """Returns where a cell lies in the pattern of the cell that is at `place` in its own."""
    return place if place == CENTRE else (place + CENTRE // 2) % CENTRE


@inline_kernel
def body_code(board: Board, index: int) -> int:
    """Returns the code of the cell `index` places behind the head, once the head has moved on."""
    if index == length(board) - 1:
        return TAIL
    code = BODY
    for way in range(1, WAYS):
        code += way * (board.neighbours[segment(board, index + 1), way] == segment(board, index))
    return code


@kernel
def lay_out(patterns: Patterns, board: Board) -> None:
    """Sets every code and key from the board."""
    for cell in range(board.area):
        patterns.codes[cell] = EMPTY
    for index in range(length(board)):
        patterns.codes[segment(board, index)] = body_code(board, index)
    for cell in range(board.area):
        patterns.keys[cell] = 0
        for place in range(CENTRE + 1):
            patterns.keys[cell] ^= patterns.words[place, patterns.codes[patterns.around[cell, place]]]
