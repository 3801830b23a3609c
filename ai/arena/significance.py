"""The one rule for calling a gap real: a paired permutation test, with Holm's correction.

If two agents are equally good, the gap between them on a seed is as likely to have either sign. The test asks
how often random signs give a total as far from zero. It assumes nothing else, so ties, bounded scores and
skewed ones cannot mislead it.
"""

from collections import defaultdict
from collections.abc import Sequence
from math import floor, log2
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import stats
from statsmodels.stats.multitest import multipletests

from ai.arena.estimates import ALPHA

MIN_RESAMPLES = 9_999
MAX_RESAMPLES = 199_999
RESAMPLES_PER_TEST = 50
"""Holm's correction multiplies a p-value by the number of tests, so many tests need finer p-values."""
MAX_SIGNS = 64
"""More gaps than this are added up in groups that share a sign, which is as valid and bounds the work."""

_TESTS_AT_ONCE = 50
_RESAMPLES_AT_ONCE = 500


class Significance(NamedTuple):
    test: Literal["sign", "permutation"]
    p: float
    p_holm: float


def significance(family: Sequence[Sequence[float]]) -> list[Significance]:
    """Tests each list of gaps. The chance is at most 5% that any `p_holm` is below 0.05 by luck alone."""
    untied = [[gap for gap in gaps if gap] for gaps in family]
    signed = {index: _sign_test(gaps) for index, gaps in enumerate(untied) if _only_signs_matter(gaps)}
    rest = {index: gaps for index, gaps in enumerate(untied) if index not in signed}
    resamples = min(max(RESAMPLES_PER_TEST * len(family), MIN_RESAMPLES), MAX_RESAMPLES)
    found = signed | _permutation_tests(rest, resamples)
    raw = [found[index] for index in range(len(family))]
    corrected = multipletests(raw, method="holm")[1] if raw else []
    return [
        Significance("sign" if index in signed else "permutation", p, float(p_holm))
        for index, (p, p_holm) in enumerate(zip(raw, corrected, strict=True))
    ]


def seeds_needed(tests: int) -> int:
    """Returns the fewest seeds on which a clean sweep is significant, as one of so many tests."""
    return floor(log2(2 * tests / ALPHA)) + 1


def _only_signs_matter(gaps: Sequence[float]) -> bool:
    """Returns True where the permutation test comes to the sign test, which is exact at any size."""
    return len({abs(gap) for gap in gaps}) <= 1 or len({gap > 0 for gap in gaps}) == 1


def _sign_test(gaps: Sequence[float]) -> float:
    return float(stats.binomtest(sum(gap > 0 for gap in gaps), len(gaps)).pvalue) if gaps else 1.0


def _permutation_tests(family: dict[int, list[float]], resamples: int) -> dict[int, float]:
    """Returns each p-value under its key. SciPy tests many lists at once if they have the same length."""
    by_length: dict[int, list[int]] = defaultdict(list)
    for index, gaps in family.items():
        by_length[min(len(gaps), MAX_SIGNS)].append(index)
    found: dict[int, float] = {}
    for length, indices in by_length.items():
        for start in range(0, len(indices), _TESTS_AT_ONCE):
            batch = indices[start : start + _TESTS_AT_ONCE]
            groups = [[sum(family[index][first::length]) for first in range(length)] for index in batch]
            result = stats.permutation_test(
                (np.array(groups, float),),
                _distance_from_zero,
                permutation_type="samples",
                alternative="greater",
                n_resamples=resamples,
                batch=_RESAMPLES_AT_ONCE,
                axis=-1,
                rng=0,
            )
            found.update(zip(batch, result.pvalue.tolist(), strict=True))
    return found


def _distance_from_zero(gaps: NDArray[np.float64], axis: int) -> NDArray[np.float64]:
    distance: NDArray[np.float64] = np.abs(gaps.sum(axis))
    return distance
