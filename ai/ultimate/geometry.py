"""Where an action lies on the 9x9 grid, and the eight ways to turn and mirror that grid."""

from games.grid import Cell


def locate(action: int) -> Cell:
    board, cell = divmod(action, 9)
    return board // 3 * 3 + cell // 3, board % 3 * 3 + cell % 3
