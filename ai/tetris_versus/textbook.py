"""The agents of Tetris in a battle. They look at their own well alone."""

from dataclasses import replace
from typing import Any

from ai.agent import Agent, AnyTurn
from ai.tetris import textbook
from ai.tetris_versus.champion import pps_param
from games.tetris_versus.rules import TETRIS


class InOwnWell(Agent):
    """Stands before a Tetris agent among the bases of a class, and gives it the mover's well."""

    game = "tetris-versus"
    pps: float = pps_param()

    def decide(self, turn: AnyTurn) -> Any:
        return super().decide(replace(turn, state=turn.state.own.well, rules=TETRIS))  # type: ignore[safe-super]


class Dellacherie(InOwnWell, textbook.Dellacherie):
    """Keeps its stack low and tidy by Pierre Dellacherie's six features. It digs well, and attacks little."""


class Greedy(InOwnWell, textbook.Greedy):
    """Tries every placement of the current piece and keeps the tidiest stack. It attacks only by luck."""


class Lookahead(InOwnWell, textbook.Lookahead):
    """Rates stacks as the greedy agent does, but after two pieces."""
