import json
from math import inf

import numpy as np
import pytest
from scipy import stats

from ai.arena.comparison import Sample, compare
from ai.arena.estimates import estimate_mean, estimate_rate, mean_interval
from ai.arena.plan import Conditions
from ai.arena.rows import Row
from ai.arena.significance import seeds_needed, significance
from ai.arena.summary import summarise
from ai.arena.verdict import sentences
from ai.arena.wording import mean_with_margin
from benchmarks.false_alarms import SCORES, false_alarms


def samples(**groups):
    return [Sample(label, range(len(values)), values) for label, values in groups.items()]


def verdict(opponent=None, **groups):
    comparison = compare(samples(**groups), bool(opponent), bool(opponent))
    json.dumps(comparison, allow_nan=False)
    return " ".join(sentences(samples(**groups), comparison, opponent))


def test_intervals_match_worked_examples():
    mean = estimate_mean([2, 4, 4, 4, 5, 5, 7, 9])
    assert (mean["mean"], mean["low"], mean["high"]) == pytest.approx((5, 3.2125, 6.7875), abs=1e-4)
    assert estimate_rate(81, 263) == pytest.approx({"rate": 0.308, "low": 0.2553, "high": 0.3662}, abs=1e-4)
    assert estimate_rate(0, 20) == pytest.approx({"rate": 0, "low": 0, "high": 0.1611}, abs=1e-4)


def test_a_summary_weighs_time_by_moves_and_counts_milestones():
    rows = [
        Row(seed=1, outcome="loss", score=5, moves=10, ms_per_move=1, stats={"max_tile": 64}),
        Row(seed=2, outcome="win", score=9, moves=30, ms_per_move=5, stats={"max_tile": 256}),
    ]
    summary = summarise(rows, Conditions(game="2048", settings={}))
    assert (summary["ms_per_move"], summary["wins"]["rate"], summary["score"]["mean"]) == (4, 0.5, 7)
    assert summary["reached"] == {"max_tile": {"64": 1, "256": 0.5}}


def test_tukeys_test_of_two_agents_is_scipys():
    tukey = stats.tukey_hsd(high := [9, 7, 12, 11, 4], low := [1, 2, 3, 5])
    (pair,) = compare(samples(low=low, high=high))["pairs"]
    expected = [each[0, 1] for each in (tukey.pvalue, *tukey.confidence_interval())]
    assert list(pair["tukey"].values()) == pytest.approx(expected)


def test_the_tests_are_scipys_with_the_better_agent_first():
    groups = {"low": [1, 2, 3, 5], "high": [9, 7, 12, 11], "middle": [4, 3, 8, 5]}
    comparison = compare(samples(**groups))
    assert comparison["anova"]["p"] == pytest.approx(stats.f_oneway(*groups.values()).pvalue)
    tukey, order = stats.tukey_hsd(*groups.values()), list(groups)
    pairs = comparison["pairs"]
    assert [(pair["a"], pair["b"]) for pair in pairs] == [
        ("high", "middle"),
        ("high", "low"),
        ("middle", "low"),
    ]
    for pair in pairs:
        a, b = order.index(pair["a"]), order.index(pair["b"])
        assert pair["tukey"]["p"] == pytest.approx(tukey.pvalue[a, b])
        assert pair["tukey"]["low"] == pytest.approx(tukey.confidence_interval().low[a, b])
        assert pair["paired"]["p"] == pytest.approx(
            stats.permutation_test(
                (np.subtract(groups[pair["a"]], groups[pair["b"]]),), np.mean, permutation_type="samples"
            ).pvalue
        )


def test_holm_multiplies_the_smallest_p_most():
    found = significance([[1] * 8, [1] * 12, [1] * 10])
    assert [test.p_holm / test.p for test in found] == pytest.approx([1, 3, 2])


@pytest.mark.parametrize(
    ("gaps", "p"),
    [
        ([1] * 4 + [0] * 16, 0.125),
        ([1] * 5, 0.0625),
        ([1] * 4 + [0], 0.125),
        ([0] * 9, 1),
        ([3, 50, 7, 1, 1, 2], 2 / 64),
        ([9, 8, 7, 6, -1, 0, 0], 4 / 32),
        ([-9, -8, -7, -6, 1], 4 / 32),
    ],
)
def test_small_samples_get_their_exact_p(gaps, p):
    assert significance([gaps])[0].p == pytest.approx(p)


def test_rare_large_wins_outweigh_frequent_small_losses():
    assert significance([[1000, -1, -2, -1] * 50])[0].p < 0.001


def test_a_clear_gap_is_found_among_a_whole_class_of_comparisons():
    assert significance([[*range(10, 29), -1]] + [[0, 0]] * 779)[0].p_holm < 0.05


@pytest.mark.parametrize("tests", [1, 3, 780])
def test_the_seeds_said_to_be_needed_are_just_enough(tests):
    needed = seeds_needed(tests)
    fewer, enough = (significance([[1] * seeds] + [[0]] * (tests - 1))[0] for seeds in (needed - 1, needed))
    assert enough.p_holm < 0.05 <= fewer.p_holm


@pytest.mark.parametrize(
    ("scores", "agents", "seeds", "runs"),
    [
        ("skewed", 2, 8, 500),
        ("mostly draws", 2, 20, 500),
        ("win or lose", 3, 40, 300),
        ("bell-shaped", 8, 12, 100),
    ],
)
def test_identical_agents_are_told_apart_in_at_most_5_percent_of_runs(scores, agents, seeds, runs):
    alarms = false_alarms(SCORES[scores], agents, seeds, runs, np.random.default_rng(1))
    assert 0 < alarms <= stats.binom.isf(0.05, runs, 0.05)


def test_an_interval_stays_within_its_bounds_and_keeps_a_width():
    assert mean_interval([1] * 20, (0, 1)) == pytest.approx((1, 0.8389, 1), abs=1e-4)
    assert mean_interval([1] * 19 + [0], (0, 1)) == pytest.approx((0.95, 0.7639, 0.9911), abs=1e-4)
    assert mean_interval([0, 0, 9], (0, inf))[1] == 0
    assert mean_interval([4]) == (4, -inf, inf)
    assert mean_with_margin(estimate_mean([1] * 20, (0, 1))) == "1 (0.839 to 1)"
    (pair,) = compare(samples(a=[1] * 20, b=[0] * 20), is_points=True)["pairs"]
    assert 0.5 < pair["paired"]["low"] < 0.9 and pair["paired"]["high"] == 1


def test_a_snakes_intervals_stay_on_its_board():
    rows = [
        Row(seed=1, outcome="cutoff", score=score, moves=moves, ms_per_move=1, stats={"length": score + 3})
        for score, moves in [(13, 90), (1, 5)]
    ]
    conditions = Conditions(game="snake", settings={"width": 4, "height": 4, "start_length": 3}, max_moves=90)
    summary = summarise(rows, conditions)
    found = [
        (each["low"], each["high"])
        for each in (summary["score"], summary["moves"], summary["stats"]["length"])
    ]
    assert found == [(0, 13), (0, 90), (0, 16)]


def test_two_games_on_one_seed_are_one_pair():
    seeds = [1, 1, 2, 2, 3, 3]
    (pair,) = compare([Sample("a", seeds, [1, 0, 1, 1, 1, 0.5]), Sample("b", seeds, [0] * 6)])["pairs"]
    assert (pair["paired"]["seeds"], pair["paired"]["mean"]) == (3, 0.75)


@pytest.mark.parametrize(
    ("groups", "said"),
    [
        (
            {"a": [1, 2, 3, 2] * 2, "b": [11, 13, 12, 14] * 2},
            "b is better than a by 10.5 a game, and the difference is real",
        ),
        ({"a": [1, 9, 3, 7], "b": [8, 2, 6, 5]}, "may be only noise"),
        ({"a": [10, 500, 90, 300] * 2, "b": [15, 506, 94, 305] * 2}, "compared seed by seed"),
        ({"a": [4], "b": [900]}, "One game is too few"),
        ({"a": [3, 3], "b": [3, 3]}, "nothing here sets them apart"),
        ({"a": [3, 3], "b": [4, 4]}, "may be only noise"),
        ({"a": [3] * 5, "b": [4] * 5}, "5 seeds are too few to prove any gap: that takes at least 6 games"),
        ({"a": [3] * 6, "b": [4] * 6}, "the difference is real"),
        ({"a": [1, 2], "b": [2, 1]}, "the same mean score"),
        ({"a": [1, 2], "b": [7]}, "too few games"),
        ({"a": [1, 2], "b": []}, "nothing to compare"),
        ({"a": []}, "No game has finished"),
    ],
)
def test_the_sentence_fits_the_data(groups, said):
    assert said in verdict(**groups)


def test_a_match_says_whether_the_opponent_was_beaten():
    assert "really is the stronger" in verdict("rival", a=[1, 1, 1, 0.5, 1, 1, 1, 1])
    assert "really is the weaker" in verdict("rival", a=[0] * 8)
    assert "may be only noise" in verdict("rival", a=[1, 0, 1, 0.5])


def test_tests_against_the_opponent_share_the_5_percent():
    matches = compare(samples(a=[1] * 6, b=[1] * 6), True, True)["against_opponent"]
    assert [(match["paired"]["p_holm"], match["differs"]) for match in matches] == [(3 / 32, False)] * 2


def test_a_class_gets_a_short_verdict_that_crashed_files_do_not_sway():
    crashed = {f"crashed{number}": [0] * 12 for number in range(7)}
    groups = {"a": [150, 90, 140, 100, 160, 110] * 2, "b": [70, 130, 60, 120, 80, 110] * 2, **crashed}
    closest = compare(samples(**groups))["pairs"][0]
    assert closest["tukey"]["p"] < 0.05 and not closest["differs"]
    assert verdict(**groups).endswith("and 2 others is real. What separates it from b may be only noise.")
