"""Where an action lies on the 9x9 grid, and the eight ways to turn and mirror that grid."""

from games.grid import Cell

_QUARTER_TURN = (6, 3, 0, 7, 4, 1, 8, 5, 2)
_MIRROR = (2, 1, 0, 5, 4, 3, 8, 7, 6)


def locate(action: int) -> Cell:
    board, cell = divmod(action, 9)
    return board // 3 * 3 + cell // 3, board % 3 * 3 + cell % 3


def _all_symmetries() -> list[list[int]]:
    found, sources = [], list(range(9))
    for _ in range(4):
        found += [sources, [sources[cell] for cell in _MIRROR]]
        sources = [sources[cell] for cell in _QUARTER_TURN]
    return found


SYMMETRIES = _all_symmetries()
"""Orders of nine places. The rules cannot tell if boards, and the cells in each, are reordered alike."""
