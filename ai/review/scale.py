"""A scale turns the champion's values for the moves of a position into numbers from 0 to 1.

scale = scale_of(game)
scale.caption(state)        # "Chance of reaching 1024"
scale.rate(state, insight)  # [Rated("left", 0.62), Rated("up", 0.41)]
"""

import json
import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache, cached_property
from operator import mul
from pathlib import Path
from typing import Any, ClassVar, Generic, NamedTuple

from ai.insight import InsightJson, Shape
from ai.registry import folder_of, package_of
from games.rules import S


class Option(NamedTuple):
    """A move as the champion weighed it. The action is in JSON."""

    action: Any
    value: float
    gap: float
    """How much less it is worth than the best move."""
    risk: float


class Rated(NamedTuple):
    action: Any
    chance: float


class Scale(Generic[S]):
    """The scale of a game that has none of its own: how much of the best move's value a move keeps."""

    title: ClassVar[str] = "Share of the best move’s value"
    is_opposed: ClassVar[bool] = False
    """Whether one side's chance is what the other's leaves."""

    def caption(self, state: S) -> str:
        """Returns the title, made exact for this position."""
        return self.title

    def rate(self, state: S, insight: InsightJson) -> list[Rated]:
        """Returns the moves that the champion weighed, best first. None is rated above its favourite."""
        if not (options := options_in(insight)):
            return []
        chances = self.chances(state, options, insight)
        rated = [
            Rated(option.action, min(chance, chances[0]))
            for option, chance in zip(options, chances, strict=True)
        ]
        return sorted(rated, key=lambda each: -each.chance)

    def chances(self, state: S, options: Sequence[Option], insight: InsightJson) -> list[float]:
        """Returns the mover's standing after each option. The first option is the champion's favourite."""
        span = max(abs(options[0].value), options[-1].gap) or 1
        return [1 - option.gap / span for option in options]

    def shapes(self, state: S, action: Any, tone: str) -> list[Shape]:
        """Returns a picture of a move, for the board."""
        return []

    def can_play(self, action: Any) -> bool:
        """Returns False for a move that cannot be a puzzle's answer, such as one that no key makes."""
        return True


class FittedScale(Scale[S], ABC):
    """The chance that a fallible player reaches a goal: a logistic curve over a few features of a move.

    `python -m benchmarks.review_scales fit` plays games out, and writes the weights to `scale.json`.
    """

    game: ClassVar[str]

    @abstractmethod
    def features(self, state: S, options: Sequence[Option], insight: InsightJson) -> list[list[float]]:
        """Returns each option's features. The first is a constant, and more of any other is never better."""

    def risk(self, state: S, option: Option) -> float:
        """Returns the odds that the move loses however well the game is played afterwards."""
        return option.risk

    def variant(self, state: S) -> str:
        """Returns the name of the weights that suit this state's rules."""
        return "standard"

    def chances(self, state: S, options: Sequence[Option], insight: InsightJson) -> list[float]:
        weights = self._weights[self.variant(state)]
        return [
            (1 - self.risk(state, option)) * logistic(sum(map(mul, weights, features)))
            for option, features in zip(options, self.features(state, options, insight), strict=True)
        ]

    @property
    def path(self) -> Path:
        return folder_of(self.game) / "scale.json"

    @cached_property
    def _weights(self) -> dict[str, list[float]]:
        return dict(json.loads(self.path.read_bytes()))


@cache
def scale_of(game: str) -> Scale[Any]:
    """A game's package may offer a `SCALE`."""
    scale: type[Scale[Any]] = getattr(package_of(game), "SCALE", Scale)
    return scale()


def options_in(insight: InsightJson) -> list[Option]:
    """Returns the candidates that have values, best first. Of equals, the one that was chosen leads."""
    chosen = insight.get("plan", [])[:1]
    valued = [each for each in insight.get("candidates", []) if "value" in each]
    valued.sort(key=lambda each: (-each["value"], each["action"] not in chosen))
    return [
        Option(each["action"], each["value"], valued[0]["value"] - each["value"], each.get("risk", 0.0))
        for each in valued
    ]


def logistic(value: float) -> float:
    return (1 + math.tanh(value / 2)) / 2
