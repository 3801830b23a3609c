"""Runs the beam search on a guideline state."""

import numpy as np

from ai.tetris.beam_result import BeamResult
from ai.tetris.cross_entropy import Floats
from ai.tetris.endings import may_end, result_of
from ai.tetris.kernels import beam as kernel
from ai.tetris.kernels.beam_common import MAX_PLIES, NO_PIECE, ROOTS
from ai.tetris.kernels.marathon_features import UNIT, Weights
from ai.tetris.kernels.moves import move_of, placement_of
from ai.tetris.kernels.stack import WALL, Integers, stack_of
from games.tetris import GAME
from games.tetris.pieces import PIECES
from games.tetris.rules import can_hold
from games.tetris.state import HOLD, TetrisState

_LOST_AT_ONCE = 2 * MAX_PLIES * kernel.LOST
"""Worse than a line that is charged for a loss at every ply."""


class Planner(BeamResult):
    def __init__(self, weights: Weights, depth: int, width: int) -> None:
        self._weights, self._depth, self._beam = weights, depth, kernel.new_beam(width)
        super().__init__(self._beam.roots)

    def search(self, state: TetrisState) -> None:
        beam = self._beam
        spare, *coming = [PIECES.index(piece) for piece in (state.hold or "") + state.queue] or [NO_PIECE]
        in_line = [PIECES.index(state.piece), *coming]
        problem = kernel.Problem(
            self._weights,
            state.height,
            lines_left=state.goal - state.lines if state.goal else WALL,
            pieces=np.array(in_line + [NO_PIECE] * (MAX_PLIES + 1 - len(in_line)), np.int64),
            plies=min(self._depth, len(in_line)),
            falling=move_of(state.piece, state.active),
            may_hold=can_hold(state),
        )
        kernel.set_root(beam, stack_of(state.board), spare, state.back_to_back, state.combo)
        deepest, place = kernel.search(problem, beam)
        self.begins_with_hold = self._needs_hold(beam.nodes[deepest, place, kernel.ROOT])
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
        roots = self._roots
        for root in range(roots.counts[ROOTS]):
            result = result_of(starts[self._needs_hold(root)], placement_of(int(roots.moves[root]))[1])
            roots.values[root] += round(max(-result, 0) * _LOST_AT_ONCE)
        values = {(held, each): value for held in starts for each, value in self.first_moves(held).items()}
        self.begins_with_hold, placement = max(values, key=values.__getitem__)
        self.line = [(starts[self.begins_with_hold].piece, placement)]

    def _final_values(self, values: Integers, plies: Integers) -> Floats:
        layers = zip(self._beam.values, self._beam.sizes, strict=True)
        leaders = np.array([layer[:size].max() for layer, size in layers if size])
        points: Floats = (values - leaders[plies] + leaders[-1]) / UNIT
        return points
