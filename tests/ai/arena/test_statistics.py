import json

import pytest
from scipy import stats

from ai.arena.comparison import Sample, compare
from ai.arena.estimates import estimate_mean, estimate_rate, summarise
from ai.arena.rows import Row
from ai.arena.verdict import sentences


def samples(**groups):
    return [Sample(label, range(len(values)), values) for label, values in groups.items()]


def verdict(opponent=None, **groups):
    comparison = compare(samples(**groups))
    json.dumps(comparison, allow_nan=False)
    return " ".join(sentences(samples(**groups), comparison["pairs"], opponent))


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
    summary = summarise(rows)
    assert (summary["ms_per_move"], summary["wins"]["rate"], summary["score"]["mean"]) == (4, 0.5, 7)
    assert summary["reached"] == {"max_tile": {"64": 1, "256": 0.5}}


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
            stats.ttest_rel(groups[pair["a"]], groups[pair["b"]]).pvalue
        )
    ordered = sorted((pair["paired"] for pair in pairs), key=lambda test: test["p"])
    assert [test["p_holm"] / test["p"] for test in ordered] == pytest.approx([3, 2, 1])


def test_two_games_on_one_seed_are_one_pair():
    seeds = [1, 1, 2, 2, 3, 3]
    (pair,) = compare([Sample("a", seeds, [1, 0, 1, 1, 1, 0.5]), Sample("b", seeds, [0] * 6)])["pairs"]
    assert (pair["paired"]["seeds"], pair["paired"]["mean"]) == (3, 0.75)


@pytest.mark.parametrize(
    ("groups", "said"),
    [
        (
            {"a": [1, 2, 3, 2], "b": [11, 13, 12, 14]},
            "b is better than a by 10.5 a game, and the difference is real",
        ),
        ({"a": [1, 9, 3, 7], "b": [8, 2, 6, 5]}, "may be only noise"),
        ({"a": [10, 500, 90, 300], "b": [15, 506, 94, 305]}, "compared seed by seed"),
        ({"a": [4], "b": [900]}, "One game is too few"),
        ({"a": [3, 3], "b": [3, 3]}, "they do not differ"),
        ({"a": [3, 3], "b": [4, 4]}, "may be only noise"),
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


def test_a_class_gets_a_short_verdict_that_crashed_files_do_not_sway():
    crashed = {f"crashed{number}": [0] * 6 for number in range(7)}
    groups = {"a": [150, 90, 140, 100, 160, 110], "b": [70, 130, 60, 120, 80, 110], **crashed}
    closest = compare(samples(**groups))["pairs"][0]
    assert closest["tukey"]["p"] < 0.05 and not closest["differs"]
    assert verdict(**groups).endswith("and 2 others is real. What separates it from b may be only noise.")
