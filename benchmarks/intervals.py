"""Means and win counts with their 95% intervals, as the tables in the docs give them."""

from collections.abc import Sequence

from ai.arena.estimates import estimate_mean, estimate_rate
from ai.arena.wording import mean_with_margin


def mean_of(values: Sequence[float]) -> str:
    """Such as "1,703 ± 19.5"."""
    return mean_with_margin(estimate_mean(values))


def wins_of(wins: int, games: int, decimals: int = 1) -> str:
    """Such as "198 of 200 (96.4%-99.7%)"."""
    rate = estimate_rate(wins, games)
    return f"{wins:,} of {games:,} ({rate['low']:.{decimals}%}-{rate['high']:.{decimals}%})"
