"""Runs the beam search on a guideline state, and reads back what it found."""

import numpy as np

from ai.tetris.endings import may_end, result_of
from ai.tetris.kernels import beam as kernel
from ai.tetris.kernels.marathon_features import UNIT, Weights
from ai.tetris.kernels.moves import move_of, placement_of
from ai.tetris.kernels.stack import WALL, stack_of
from games.tetris import GAME
from games.tetris.pieces import PIECES
from games.tetris.rules import can_hold
from games.tetris.state import HOLD, Placement, TetrisState

_LOST_AT_ONCE = 2 * kernel.MAX_PLIES * kernel.LOST
"""Worse than a line that is charged for a loss at every ply."""


class Planner:
    """Holds the result of its last search. Its placements leave the dropped rows out."""

    def __init__(self, weights: Weights, depth: int, width: int) -> None:
        self._weights = weights
        self._depth = depth
        self._beam = kernel.new_beam(width)
        self.line: list[tuple[str, Placement]] = []
        """The pieces and placements of the best line."""
        self.begins_with_hold = False

    def search(self, state: TetrisState) -> None:
        beam = self._beam
        spare, *coming = [PIECES.index(piece) for piece in (state.hold or "") + state.queue] or [
            kernel.NO_PIECE
        ]
        in_line = [PIECES.index(state.piece), *coming]
        problem = kernel.Problem(
            self._weights,
            state.height,
            lines_left=state.goal - state.lines if state.goal else WALL,
            pieces=np.array(in_line + [kernel.NO_PIECE] * (kernel.MAX_PLIES + 1 - len(in_line)), np.int64),
            plies=min(self._depth, len(in_line)),
            falling=move_of(state.piece, state.active),
            may_hold=can_hold(state),
        )
        kernel.set_root(beam, stack_of(state.board), spare, state.back_to_back, state.combo)
        deepest, place = kernel.search(problem, beam)
        self.begins_with_hold = bool(
            beam.nodes[deepest, place, kernel.ROOT] >= beam.counts[kernel.UNHELD_ROOTS]
        )
        self.line = []
        for ply in range(deepest, 0, -1):
            self.line.insert(0, placement_of(int(beam.nodes[ply, place, kernel.MOVE])))
            place = beam.nodes[ply, place, kernel.PARENT]
        if may_end(state):
            self._put_off_loss(state)

    def _put_off_loss(self, state: TetrisState) -> None:
        """Replaces a line that loses at once. The beam prices every loss alike, however soon it comes."""
        starts = {False: state}
        if can_hold(state):
            starts[True] = GAME.rules.successors(state, HOLD)[0][1]
        if result_of(starts[self.begins_with_hold], self.line[0][1]) >= 0:
            return
        beam, unheld = self._beam, int(self._beam.counts[kernel.UNHELD_ROOTS])
        for root in range(beam.counts[kernel.ROOTS]):
            result = result_of(starts[root >= unheld], placement_of(int(beam.root_moves[root]))[1])
            beam.root_values[root] += round(max(-result, 0) * _LOST_AT_ONCE)
        values = {(held, each): value for held in starts for each, value in self.first_moves(held).items()}
        self.begins_with_hold, placement = max(values, key=values.__getitem__)
        self.line = [(starts[self.begins_with_hold].piece, placement)]

    def first_moves(self, held: bool) -> dict[Placement, float]:
        """Returns the points that each placement is worth, of the falling piece or of the one from hold.

        One that dropped out of the beam is put as far behind the best line as it then was behind the leader.
        """
        beam = self._beam
        leaders = [values[:size].max() for values, size in zip(beam.values, beam.sizes, strict=True) if size]
        unheld, count = beam.counts[kernel.UNHELD_ROOTS], beam.counts[kernel.ROOTS]
        return {
            placement_of(int(beam.root_moves[root]))[1]: float(
                (beam.root_values[root] - leaders[beam.root_plies[root]] + leaders[-1]) / UNIT
            )
            for root in (range(unheld, count) if held else range(unheld))
        }

    def work(self) -> dict[str, int]:
        return {"depth": len(self.line), "nodes": int(self._beam.counts[kernel.RATED])}
