"""A move in 2048 is judged by the chance of reaching the next tile."""

from collections.abc import Sequence
from math import log, log1p, sqrt
from statistics import fmean

from ai.insight import Shape
from ai.review.scale import FittedScale, InsightJson, Option
from ai.twenty48.shapes import arrow
from games.grid import Direction
from games.twenty48 import State, empty_cells, largest_tile

FIRST_GOAL = 256
"""Any way of playing reaches the tiles below this."""
_HEALTHY_POINTS = 300_000
"""About what the champion's network still expects from a tidy board."""


def goal_of(state: State) -> int:
    return max(2 * largest_tile(state.board), FIRST_GOAL)


class NextTile(FittedScale[State]):
    game = "2048"
    title = "Chance of reaching the next tile"

    def caption(self, state: State) -> str:
        return f"Chance of reaching {goal_of(state)}"

    def features(self, state: State, options: Sequence[Option], insight: InsightJson) -> list[list[float]]:
        to_come = max(options[0].value - state.score, 1)
        shares = [min(option.gap / to_come, 1) for option in options]
        goal = goal_of(state)
        position = [
            1,
            log(goal / FIRST_GOAL),
            max(1 - sum(map(sum, state.board)) / goal, 0),
            1 / (1 + len(empty_cells(state.board))),
            sqrt(fmean(shares)),
            max(log(_HEALTHY_POINTS / to_come), 0),
        ]
        return [[*position, log1p(share * 100), sqrt(share)] for share in shares]

    def shapes(self, state: State, action: Direction, tone: str) -> list[Shape]:
        return [arrow(action, tone)]
