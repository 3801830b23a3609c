"""The transposition table: what earlier searches found out about a position, packed into one word."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.kernels.chance import mix
from ai.kernels.compiler import inline_kernel
from ai.ultimate.kernels.position import Position

AT_LEAST, AT_MOST, EXACT = 1, 2, 3
NO_MOVE = 127

_SCORE_OFFSET = 2**15
_MAX_SLOTS = 2**22
_NODES_PER_SLOT = 8
"""Most nodes are leaves, which are not stored."""

Table = NDArray[np.int64]


class Entry(NamedTuple):
    score: int
    depth: int
    """0 if the position is not in the table."""
    bound: int
    move: int


def new_table(nodes: int) -> Table:
    return np.zeros(min(_MAX_SLOTS, 1 << max(10, (nodes // _NODES_PER_SLOT).bit_length())), np.int64)


@inline_kernel
def key_of(position: Position) -> int:
    """Returns a hash whose low bits pick the slot, and whose high 32 tell whose entry it holds."""
    boards = position.won | position.lost << 9 | position.board << 18 | position.rules << 22
    rest = position.mine_high | position.theirs_high << 18 | boards << 36
    mixed = mix(mix(mix(np.uint64(rest)) ^ np.uint64(position.mine_low)) ^ np.uint64(position.theirs_low))
    return int(np.int64(mixed))


@inline_kernel
def _depth_in(word: int) -> int:
    return word >> 9 & 127


@inline_kernel
def look_up(table: Table, key: int) -> Entry:
    deep_slot = key & len(table) - 2
    for slot in (deep_slot, deep_slot + 1):
        word = int(table[slot])
        if (word ^ key) >> 32 == 0:
            return Entry((word >> 16 & 0xFFFF) - _SCORE_OFFSET, _depth_in(word), word >> 7 & 3, word & 127)
    return Entry(0, 0, 0, NO_MOVE)


@inline_kernel
def remember(table: Table, key: int, entry: Entry) -> None:
    """Slots come in pairs: one keeps the deepest search, and the other takes the latest."""
    slot = key & len(table) - 2
    if (table[slot] ^ key) >> 32 and entry.depth < _depth_in(table[slot]):
        slot += 1
    packed = (entry.score + _SCORE_OFFSET) << 16 | entry.depth << 9 | entry.bound << 7 | entry.move
    table[slot] = key >> 32 << 32 | packed
