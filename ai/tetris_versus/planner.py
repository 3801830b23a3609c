"""Runs the beam search on a battle, and reads back what it found."""

import numpy as np

from ai.tetris.kernels.beam import NO_PIECE
from ai.tetris.kernels.moves import move_of, placement_of
from ai.tetris.kernels.stack import SPAN, Integers, stack_of
from ai.tetris.lines import Line
from ai.tetris_versus.kernels import beam as kernel
from ai.tetris_versus.kernels.features import CHAIN, COMBO, SPARE, WAITING
from ai.tetris_versus.problem import padded, pieces_in_line, t_waits
from games.tetris.pieces import PIECES
from games.tetris.rules import can_hold
from games.tetris.state import Placement
from games.tetris_versus.state import Side


class Planner:
    """Holds the result of its last search. Its placements leave the dropped rows out."""

    def __init__(self, weights: Integers, depth: int, width: int) -> None:
        self._weights, self._depth, self._beam = weights, depth, kernel.new_beam(width)
        self.line: Line = []
        self.nodes: list[Integers] = []
        """The position, and the well after each move of the line. They last until the next search."""
        self.begins_with_hold = False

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
        moves = [node[kernel.MOVE] for node in self.nodes] or [beam.root_moves[0]]
        self.line = [placement_of(int(move)) for move in moves]
        self.begins_with_hold = any(
            node[kernel.ROOT] >= beam.counts[kernel.UNHELD_ROOTS] for node in self.nodes
        )
        self.nodes.insert(0, root)

    def first_moves(self, held: bool) -> dict[Placement, float]:
        """Returns the rows that each placement is worth, of the falling piece or of the one from hold.

        One that dropped out of the beam is put as far behind the best line as it then was behind the leader.
        """
        beam = self._beam
        leaders = beam.values[: self._deepest + 1].max(axis=1)
        unheld, count = beam.counts[kernel.UNHELD_ROOTS], beam.counts[kernel.ROOTS]
        roots = slice(unheld, count) if held else slice(unheld)
        plies = beam.root_plies[roots]
        values = beam.root_values[roots] - leaders[plies] + leaders[-1]
        values = np.where(plies > 0, values, min(kernel.LOST, leaders[-1])) / kernel.UNIT
        moves = beam.root_moves[roots].tolist()
        return {placement_of(move)[1]: value for move, value in zip(moves, values.tolist(), strict=True)}

    def work(self) -> dict[str, int]:
        return {"depth": len(self.line), "nodes": int(self._beam.counts[kernel.RATED])}
