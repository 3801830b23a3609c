"""Reads back what a beam search found, in Tetris and in Tetris versus."""

from abc import ABC, abstractmethod

from ai.tetris.cross_entropy import Floats
from ai.tetris.kernels.beam_common import RATED, ROOTS, UNHELD_ROOTS, Roots
from ai.tetris.kernels.moves import placement_of
from ai.tetris.kernels.stack import Integers
from games.tetris.state import Placement

Plan = list[tuple[str, Placement]]
"""Pieces, and where each goes."""


class BeamResult(ABC):
    """The result of a planner's last search. Its placements leave the dropped rows out."""

    def __init__(self, roots: Roots) -> None:
        self._roots = roots
        self.line: Plan = []
        self.begins_with_hold = False

    def first_moves(self, held: bool) -> dict[Placement, float]:
        """Returns what each placement is worth, of the falling piece or of the one from hold.

        One that dropped out of the beam is put as far behind the best line as it then was behind the leader.
        """
        roots = self._roots
        unheld, count = roots.counts[UNHELD_ROOTS], roots.counts[ROOTS]
        wanted = slice(unheld, count) if held else slice(unheld)
        values = self._final_values(roots.values[wanted], roots.plies[wanted])
        moves = roots.moves[wanted].tolist()
        return {placement_of(move)[1]: value for move, value in zip(moves, values.tolist(), strict=True)}

    def work(self) -> dict[str, int]:
        return {"depth": len(self.line), "nodes": int(self._roots.counts[RATED])}

    def _needs_hold(self, root: int) -> bool:
        return bool(root >= self._roots.counts[UNHELD_ROOTS])

    @abstractmethod
    def _final_values(self, values: Integers, plies: Integers) -> Floats:
        """Carries values that were found at these plies on to the last ply, in the unit that is shown."""
