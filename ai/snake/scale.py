"""A move in Snake is judged by the chance of eating the next few apples."""

from collections.abc import Sequence
from math import log1p, sqrt

from ai.insight import InsightJson, Shape
from ai.review.scale import FittedScale, Option
from ai.snake.space import room_after
from games.grid import Direction, neighbour
from games.snake.state import SnakeState

APPLES = 5


class NextApples(FittedScale[SnakeState]):
    game = "snake"
    title = f"Chance of eating {APPLES} more apples"

    def features(
        self, state: SnakeState, options: Sequence[Option], insight: InsightJson
    ) -> list[list[float]]:
        length, rows = len(state.packed), []
        for option in options:
            target = state.landing(option.action)
            finds_tail, room = (False, 0) if target is None else room_after(state, target)
            shortage = 0 if finds_tail else max(1 - room / length, 0)
            cut_off = 1 - room / max(state.area - length, room, 1)
            rows.append([1, sqrt(length / state.area), not finds_tail, shortage, cut_off, log1p(option.gap)])
        return rows

    def shapes(self, state: SnakeState, action: Direction, tone: str) -> list[Shape]:
        head = state.body[0]
        target = neighbour(head, action)
        return [{"kind": "arrow", "from": head, "to": target, "tone": tone}, _cell(state, target, tone)]


def _cell(state: SnakeState, target: tuple[int, int], tone: str) -> Shape:
    """A crash into the wall is marked on the head, since the wall is outside the picture."""
    is_inside = 0 <= target[0] < state.height and 0 <= target[1] < state.width
    return {"kind": "cell", "at": target if is_inside else state.body[0], "tone": tone}
