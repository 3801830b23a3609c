"""A move in 2048 is judged by the chance of reaching the next tile."""

from collections.abc import Sequence
from math import log, log1p, sqrt
from statistics import fmean

from ai.insight import InsightJson, Shape
from ai.review.scale import FittedScale, Option
from ai.twenty48.block.explanation import ESTIMATED_UNIT, EXACT_UNIT
from ai.twenty48.shapes import arrow
from games.grid import Direction
from games.twenty48 import State, empty_cells, largest_tile, slide

FIRST_GOAL = 256
"""Any way of playing reaches the tiles below this."""
_MAX_SHARE = 0.99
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
        if insight.get("unit") in (EXACT_UNIT, ESTIMATED_UNIT):
            # Beside a block the values are percentages, which stand for that share of a tidy board's worth.
            unit, banked = _HEALTHY_POINTS / 100, 0
        else:
            unit, banked = 1, state.score
        goal, best = goal_of(state), max(unit * options[0].value - banked, 1)
        shares = [min(unit * option.gap / best, _MAX_SHARE) for option in options]
        position = [
            1,
            log(goal / FIRST_GOAL),
            max(1 - sum(map(sum, state.board)) / goal, 0),
            sqrt(fmean(shares)),
        ]
        return [
            [
                *position,
                1 / len(empty_cells(slide(state.board, option.action)[0])),
                log(_HEALTHY_POINTS / (best * (1 - share))),
                log1p(100 * share),
            ]
            for option, share in zip(options, shares, strict=True)
        ]

    def shapes(self, state: State, action: Direction, tone: str) -> list[Shape]:
        return [arrow(action, tone)]
