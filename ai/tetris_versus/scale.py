"""A move in a battle is judged as it would be in the mover's well alone."""

from collections.abc import Sequence

from ai.insight import InsightJson, Shape
from ai.review.scale import Option, Scale
from ai.tetris.scale import Survival
from games.tetris_versus.state import Battle

_ALONE = Survival()


class OwnWell(Scale[Battle]):
    title = f"{Survival.title}, garbage aside"

    def chances(self, state: Battle, options: Sequence[Option], insight: InsightJson) -> list[float]:
        return _ALONE.chances(state.own.well, options, insight)

    def shapes(self, state: Battle, action: object, tone: str) -> list[Shape]:
        return _ALONE.shapes(state.own.well, action, tone)

    def can_play(self, action: object) -> bool:
        """A battle cannot be stopped for one side's move, so it gives no puzzles."""
        return False
