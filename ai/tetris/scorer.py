"""The champion under guideline rules: plays the first step of the best line, and explains it."""

from functools import cache

import numpy as np

from ai.agent import Decision
from ai.insight import Candidate, Insight
from ai.tetris import explain, lines
from ai.tetris.cross_entropy import Floats
from ai.tetris.kernels.beam import LOST
from ai.tetris.kernels.marathon_features import (
    UNIT,
    Weights,
    find_t_slot,
    rate_move,
    rate_stack,
    weights_of,
)
from ai.tetris.kernels.stack import stack_of
from ai.tetris.planner import Planner
from ai.tetris.textbook import TetrisTurn
from games.match import opening
from games.tetris import GAME
from games.tetris.board import clear_rows, mask_of
from games.tetris.motion import SPINS
from games.tetris.pieces import PIECES
from games.tetris.rules import can_hold
from games.tetris.scoring import lock_points
from games.tetris.state import HOLD, Action, Placement, TetrisState


class Scorer:
    def __init__(self, values: Floats, depth: int, width: int) -> None:
        self._weights = weights_of(values)
        self._planner = Planner(self._weights, depth, width)
        self._after_hold: list[TetrisState] = []
        """The states for which the search that chose to hold has already chosen the next move."""
        _warm_up()

    def decide(self, turn: TetrisTurn) -> Decision:
        state, planner = turn.state, self._planner
        has_held = state in self._after_hold
        self._after_hold = []
        if not has_held:
            planner.search(state)
        holds = planner.begins_with_hold and not has_held
        if holds:
            self._after_hold = [held for _, held in turn.rules.successors(state, HOLD)]
        listed = {action[:2]: action for action in turn.actions if isinstance(action, Placement)}
        action: Action = HOLD if holds else listed[planner.line[0][1][:2]]
        if not turn.explain:
            return Decision(action)

        values: dict[Action, float] = {
            listed[placement[:2]]: value for placement, value in planner.first_moves(has_held).items()
        }
        if can_hold(state):
            # Holding for an unseen piece is neither better nor worse; for a blocked one, it loses.
            is_blind = state.hold is None and not state.queue
            unsearched = max(values.values()) if is_blind else min(values.values()) + LOST / UNIT
            values[HOLD] = max(planner.first_moves(held=True).values(), default=unsearched)
        ranked = sorted(values, key=lambda each: (each != action, -values[each]))
        return Decision(action, self._insight(state, [Candidate(each, values[each]) for each in ranked]))

    def _insight(self, state: TetrisState, candidates: list[Candidate]) -> Insight:
        planner = self._planner
        piece, best = planner.line[0]
        rivals = planner.first_moves(planner.begins_with_hold)
        ranked = sorted(rivals, key=lambda placement: (placement != best, -rivals[placement]))
        parts = [self._parts(state, piece, placement) for placement in ranked[:2]]
        plan = lines.as_actions(state, planner.line, candidates[0].action)
        return Insight(
            candidates=candidates,
            unit="points",
            plan=plan,
            why=lines.why(state, planner.line, plan[0] == HOLD),
            shapes=lines.shapes(state.board, ranked, planner.line),
            features=explain.contrast(("points", *Weights._fields), parts[0], parts[-1]),
            work=planner.work(),
        )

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
    find_t_slot(stack_of())
