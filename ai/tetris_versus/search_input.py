"""Puts a well in the terms of the compiled search."""

from collections.abc import Sequence

import numpy as np

from ai.tetris.cross_entropy import Floats
from ai.tetris.kernels.beam_common import MAX_PLIES, NO_PIECE
from ai.tetris.kernels.stack import Integers
from ai.tetris_versus.kernels.beam import UNIT
from ai.tetris_versus.kernels.features import MAX_ENTRIES, describe
from games.tetris.pieces import PIECES

_GRADES_OF_WAIT = (1, 1, 1, 2, 2, 3, 3, 3)
"""By the pieces up to and including a T. Any longer wait is of the next grade."""


def whole_weights(values: Floats) -> Integers:
    return np.rint(values * UNIT).astype(np.int64)


def padded(values: Sequence[int], filler: int = 0) -> Integers:
    return np.array([*values, *[filler] * (MAX_PLIES + 1 - len(values))], np.int64)


def pieces_in_line(line: str) -> Integers:
    return padded([PIECES.index(piece) for piece in line], NO_PIECE)


def t_waits(line: str, bag: str) -> Integers:
    """Returns how far off a T is once each number of pieces has gone. Past the line, the bag gives a mean."""
    bag = bag or PIECES
    unseen = (len(bag) + 1) // 2 if "T" in bag else len(bag) + (len(PIECES) + 1) // 2
    waits = [line[gone:].find("T") + 1 or len(line) - gone + unseen for gone in range(len(line) + 1)]
    return padded([_GRADES_OF_WAIT[wait] if wait < len(_GRADES_OF_WAIT) else 4 for wait in waits])


def entries_of(node: Integers, t_wait: int) -> Integers:
    """Returns the entries of the tables that rate a node."""
    entries = np.zeros(MAX_ENTRIES, np.int64)
    return entries[: describe(node, t_wait, node.copy(), entries)]
