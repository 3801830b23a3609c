"""What the network is told about a position: yes-or-no features, in groups of 40.

A group is two halves, each of two sets of nine cells and two flags. A pattern is one group's bits, with the
group's number below them.
"""

from ai.kernels.compiler import inline_kernel
from ai.tictactoe.bitboard import ALL_CELLS
from ai.ultimate.kernels.position import (
    ANY_BOARD,
    FINISHERS,
    HAS_LINE,
    Position,
    boards_confined_to,
    my_cells,
    their_cells,
)

GROUP_FEATURES = 40
GROUP_BITS = 6
GROUP_MASK = 2**GROUP_BITS - 1

LARGE_BOARD, THREATS, TRAPS = 9, 10, 11
"""Groups 0 to 8 are the small boards."""
TARGET_BOARD, EXITS, DANGERS = 12, 22, 32
"""Each of these is ten groups, of which the board that the mover has been sent to picks one."""
GROUPS = 42
PATTERNS = 15


@inline_kernel
def _half(cells: int, more_cells: int, flag: int, other_flag: int) -> int:
    return cells | more_cells << 9 | int(flag != 0) << 18 | int(other_flag != 0) << 19


@inline_kernel
def _pattern(group: int, first: int, second: int) -> int:
    return (first | second << GROUP_FEATURES // 2) << GROUP_BITS | group


@inline_kernel
def _lines(marks: int, free: int) -> int:
    """Returns the marks, the cells that finish a line, whether any do, and whether any can."""
    finishers = int(FINISHERS[marks] & free)
    return _half(marks, finishers, finishers, int(HAS_LINE[marks | free]))


@inline_kernel
def board_pattern(position: Position, board: int) -> int:
    """Returns a small board as the mover sees it. A closed one shows only on the large one."""
    mine, theirs = my_cells(position, board), their_cells(position, board)
    free = ALL_CELLS ^ (mine | theirs)
    return _pattern(board, _lines(mine, free), _lines(theirs, free)) if free else 0


@inline_kernel
def _threats(won: int, threats: int) -> int:
    """Returns the threats that would win the game, and those that would do so along with others."""
    decisive, joint = int(FINISHERS[won] & threats), int(FINISHERS[won | threats] & threats)
    return _half(decisive, joint, decisive, joint)


@inline_kernel
def _bad_cells(position: Position, won: int, threats: int) -> tuple[int, int]:
    """Returns the costly cells and the fatal ones, against a side with these boards and threats."""
    decisive = int(FINISHERS[won] & threats)
    return threats | position.closed, (decisive | position.closed if decisive else 0)


@inline_kernel
def overall_patterns(position: Position) -> tuple[int, int, int, int, int, int]:
    """Returns the mover's view of all but the small boards.

    A cell is costly if it gives the other side a board or a free move, and fatal if it gives them the game.
    A board is a trap if all its free cells are costly, and a doom if all are fatal.
    """
    won, lost, board = position.won, position.lost, position.board
    open_boards = ALL_CELLS ^ position.closed
    costly, fatal = _bad_cells(position, lost, position.their_threats)
    their_costly, their_fatal = _bad_cells(position, won, position.my_threats)
    their_traps = boards_confined_to(position, their_costly)
    their_dooms = boards_confined_to(position, their_fatal)

    mine = theirs = free = 0
    if board != ANY_BOARD:
        mine, theirs = my_cells(position, board), their_cells(position, board)
        free = ALL_CELLS ^ (mine | theirs)
    takes = int(FINISHERS[mine] & free)
    return (
        _pattern(LARGE_BOARD, _lines(won, open_boards), _lines(lost, open_boards)),
        _pattern(THREATS, _threats(won, position.my_threats), _threats(lost, position.their_threats)),
        _pattern(
            TRAPS,
            _half(boards_confined_to(position, costly), boards_confined_to(position, fatal), 0, 0),
            _half(their_traps, their_dooms, 0, 0),
        ),
        _pattern(TARGET_BOARD + board, _lines(mine, free), _lines(theirs, free)),
        _pattern(
            EXITS + board,
            _half(free & ~costly, free & position.their_threats & ~fatal, free & ~costly, free & ~fatal),
            _half(takes & ~costly, takes & ~fatal, takes & ~costly, takes & ~fatal),
        ),
        _pattern(
            DANGERS + board,
            _half(free & fatal, free & their_traps & ~costly, 0, free & their_traps & ~costly),
            _half(free & their_dooms & ~fatal, 0, free & their_dooms & ~fatal, 0),
        ),
    )
