"""Tests whether agents differ: one-way ANOVA, Tukey's test, and a paired test on their shared seeds."""

import warnings
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from statistics import fmean
from typing import Any, NamedTuple

from scipy import stats
from statsmodels.stats.multitest import multipletests

from ai.arena.estimates import CONFIDENCE, estimate_mean

ALPHA = round(1 - CONFIDENCE, 9)


class Sample(NamedTuple):
    """One agent's result in each of its games."""

    label: str
    seeds: Sequence[int]
    values: Sequence[float]

    @property
    def mean(self) -> float:
        return fmean(self.values)

    def by_seed(self) -> dict[int, float]:
        """Returns the mean on each seed, since two games that share an opening count as one."""
        groups = defaultdict(list)
        for seed, value in zip(self.seeds, self.values, strict=True):
            groups[seed].append(value)
        return {seed: fmean(values) for seed, values in groups.items()}


def compare(samples: Sequence[Sample]) -> dict[str, Any]:
    """Returns `anova`, and `pairs` with the better agent first. A test that the data cannot bear is null."""
    ranked = ranking(samples)
    groups = [sample.values for sample in ranked]
    anova = tukey = None
    if len(groups) > 1 and min(map(len, groups)) > 1 and any(len(set(group)) > 1 for group in groups):
        with warnings.catch_warnings(action="ignore"):  # SciPy warns of precision where p is all but 0.
            result = stats.f_oneway(*groups)
            anova = {"f": float(result.statistic), "p": float(result.pvalue)}
            tukey = stats.tukey_hsd(*groups)
            bounds = tukey.confidence_interval(CONFIDENCE)
            odds = tukey.pvalue

    pairs: list[dict[str, Any]] = []
    for (i, a), (j, b) in combinations(enumerate(ranked), 2):
        pair = {"a": a.label, "b": b.label, "difference": a.mean - b.mean, "tukey": None}
        if tukey:
            pair["tukey"] = {
                "p": float(odds[i, j]),
                "low": float(bounds.low[i, j]),
                "high": float(bounds.high[i, j]),
            }
        pairs.append({**pair, "paired": paired_test(a, b)})
    _adjust_by_holm([pair["paired"] for pair in pairs if pair["paired"]])
    for pair in pairs:
        pair["differs"] = _differs(pair)
    return {"anova": anova, "pairs": pairs}


def ranking(samples: Sequence[Sample]) -> list[Sample]:
    return sorted((sample for sample in samples if sample.values), key=lambda sample: -sample.mean)


def paired_test(a: Sample, b: Sample) -> dict[str, Any] | None:
    """Returns a t test on the gap at each shared seed, or a sign test if that gap never varies."""
    ours, theirs = a.by_seed(), b.by_seed()
    gaps = [ours[seed] - theirs[seed] for seed in ours if seed in theirs]
    if len(gaps) < 2:
        return None
    if len(set(gaps)) > 1:
        with warnings.catch_warnings(action="ignore"):
            test, p = "t", float(stats.ttest_1samp(gaps, 0).pvalue)
    else:
        test, p = "sign", float(stats.binomtest(len(gaps), len(gaps)).pvalue) if gaps[0] else 1.0
    gap = estimate_mean(gaps)
    return {"test": test, "seeds": len(gaps), "p": p, **{key: gap[key] for key in ("mean", "low", "high")}}


def _adjust_by_holm(tests: list[dict[str, Any]]) -> None:
    """Adds `p_holm`, which allows for the many tries that many pairs give chance, as Tukey's test does."""
    adjusted = multipletests([test["p"] for test in tests], method="holm")[1] if tests else []
    for test, p in zip(tests, adjusted, strict=True):
        test["p_holm"] = float(p)


def _differs(pair: dict[str, Any]) -> bool:
    """Tukey's test pools the agents' variances, which any that always crash shrink, so it needs a second."""
    tukey, paired = pair["tukey"], pair["paired"]
    if paired is None or paired["mean"] <= 0:
        return False
    return bool(paired["p_holm"] < ALPHA or (tukey and tukey["p"] < ALPHA and paired["p"] < ALPHA))
