"""A move in Tetris is judged by the chance of surviving the pieces to come."""

from collections.abc import Mapping, Sequence
from math import sqrt
from typing import Any

from ai.insight import InsightJson, Shape
from ai.review.scale import FittedScale, Option
from ai.tetris.endings import may_end, result_of
from ai.tetris.features import greedy_features
from games.tetris.board import ROW, clear_rows, mask_of
from games.tetris.placements import checked_placement
from games.tetris.state import HOLD, TetrisState

PIECES = 50


class Survival(FittedScale[TetrisState]):
    game = "tetris"
    title = f"Chance of surviving {PIECES} pieces"

    def variant(self, state: TetrisState) -> str:
        return state.rules

    def risk(self, state: TetrisState, option: Option) -> float:
        if option.action == HOLD or not may_end(state):
            return 0
        return max(-result_of(state, checked_placement(state, option.action)), 0)

    def features(
        self, state: TetrisState, options: Sequence[Option], insight: InsightJson
    ) -> list[list[float]]:
        # The champion's values are left out: they count points, and say next to nothing of survival.
        # A hold leaves the stack as it is, so it stands for the placement that the champion plans next.
        planned = next((action for action in insight.get("plan", []) if action != HOLD), None)
        rows = []
        for option in options:
            action = planned if option.action == HOLD else option.action
            board = clear_rows(state.board | mask_of(_cells(action)))[0] if action else state.board
            holes, mean_height, variance, *_ = greedy_features(board)
            headroom = max(state.height - board.bit_length() // ROW, 1)
            rows.append([1, mean_height - state.height, 1 / headroom, sqrt(holes), sqrt(abs(variance))])
        return rows

    def shapes(self, state: TetrisState, action: Any, tone: str) -> list[Shape]:
        if action == HOLD:
            return [{"kind": "label", "at": (4.5, state.height - 3), "text": "hold", "tone": tone}]
        return [{"kind": "cell", "at": cell, "tone": tone} for cell in action["cells"]]


def _cells(action: Mapping[str, Sequence[Sequence[int]]]) -> tuple[tuple[int, int], ...]:
    return tuple((x, y) for x, y in action["cells"])
