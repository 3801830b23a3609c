"""Exact results on a 3x3 board, by minimax with a memory. A cell may be blocked to both sides."""

from functools import lru_cache

from ai.tictactoe.bitboard import FINISHERS, HAS_LINE, bits_of
from ai.tictactoe.verdict import Verdict
from games.tictactoe import EMPTY, OTHER, open_cells

_WIN = 10
"""A win scores this much less the plies that it takes, and a loss the opposite."""
_POSITIONS_REMEMBERED = 2**14


def verdicts(cells: str, player: str) -> dict[int, Verdict]:
    """Returns what each legal move leads to."""
    mine, theirs, free = (bits_of(cells, mark) for mark in (player, OTHER[player], EMPTY))
    scores = {cell: _move_score(mine, theirs, free, 1 << cell) for cell in open_cells(cells)}
    return {
        cell: Verdict(1 if score > 0 else -1, _WIN - abs(score)) if score else Verdict(0)
        for cell, score in scores.items()
    }


def best_cells(judged: dict[int, Verdict]) -> list[int]:
    """Returns the quickest wins, or else the draws, or else the slowest losses."""
    best = max(verdict.value for verdict in judged.values())
    return [cell for cell, verdict in judged.items() if verdict.value == best]


def positions_consulted() -> int:
    """Returns a running count of the positions searched or recalled in this process."""
    memory = _best_score.cache_info()
    return memory.hits + memory.misses


def _move_score(mine: int, theirs: int, free: int, cell_bit: int) -> int:
    if HAS_LINE[mine | cell_bit]:
        return _WIN - 1
    reply = _best_score(theirs, mine | cell_bit, free ^ cell_bit)
    return -reply + (reply > 0) - (reply < 0)


@lru_cache(_POSITIONS_REMEMBERED)
def _best_score(mine: int, theirs: int, free: int) -> int:
    # Taking a win, or else blocking one, is never worse than another move. Trying nothing else then is
    # what lets the server solve the empty board in a few milliseconds.
    worth_trying = FINISHERS[mine] & free or FINISHERS[theirs] & free or free
    moves = (1 << cell for cell in range(9) if worth_trying >> cell & 1)
    return max((_move_score(mine, theirs, free, cell_bit) for cell_bit in moves), default=0)
