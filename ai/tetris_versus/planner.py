"""Runs the beam search on a battle."""

import numpy as np

from ai.tetris.beam_result import BeamResult
from ai.tetris.cross_entropy import Floats
from ai.tetris.kernels.beam_common import NO_PIECE
from ai.tetris.kernels.moves import move_of, placement_of
from ai.tetris.kernels.stack import SPAN, Integers, stack_of
from ai.tetris_versus.kernels import beam as kernel
from ai.tetris_versus.kernels.features import CHAIN, COMBO, SPARE, WAITING
from ai.tetris_versus.search_input import padded, pieces_in_line, t_waits
from games.tetris.pieces import PIECES
from games.tetris.rules import can_hold
from games.tetris_versus.state import Side


class Planner(BeamResult):
    def __init__(self, weights: Integers, depth: int, width: int) -> None:
        self._weights, self._depth, self._beam = weights, depth, kernel.new_beam(width)
        super().__init__(self._beam.roots)
        self.nodes: list[Integers] = []
        """The position, and the well after each move of the line. They last until the next search."""

    def search(self, own: Side, rival: Side) -> None:
        beam, well = self._beam, own.well
        waiting = (well.hold or "") + well.queue
        in_line = well.piece + waiting[1:]
        root = beam.nodes[0, 0]
        root[:SPAN], root[SPARE] = stack_of(well.board), PIECES.index(waiting[0]) if waiting else NO_PIECE
        root[CHAIN], root[COMBO], root[WAITING] = well.back_to_back, well.combo, sum(own.incoming)
        root[kernel.LEVEL] = min(len(rival.well.rows) + sum(rival.incoming), kernel.LEVELS - 1)
        self.t_waits = t_waits(in_line, well.bag)
        problem = kernel.Problem(
            self._weights,
            well.height,
            pieces_in_line(in_line),
            self.t_waits,
            arrivals=padded([]),
            plies=min(self._depth, len(in_line)),
            falling=move_of(well.piece, well.active),
            may_hold=can_hold(well),
        )
        self._deepest = kernel.search(problem, beam)
        self.nodes, place = [], int(beam.values[self._deepest].argmax())
        for ply in range(self._deepest, 0, -1):
            self.nodes.insert(0, beam.nodes[ply, place])
            place = self.nodes[0][kernel.PARENT]
        # When every move loses, the first one listed will do.
        moves = [node[kernel.MOVE] for node in self.nodes] or [beam.roots.moves[0]]
        self.line = [placement_of(int(move)) for move in moves]
        self.begins_with_hold = any(self._needs_hold(node[kernel.ROOT]) for node in self.nodes)
        self.nodes.insert(0, root)

    def _final_values(self, values: Integers, plies: Integers) -> Floats:
        leaders = self._beam.values[: self._deepest + 1].max(axis=1)
        carried = values - leaders[plies] + leaders[-1]
        return np.where(plies > 0, carried, min(kernel.LOST, leaders[-1])) / kernel.UNIT
