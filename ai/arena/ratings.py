"""Bradley-Terry ratings on the Elo scale, fitted as a logistic regression."""

import math
import warnings
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import special, stats
from statsmodels.genmod.families import Binomial
from statsmodels.genmod.generalized_linear_model import GLM

from ai.arena.estimates import CONFIDENCE

MEAN_RATING = 1500
ELO_PER_LOGIT = 400 / math.log(10)


class Rating(NamedTuple):
    value: float
    low: float
    high: float


def rate(players: int, games: Sequence[tuple[int, int, float]], seeds: Sequence[int] = ()) -> list[Rating]:
    """Returns each player's rating, with its 95% interval. The ratings average 1500.

    A game is the first player, the second, and the first's points: 1, 0.5 or 0. Each player is also given
    one draw against an imaginary player, which keeps a rating finite if it never lost, won or played.
    Games that share one of their `seeds` may go alike, and the intervals are widened as far as they did.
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
    variances = np.diag(fit.cov_params(centring))
    if len(set(seeds)) > 1:
        shifts = _surprise_by_seed(games, seeds, fit.params) @ fit.cov_params() @ centring
        variances = np.maximum(variances, len(shifts) * shifts.var(axis=0, ddof=1))
    margins = stats.norm.ppf((1 + CONFIDENCE) / 2) * np.sqrt(variances)
    return [
        Rating(value, value - margin, value + margin)
        for value, margin in zip(values.tolist(), margins.tolist(), strict=True)
    ]


def _surprise_by_seed(
    games: Sequence[tuple[int, int, float]], seeds: Sequence[int], strengths: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Returns the points beyond those expected, by seed and player, for a cluster-robust variance."""
    rows: dict[int, NDArray[np.float64]] = defaultdict(lambda: np.zeros(len(strengths)))
    for (first, second, won), seed in zip(games, seeds, strict=True):
        surprise = won - special.expit(strengths[first] - strengths[second])
        rows[seed][first] += surprise
        rows[seed][second] -= surprise
    return np.array(list(rows.values()))
