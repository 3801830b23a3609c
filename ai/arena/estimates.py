"""Means and rates with confidence intervals."""

from collections.abc import Sequence
from math import inf, isfinite
from statistics import fmean, median, stdev

from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from ai.arena.document import Estimate, Rate

CONFIDENCE = 0.95
ALPHA = round(1 - CONFIDENCE, 9)
POINTS_BOUNDS = (0, 1)


def mean_interval(
    values: Sequence[float], bounds: tuple[float, float] | None = None
) -> tuple[float, float, float]:
    """Returns the mean, and the ends of its 95% interval, which lie within `bounds`.

    Between two finite bounds, as with a match's points, the interval is Wilson's, which keeps a width when
    every game ends alike. Otherwise it is Student's, and a single value leaves it as wide as the bounds.
    """
    mean, count = fmean(values), len(values)
    least, most = bounds or (-inf, inf)
    if isfinite(span := most - least):
        shares = proportion_confint(count * (mean - least) / span, count, ALPHA, method="wilson")
        low, high = (least + span * float(share) for share in shares)
    else:
        margin = stats.t.isf(ALPHA / 2, count - 1) * stdev(values) / count**0.5 if count > 1 else inf
        low, high = mean - float(margin), mean + float(margin)
    return mean, min(max(low, least), mean), max(min(high, most), mean)


def estimate_mean(values: Sequence[float], bounds: tuple[float, float] | None = None) -> Estimate:
    """Returns the mean with its interval and the spread of the values. One value is too few for either."""
    mean, low, high = mean_interval(values, bounds)
    has_spread = len(values) > 1
    return Estimate(
        mean=mean,
        low=low if has_spread else None,
        high=high if has_spread else None,
        sd=stdev(values) if has_spread else None,
        median=median(values),
        min=min(values),
        max=max(values),
    )


def estimate_rate(hits: int, trials: int) -> Rate:
    """Returns a share with Wilson's interval, which stays honest at 0% and 100%."""
    low, high = stats.binomtest(hits, trials).proportion_ci(CONFIDENCE, method="wilson")
    return {"rate": hits / trials, "low": float(low), "high": float(high)}
