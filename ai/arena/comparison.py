"""Compares agents on their shared seeds. ANOVA and Tukey's test are reported too, and decide nothing."""

import warnings
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

from scipy import stats

from ai.arena.document import AgainstOpponent, Anova, Comparison, Pair, PairedTest, Tukey
from ai.arena.estimates import ALPHA, CONFIDENCE, mean_interval
from ai.arena.significance import Significance, significance

EVEN_SCORE = 0.5
MAX_TUKEY_AGENTS = 12
"""SciPy works out a double integral for each pair, which for a class takes longer than its games."""


class Sample(NamedTuple):
    """One agent's result in each of its games."""

    label: str
    seeds: Sequence[int]
    values: Sequence[float]

    @property
    def mean(self) -> float:
        return fmean(self.values)

    def by_seed(self) -> dict[int, float]:
        """Returns the mean on each seed, since games that share an opening count as one."""
        groups = defaultdict(list)
        for seed, value in zip(self.seeds, self.values, strict=True):
            groups[seed].append(value)
        return {seed: fmean(values) for seed, values in groups.items()}


def compare(samples: Sequence[Sample], is_points: bool = False, has_opponent: bool = False) -> Comparison:
    """Returns `anova`, `pairs` with the better agent first, and each agent's test `against_opponent`.

    `is_points` says that values lie between 0 and 1. A test that the data cannot bear is null.
    """
    ranked = best_first(samples)
    anova, tukey = _anova_and_tukey([sample.values for sample in ranked])
    means = [sample.by_seed() for sample in ranked]
    indices = list(combinations(range(len(ranked)), 2))
    gaps = [[means[a][seed] - means[b][seed] for seed in means[a] if seed in means[b]] for a, b in indices]
    if has_opponent:  # The opponent took the rest of the points.
        gaps += [[2 * (points - EVEN_SCORE) for points in each.values()] for each in means]
    tests = paired_tests(gaps, is_points)

    pairs: list[Pair] = [
        {
            "a": ranked[a].label,
            "b": ranked[b].label,
            "difference": ranked[a].mean - ranked[b].mean,
            "tukey": tukey.get((a, b)),
            "paired": test,
            "differs": test is not None and test["mean"] > 0 and test["p_holm"] < ALPHA,
        }
        for (a, b), test in zip(indices, tests, strict=False)
    ]
    against_opponent: list[AgainstOpponent] = [
        {"agent": sample.label, "paired": test, "differs": test is not None and test["p_holm"] < ALPHA}
        for sample, test in zip(ranked, tests[len(pairs) :], strict=has_opponent)
    ]
    return {"anova": anova, "pairs": pairs, "against_opponent": against_opponent}


def best_first(samples: Sequence[Sample]) -> list[Sample]:
    return sorted((sample for sample in samples if sample.values), key=lambda sample: -sample.mean)


def paired_tests(family: Sequence[Sequence[float]], is_points: bool) -> list[PairedTest | None]:
    """Returns the test and the interval of each list of gaps, or None where it has fewer than two."""
    tests = iter(significance([gaps for gaps in family if len(gaps) > 1]))
    return [_paired_test(gaps, is_points, next(tests)) if len(gaps) > 1 else None for gaps in family]


def _paired_test(gaps: Sequence[float], is_points: bool, found: Significance) -> PairedTest:
    """Adds the mean gap and its interval. Points get a win and a loss more, so a sweep keeps a width."""
    mean = fmean(gaps)
    _, low, high = mean_interval([*gaps, -1, 1] if is_points else gaps)
    if is_points:
        low, high = max(low, -1), min(high, 1)
    low, high = min(low, mean), max(high, mean)
    test, p, p_holm = found
    return PairedTest(seeds=len(gaps), mean=mean, low=low, high=high, test=test, p=p, p_holm=p_holm)


def _anova_and_tukey(
    groups: Sequence[Sequence[float]],
) -> tuple[Anova | None, dict[tuple[int, int], Tukey]]:
    if len(groups) < 2 or min(map(len, groups)) < 2 or all(len(set(group)) == 1 for group in groups):
        return None, {}
    with warnings.catch_warnings(action="ignore"):  # SciPy warns of precision where p is all but 0.
        f, p = stats.f_oneway(*groups)
        anova = Anova(f=float(f), p=float(p))
        if len(groups) > MAX_TUKEY_AGENTS:
            return anova, {}
        if len(groups) == 2:  # Tukey's test is then Student's, which needs no integral.
            test = stats.ttest_ind(*groups)
            low, high = map(float, test.confidence_interval(CONFIDENCE))
            return anova, {(0, 1): {"p": float(test.pvalue), "low": low, "high": high}}
        tukey = stats.tukey_hsd(*groups)
        low, high = tukey.confidence_interval(CONFIDENCE)
    return anova, {
        pair: {"p": float(tukey.pvalue[pair]), "low": float(low[pair]), "high": float(high[pair])}
        for pair in combinations(range(len(groups)), 2)
    }
