"""The rules on bitboards. A position is a few integers, seen from the side that is to move."""

from typing import NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from ai.kernels.compiler import inline_kernel, kernel
from ai.kernels.intrinsics import popcount, trailing_zeros
from ai.tictactoe import bitboard
from ai.tictactoe.bitboard import ALL_CELLS, bits_of
from games.tictactoe import EMPTY, OTHER
from games.ultimate import RuleSet, UltimateState

MOVES = 81
ANY_BOARD = 9
STANDARD, MOST_BOARDS, STAY = range(3)

HAS_LINE = np.array(bitboard.HAS_LINE, np.bool_)
FINISHERS = np.array(bitboard.FINISHERS, np.int16)

_LOW_BOARDS = 7
"""81 cells need two words: the low one holds this many boards, and the high one the rest."""
_LOW_CELLS = 9 * _LOW_BOARDS
_LOW_MASK = 2**_LOW_CELLS - 1
_FIRST_CELLS = sum(1 << 9 * board for board in range(_LOW_BOARDS))
_GATHER = sum(1 << 8 * board for board in range(_LOW_BOARDS))


class Position(NamedTuple):
    """A closed board is filled with both sides' marks, since it no longer matters how it was played."""

    mine_low: int
    mine_high: int
    theirs_low: int
    theirs_high: int
    won: int
    lost: int
    closed: int
    board: int
    rules: int
    my_threats: int
    """The boards that one more mark would win."""
    their_threats: int


def pack(state: UltimateState) -> Position:
    closed = ALL_CELLS ^ bits_of(state.results, EMPTY)
    filling = sum(ALL_CELLS << 9 * board for board in range(9) if closed >> board & 1)
    marks = state.player, OTHER[state.player]
    mine, theirs = (bits_of(state.cells, mark) | filling for mark in marks)
    won, lost = (bits_of(state.results, mark) for mark in marks)
    words = mine & _LOW_MASK, mine >> _LOW_CELLS, theirs & _LOW_MASK, theirs >> _LOW_CELLS
    board = ANY_BOARD if state.board is None else state.board
    threats = _threats(mine, mine | theirs), _threats(theirs, mine | theirs)
    return Position(*words, won, lost, closed, board, get_args(RuleSet).index(state.rules), *threats)


def _threats(marks: int, taken: int) -> int:
    finishers = (bitboard.FINISHERS[marks >> 9 * board & ALL_CELLS] for board in range(9))
    return sum(1 << board for board, cells in enumerate(finishers) if cells & ~taken >> 9 * board)


@inline_kernel
def _on_board(low: int, high: int, board: int) -> int:
    in_low = board < _LOW_BOARDS
    return (low if in_low else high) >> 9 * (board if in_low else board - _LOW_BOARDS) & ALL_CELLS


@inline_kernel
def _as_words(cells: int, board: int) -> tuple[int, int]:
    in_low = board < _LOW_BOARDS
    shifted = cells << 9 * (board if in_low else board - _LOW_BOARDS)
    return (shifted if in_low else 0), (0 if in_low else shifted)


@inline_kernel
def my_cells(position: Position, board: int) -> int:
    return _on_board(position.mine_low, position.mine_high, board)


@inline_kernel
def their_cells(position: Position, board: int) -> int:
    return _on_board(position.theirs_low, position.theirs_high, board)


@inline_kernel
def free_cells(position: Position, board: int) -> int:
    return ALL_CELLS ^ (my_cells(position, board) | their_cells(position, board))


@inline_kernel
def count_free(position: Position) -> int:
    """Returns the free cells of all open boards, which is also the most moves that the game can last."""
    taken = popcount(position.mine_low | position.theirs_low)
    return MOVES - taken - popcount(position.mine_high | position.theirs_high)


@inline_kernel
def _boards_with_any(cells: int) -> int:
    """Returns a bit for each board of a word that holds any of these cells."""
    last_cells = _FIRST_CELLS << 8
    others = _LOW_MASK ^ last_cells
    # Adding carries any other cell into the last, and multiplying gathers the last cells side by side.
    occupied = ((cells & others) + others | cells) & last_cells
    boards: int = (occupied >> 8) * _GATHER >> 48 & 127
    return boards


@inline_kernel
def boards_confined_to(position: Position, cells: int) -> int:
    """Returns the open boards that have no free cell but these."""
    others = (ALL_CELLS ^ cells) * _FIRST_CELLS
    low = _boards_with_any(others & ~(position.mine_low | position.theirs_low))
    high = _boards_with_any(others & ~(position.mine_high | position.theirs_high))
    return ALL_CELLS & ~(low | high << _LOW_BOARDS | position.closed)


@inline_kernel
def playable_boards(position: Position) -> int:
    return ALL_CELLS ^ position.closed if position.board == ANY_BOARD else 1 << position.board


@kernel
def list_moves(position: Position, moves: NDArray[np.int64]) -> int:
    """Writes the moves of a game that is not over, and returns how many there are."""
    count = 0
    boards = playable_boards(position)
    while boards:
        board = trailing_zeros(boards)
        boards &= boards - 1
        cells = free_cells(position, board)
        while cells:
            moves[count] = 9 * board + trailing_zeros(cells)
            cells &= cells - 1
            count += 1
    return count


@inline_kernel
def play_cell(position: Position, board: int, cell: int) -> Position:
    """Returns the position after a legal move, as the opponent sees it."""
    mine, theirs = my_cells(position, board) | 1 << cell, their_cells(position, board)
    won, closed, filling = position.won, position.closed, 0
    if HAS_LINE[mine] or mine | theirs == ALL_CELLS:
        won |= int(HAS_LINE[mine]) << board
        closed |= 1 << board
        filling = ALL_CELLS
    my_low, my_high = _as_words(mine | filling, board)
    their_low, their_high = _as_words(filling, board)
    free, other_boards = ~(mine | theirs | filling), ~(1 << board)
    sent_to = board if position.rules == STAY else cell
    return Position(
        mine_low=position.theirs_low | their_low,
        mine_high=position.theirs_high | their_high,
        theirs_low=position.mine_low | my_low,
        theirs_high=position.mine_high | my_high,
        won=position.lost,
        lost=won,
        closed=closed,
        board=ANY_BOARD if closed >> sent_to & 1 else sent_to,
        rules=position.rules,
        my_threats=position.their_threats & other_boards | int(FINISHERS[theirs] & free != 0) << board,
        their_threats=position.my_threats & other_boards | int(FINISHERS[mine] & free != 0) << board,
    )


@inline_kernel
def play(position: Position, move: int) -> Position:
    return play_cell(position, move // 9, move % 9)


@inline_kernel
def is_over(position: Position) -> bool:
    """Returns whether the game has ended, given that only the last mover can have a line."""
    return bool(HAS_LINE[position.lost]) or position.closed == ALL_CELLS


@inline_kernel
def final_result(position: Position) -> int:
    """Returns 1, 0 or -1 for the side that would be to move."""
    if HAS_LINE[position.lost]:
        return -1
    lead = popcount(position.won) - popcount(position.lost) if position.rules == MOST_BOARDS else 0
    return max(-1, min(lead, 1))


@inline_kernel
def can_win_now(position: Position) -> bool:
    """Returns whether one move takes a board that makes a line."""
    return bool(FINISHERS[position.won] & position.my_threats & playable_boards(position))


@inline_kernel
def is_dead_draw(position: Position) -> bool:
    """Returns whether only a line can win, and neither side can make one any more."""
    open_boards = ALL_CELLS ^ position.closed
    alive = HAS_LINE[position.won | open_boards] or HAS_LINE[position.lost | open_boards]
    return not alive and position.rules != MOST_BOARDS
