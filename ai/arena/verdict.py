"""Says in plain sentences what the tests found."""

from collections.abc import Sequence

from ai.arena.comparison import Sample, best_first
from ai.arena.document import AgainstOpponent, Comparison, Pair, PairedTest
from ai.arena.estimates import ALPHA
from ai.arena.significance import seeds_needed
from ai.arena.wording import listed, number, p_value

PAIRS_TOLD_IN_FULL = 6


def sentences(
    samples: Sequence[Sample], comparison: Comparison, opponent: str | None, games_per_seed: int = 1
) -> list[str]:
    ranked, pairs, matches = best_first(samples), comparison["pairs"], comparison["against_opponent"]
    if not ranked:
        return ["No game has finished."]
    if max(len(sample.values) for sample in ranked) == 1:
        return ["One game is too few to tell skill from luck: play more to get intervals and tests."]
    tests = [pair["paired"] for pair in pairs] + [match["paired"] for match in matches]
    too_few = _about_seeds([test for test in tests if test], games_per_seed)
    if len(pairs) > PAIRS_TOLD_IN_FULL:
        told = [f"{ranked[0].label} has the highest mean score, {number(ranked[0].mean)}."]
        return told + (too_few or _about_lead(pairs[: len(ranked) - 1]))
    told = [_about_pair(pair) for pair in pairs]
    told += [_about_match(*each, opponent) for each in zip(ranked, matches, strict=False)]
    told += too_few
    return told or [f"Only {ranked[0].label} has played, so there is nothing to compare it with."]


def _about_pair(pair: Pair) -> str:
    a, b, gap, tukey, paired = pair["a"], pair["b"], number(pair["difference"]), pair["tukey"], pair["paired"]
    if paired is None:
        return f"{a} and {b} have played too few games to compare."
    evidence = f"paired {p_value(paired['p_holm'])}" + (f", Tukey {p_value(tukey['p'])}" if tukey else "")
    if not pair["difference"]:
        return f"{a} and {b} have the same mean score: nothing here sets them apart ({evidence})."
    if pair["differs"]:
        how = "shows when they are compared seed by seed" if tukey and tukey["p"] >= ALPHA else "is real"
        return f"{a} is better than {b} by {gap} a game, and the difference {how} ({evidence})."
    return f"{a} leads {b} by {gap} a game, but that may be only noise ({evidence})."


def _about_lead(pairs: Sequence[Pair]) -> list[str]:
    beaten = [pair["b"] for pair in pairs if pair["differs"]]
    close = [pair["b"] for pair in pairs if not pair["differs"]]
    told = []
    if beaten:
        told.append(f"Its lead over {listed(beaten)} is real.")
    if close:
        told.append(f"What separates it from {listed(close)} may be only noise.")
    return told


def _about_match(sample: Sample, match: AgainstOpponent, opponent: str | None) -> str:
    fact = f"{sample.label} takes {sample.mean:.0%} of the points against {opponent}"
    if (test := match["paired"]) is None:
        return f"{fact}, in too few games to judge."
    evidence = p_value(test["p_holm"])
    if not match["differs"]:
        return f"{fact}: any gap between them may be only noise ({evidence})."
    return f"{fact}, and really is the {'stronger' if test['mean'] > 0 else 'weaker'} ({evidence})."


def _about_seeds(tests: Sequence[PairedTest], games_per_seed: int) -> list[str]:
    """Returns a warning if no result, however one-sided, could have been called real."""
    if not tests or (seeds := max(test["seeds"] for test in tests)) >= (needed := seeds_needed(len(tests))):
        return []
    among = f" among {len(tests):,} comparisons" if len(tests) > 1 else ""
    games = needed * games_per_seed
    return [f"{seeds} seeds are too few to prove any gap{among}: that takes at least {games} games."]
