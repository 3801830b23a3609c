"""The champion under guideline rules, which plays for points."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from ai.tetris import explain
from ai.tetris.beam_player import BeamPlayer
from ai.tetris.cross_entropy import Floats
from ai.tetris.kernels.beam import LOST
from ai.tetris.kernels.marathon_features import (
    UNIT,
    Weights,
    rate_move,
    rate_stack,
    weights_of,
)
from ai.tetris.kernels.stack import stack_of
from ai.tetris.planner import Planner
from games.match import opening
from games.tetris import GAME
from games.tetris.board import clear_rows, mask_of
from games.tetris.motion import SPINS
from games.tetris.pieces import PIECES
from games.tetris.scoring import lock_points
from games.tetris.state import Placement, TetrisState


class GuidelinePlayer(BeamPlayer[TetrisState]):
    unit = "points"
    planner: Planner

    def __init__(self, values: Floats, depth: int, width: int) -> None:
        super().__init__()
        self._weights = weights_of(values)
        self.planner = Planner(self._weights, depth, width)
        _warm_up()

    def well_and_garbage(self, state: TetrisState) -> tuple[TetrisState, Sequence[int]]:
        return state, ()

    def search(self, state: TetrisState) -> None:
        self.planner.search(state)

    def value_of_unsearched_hold(self, well: TetrisState, placement_values: Sequence[float]) -> float:
        """Holding for an unseen piece is neither better nor worse; for a blocked one, it loses."""
        is_blind = well.hold is None and not well.queue
        return max(placement_values) if is_blind else min(placement_values) + LOST / UNIT

    def features(self, well: TetrisState, ranked: Sequence[Placement]) -> dict[str, float]:
        parts = [self._parts(well, self.planner.line[0][0], placement) for placement in ranked[:2]]
        return explain.contrast(("points", *Weights._fields), parts[0], parts[-1])

    def _parts(self, state: TetrisState, piece: str, placement: Placement) -> list[float]:
        """Returns what one placement earns, and what each weight adds to its rating."""
        board, cleared = clear_rows(state.board | mask_of(placement.cells))
        stack, rows, spin = stack_of(board), len(cleared), SPINS.index(placement.spin)
        parts: list[float] = [lock_points(rows, placement.spin, state.back_to_back, state.combo, not board)]
        for alone in map(Weights._make, np.diag(self._weights).tolist()):
            move = rate_move(alone, PIECES.index(piece), spin, rows)
            parts.append((move + rate_stack(alone, stack.copy(), state.height)) / UNIT)
        return parts


@cache
def _warm_up() -> None:
    weights = weights_of(np.zeros(len(Weights._fields)))
    state = opening(GAME.rules, 0)
    Planner(weights, depth=1, width=1).search(state)
    rate_move(weights, 0, 0, 0)
    rate_stack(weights, stack_of(), state.height)
