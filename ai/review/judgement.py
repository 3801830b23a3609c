"""One move, set against the others that could have been played."""

from statistics import fmean
from typing import Any, Literal

from msgspec import Struct, json

from ai.insight import InsightJson, Shape
from ai.review.scale import scale_of
from games.rules import A, Rules, S

Label = Literal["inaccuracy", "mistake", "blunder"]

LOSSES: dict[Label, float] = {"blunder": 0.2, "mistake": 0.1, "inaccuracy": 0.05}
"""The least that a move must lose, on its game's scale, to earn each label."""


class Advice(Struct):
    """What to show of a move that has a label. Actions are in JSON."""

    played: object
    better: object
    good: list[object]
    """Every move that is too close to the best to earn a label."""
    why: str | None
    played_shapes: list[Shape]
    better_shapes: list[Shape]


class Judgement(Struct):
    caption: str
    best: float
    """The mover's chance after the best move."""
    played: float
    average: float
    """The same after a move picked at random."""
    advice: Advice | None = None

    @property
    def loss(self) -> float:
        return self.best - self.played

    @property
    def label(self) -> Label | None:
        return next((label for label, least in LOSSES.items() if self.loss >= least), None)


def judge(rules: Rules[S, A], state: S, action: A, insight: InsightJson) -> Judgement | None:
    """Judges a legal move by the champion's insight into its position. Returns None if it was not weighed."""
    scale = scale_of(rules.name)
    rated, played = scale.rate(state, insight), listed_json(rules, state, action)
    chance = next((each.chance for each in rated if each.action == played), None)
    if chance is None:
        return None
    best = rated[0]
    judgement = Judgement(scale.caption(state), best.chance, chance, fmean(each.chance for each in rated))
    if judgement.label:
        good = [each.action for each in rated if best.chance - each.chance < LOSSES["inaccuracy"]]
        better = next((each for each in good if scale.can_play(each)), best.action)
        judgement.advice = Advice(
            played,
            better,
            good,
            why=insight.get("why") if better in insight.get("plan", [])[:1] else None,
            played_shapes=scale.shapes(state, played, "danger"),
            better_shapes=scale.shapes(state, better, "good"),
        )
    return judgement


def listed_json(rules: Rules[S, A], state: S, action: A) -> Any:
    """Returns a legal action in the form in which an insight lists it."""
    return json.decode(json.encode(rules.action_to_json(rules.listed_action(state, action))))
