"""Bradley-Terry ratings on the Elo scale, fitted as a logistic regression."""

import math
import warnings
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy import stats
from statsmodels.genmod.families import Binomial
from statsmodels.genmod.generalized_linear_model import GLM

from ai.arena.estimates import CONFIDENCE

MEAN_RATING = 1500
ELO_PER_LOGIT = 400 / math.log(10)


class Rating(NamedTuple):
    value: float
    low: float
    high: float


def rate(players: int, games: Iterable[tuple[int, int, float]]) -> list[Rating]:
    """Returns each player's rating, with its 95% interval. The ratings average 1500.

    A game is the first player, the second, and the first's points: 1, 0.5 or 0. Each player is also given
    one draw against an imaginary player, which keeps a rating finite if it never lost, won or played.
    """
    if not players:
        return []
    points: dict[tuple[int, int], list[float]] = defaultdict(list)
    for first, second, won in games:
        points[first, second].append(won)
    one_hot = np.eye(players)
    design = [*one_hot, *(one_hot[first] - one_hot[second] for first, second in points)]
    tallies = [(0.5, 0.5)] * players + [(sum(each), len(each) - sum(each)) for each in points.values()]
    with warnings.catch_warnings(action="ignore"):  # statsmodels warns of a fit that leaves no residue.
        fit = GLM(np.array(tallies), np.array(design), Binomial()).fit()

    centring = ELO_PER_LOGIT * (one_hot - 1 / players)
    # Rounded, so that players with the same record get the same rating.
    values = np.round(MEAN_RATING + centring @ fit.params, 6)
    margins = stats.norm.ppf((1 + CONFIDENCE) / 2) * np.sqrt(np.diag(fit.cov_params(centring)))
    return [
        Rating(value, value - margin, value + margin)
        for value, margin in zip(values.tolist(), margins.tolist(), strict=True)
    ]
