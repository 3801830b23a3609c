"""Numbers and lists as a reader wants them."""

from collections.abc import Sequence

from ai.arena.document import Estimate, Rate

_NAMES_LISTED = 6


def number(value: float) -> str:
    """Writes a number whole above 100, and to three significant digits below."""
    if abs(value) >= 100:
        return f"{value:,.0f}"
    return f"{round(value, 4) + 0:.3g}"


def mean_with_margin(estimate: Estimate) -> str:
    """Writes "12 ± 3", or both ends of an interval that a bound has made lopsided."""
    mean, low, high = estimate["mean"], estimate["low"], estimate["high"]
    if low is None or high is None:
        return number(mean)
    if number(high - mean) != number(mean - low):
        return mean_with_ends(estimate)
    return f"{number(mean)} ± {number(high - mean)}"


def mean_with_ends(estimate: Estimate) -> str:
    low, high = estimate["low"], estimate["high"]
    ends = "" if low is None or high is None else f" ({number(low)} to {number(high)})"
    return number(estimate["mean"]) + ends


def rate_with_interval(estimate: Rate) -> str:
    return f"{estimate['rate']:.0%} ({estimate['low'] * 100:.0f}-{estimate['high'] * 100:.0f})"


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Sequence[str]) -> str:
    if len(names) > _NAMES_LISTED:
        names = [*names[: _NAMES_LISTED - 1], f"{len(names) - _NAMES_LISTED + 1} others"]
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"


def compact(value: float) -> str:
    """Writes a number for an axis: 250k rather than 250,000."""
    for size, suffix in ((10**6, "M"), (10**3, "k")):
        if abs(value) >= size:
            return f"{value / size:.7g}{suffix}"
    return f"{value:.6g}"
