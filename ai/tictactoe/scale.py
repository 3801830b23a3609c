"""A move in tic-tac-toe is judged by its exact result."""

from collections.abc import Sequence

from ai.insight import InsightJson, Shape
from ai.review.scale import Option, Scale
from ai.tictactoe.shapes import locate
from games.tictactoe import TicTacToeState

TITLE = "Chance of winning (a draw counts half)"


class Result(Scale[TicTacToeState]):
    title = TITLE
    is_opposed = True

    def chances(self, state: TicTacToeState, options: Sequence[Option], insight: InsightJson) -> list[float]:
        return [(1 + round(option.value)) / 2 for option in options]

    def shapes(self, state: TicTacToeState, action: int, tone: str) -> list[Shape]:
        return [{"kind": "cell", "at": locate(action), "tone": tone}]
