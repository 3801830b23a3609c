"""Says in plain sentences what the tests found."""

from collections.abc import Sequence
from typing import Any

from ai.arena.comparison import ALPHA, Sample, paired_test, ranking
from ai.arena.wording import counted, listed, number, p_value

PAIRS_TOLD_IN_FULL = 6
EVEN_SCORE = 0.5


def sentences(samples: Sequence[Sample], pairs: Sequence[dict[str, Any]], opponent: str | None) -> list[str]:
    ranked = ranking(samples)
    if not ranked:
        return ["No game has finished."]
    if max(len(sample.values) for sample in ranked) == 1:
        return ["One game is too few to tell skill from luck: play more to get intervals and tests."]
    if len(pairs) > PAIRS_TOLD_IN_FULL:
        return _about_leader(ranked[0], pairs[: len(ranked) - 1])
    told = [_about_pair(pair) for pair in pairs]
    if opponent is not None:
        told += [_against_opponent(sample, opponent) for sample in ranked]
    return told or [f"Only {ranked[0].label} has played, so there is nothing to compare it with."]


def _about_pair(pair: dict[str, Any]) -> str:
    a, b, gap, tukey, paired = pair["a"], pair["b"], number(pair["difference"]), pair["tukey"], pair["paired"]
    if paired and paired["test"] == "sign" and not paired["mean"]:
        return f"{a} and {b} scored the same on all {counted(paired['seeds'], 'seed')}: they do not differ."
    tests = [f"Tukey {p_value(tukey['p'])}"] if tukey else []
    tests += [f"paired {p_value(paired['p_holm'])}"] if paired else []
    if not tests:
        return f"{a} and {b} have played too few games to compare."
    evidence = ", ".join(tests)
    if not pair["difference"]:
        return f"{a} and {b} have the same mean score: nothing but noise sets them apart ({evidence})."
    if pair["differs"]:
        how = "shows when they are compared seed by seed" if tukey and tukey["p"] >= ALPHA else "is real"
        return f"{a} is better than {b} by {gap} a game, and the difference {how} ({evidence})."
    if tukey and tukey["p"] < ALPHA:
        return f"{a} leads {b} by {gap} a game, but the tests disagree: play more to be sure ({evidence})."
    return f"{a} leads {b} by {gap} a game, but that may be only noise ({evidence})."


def _about_leader(leader: Sample, pairs: Sequence[dict[str, Any]]) -> list[str]:
    beaten = [pair["b"] for pair in pairs if pair["differs"]]
    close = [pair["b"] for pair in pairs if not pair["differs"]]
    told = [f"{leader.label} has the highest mean score, {number(leader.mean)}."]
    if beaten:
        told.append(f"Its lead over {listed(beaten)} is real.")
    if close:
        told.append(f"What separates it from {listed(close)} may be only noise.")
    return told


def _against_opponent(sample: Sample, opponent: str) -> str:
    test = paired_test(sample, sample._replace(values=[EVEN_SCORE] * len(sample.values)))
    fact = f"{sample.label} takes {sample.mean:.0%} of the points against {opponent}"
    if test is None:
        return f"{fact}, in too few games to judge."
    if test["p"] >= ALPHA:
        return f"{fact}: any gap between them may be only noise ({p_value(test['p'])})."
    return f"{fact}, and really is the {'stronger' if test['mean'] > 0 else 'weaker'} ({p_value(test['p'])})."
