"""A move in ultimate is judged by the chance of winning."""

from collections.abc import Sequence
from math import atanh

from ai.insight import InsightJson, Shape
from ai.review.scale import FittedScale, Option
from ai.tictactoe.scale import TITLE
from ai.ultimate.geometry import locate
from games.ultimate import UltimateState

_PROVEN = 0.955
"""The champion's estimates stay below this, and its proofs above."""


class Result(FittedScale[UltimateState]):
    game = "ultimate"
    title = TITLE
    is_opposed = True

    def features(
        self, state: UltimateState, options: Sequence[Option], insight: InsightJson
    ) -> list[list[float]]:
        # There is no constant term, so that the two sides' chances add up to 1.
        return [[0, -atanh(max(min(option.value, _PROVEN), -_PROVEN))] for option in options]

    def chances(self, state: UltimateState, options: Sequence[Option], insight: InsightJson) -> list[float]:
        estimates = super().chances(state, options, insight)
        return [
            float(option.value > 0) if abs(option.value) > _PROVEN else estimate
            for option, estimate in zip(options, estimates, strict=True)
        ]

    def shapes(self, state: UltimateState, action: int, tone: str) -> list[Shape]:
        return [{"kind": "cell", "at": locate(action), "tone": tone}]
