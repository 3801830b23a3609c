"""Where an action lies on the 9x9 grid, and the eight ways to turn and mirror that grid."""

from collections.abc import Sequence

from games.grid import Cell
from games.ultimate import UltimateState

_QUARTER_TURN = (6, 3, 0, 7, 4, 1, 8, 5, 2)
_MIRROR = (2, 1, 0, 5, 4, 3, 8, 7, 6)


def locate(action: int) -> Cell:
    board, cell = divmod(action, 9)
    return board // 3 * 3 + cell // 3, board % 3 * 3 + cell % 3


class Symmetry:
    """Moves the small boards, and the cells within each, in the same way. The rules cannot tell."""

    def __init__(self, sources: Sequence[int]) -> None:
        self._sources = sources
        self.originals = [9 * board + cell for board in sources for cell in sources]
        """For each action in the image, the one that it stands for."""

    def image(self, state: UltimateState) -> UltimateState:
        return state._replace(
            cells="".join(state.cells[action] for action in self.originals),
            results="".join(state.results[board] for board in self._sources),
            board=None if state.board is None else self._sources.index(state.board),
        )


def _all_symmetries() -> list[Symmetry]:
    found, sources = [], list(range(9))
    for _ in range(4):
        found += [Symmetry(sources), Symmetry([sources[cell] for cell in _MIRROR])]
        sources = [sources[cell] for cell in _QUARTER_TURN]
    return found


SYMMETRIES = _all_symmetries()
