"""A fault never pays, and ratings are Bradley-Terry's."""

import csv
import io
from itertools import combinations
from math import isfinite, log10

import numpy as np
import pytest

from ai.arena.plan import Conditions, Plan, checked_settings
from ai.arena.ranking import credited_score, rank
from ai.arena.ratings import rate
from ai.arena.results import Results
from ai.arena.rows import Row
from ai.arena.spreadsheet import to_csv
from ai.runtime.entrant import Entrant
from games.pacman.classroom import DEATH_POINTS
from games.pacman.rules import IDLE_LIMIT
from games.registry import rules


def conditions_of(game, **settings):
    return Conditions(game=game, settings=checked_settings(rules(game), settings))


def row(outcome, score, seed=1, **stats):
    return Row(seed=seed, outcome=outcome, score=score, moves=9, ms_per_move=1, stats=stats)


def document(conditions, **rows):
    plan = Plan(
        conditions=conditions, agents=[Entrant.built_in("random", label=name) for name in rows], games=1
    )
    results = Results(plan)
    for played, game in zip(results.played, rows.values(), strict=True):
        played[plan.slots()[0]] = game
    return results.document()


def ranks(results):
    return [(entry["agent"], entry["rank"]) for entry in results["ranking"]]


def test_no_fault_outranks_a_game_that_was_played_out_however_badly():
    results = document(
        conditions_of("pacman"),
        loop=row("timeout", 17),
        unloadable=row("crash", 0),
        dawdler=row("cutoff", -4000),
        starter=row("loss", -7),
    )
    assert ranks(results) == [("starter", 1), ("dawdler", 2), ("loop", 3), ("unloadable", 3)]
    assert [agent["agent"] for agent in results["agents"]] == ["loop", "unloadable", "dawdler", "starter"]
    loop = results["agents"][0]
    assert (loop["games"][0]["score"], loop["summary"]["score"]["mean"]) == (17, -5500)
    lines = csv.DictReader(io.StringIO(to_csv(results).decode()))
    assert [(line["score"], line["score_at_fault"]) for line in lines] == [
        ("-5500", "17"),
        ("-5500", "0"),
        ("-4000", ""),
        ("-7", ""),
    ]


@pytest.mark.parametrize(("score", "debt"), [(900, 0), (-80, -80)])
def test_crashing_costs_more_than_being_caught_or_cut_off(score, debt):
    assert credited_score(row("crash", score), conditions_of("pacman")) == debt - DEATH_POINTS - IDLE_LIMIT


@pytest.mark.parametrize(
    ("game", "settings"), [("2048", {}), ("snake", {}), ("tetris", {}), ("pacman", {"rules": "arcade"})]
)
def test_elsewhere_a_fault_loses_its_points_and_lives_and_the_tie(game, settings):
    results = document(
        conditions_of(game, **settings), broken=row("illegal", 500, lives=3), poor=row("loss", 0)
    )
    summary = results["agents"][0]["summary"]
    assert (summary["score"]["mean"], summary["stats"]["lives"]["mean"]) == (0, 0)
    assert ranks(results) == [("poor", 1), ("broken", 2)]


def test_equals_share_a_rank():
    assert rank([1, 5, 5, 0]) == [(1, 1), (2, 1), (0, 3), (3, 4)]


def test_three_points_in_four_are_191_elo_whoever_is_listed_first():
    better, worse = rate(2, [(0, 1, 1)] * 500 + [(1, 0, 0.5)] * 500)
    assert better.value - worse.value == pytest.approx(400 * log10(3), abs=0.5)
    assert better.value + worse.value == pytest.approx(3000)


def test_ratings_are_finite_for_the_unbeaten_the_winless_and_the_idle():
    unbeaten, winless, idle = ratings = rate(3, [(0, 1, 1)] * 1000)
    assert all(isfinite(end) for rating in ratings for end in rating)
    assert unbeaten.value > idle.value > winless.value and unbeaten.low > winless.high


def test_intervals_cover_the_true_ratings_19_times_in_20():
    rng, truth = np.random.default_rng(1), np.linspace(1300, 1700, 5)
    covered = []
    for _ in range(200):
        games = [
            (a, b, float(won))
            for a, b in combinations(range(5), 2)
            for won in rng.random(20) < 1 / (1 + 10 ** ((truth[b] - truth[a]) / 400))
        ]
        covered += [low <= true <= high for true, (_, low, high) in zip(truth, rate(5, games), strict=True)]
    assert 0.93 <= np.mean(covered) <= 0.97


def test_intervals_hold_when_the_rivals_are_copies_of_one_deterministic_agent():
    rng, seeds = np.random.default_rng(1), [seed for seed in range(30) for _ in range(8)]
    covered, covered_without_seeds = [], []
    for _ in range(100):
        games = [(0, copy, float(won)) for won in rng.random(30) < 0.5 for copy in range(1, 9)]
        for found, (_, low, high) in (
            (covered, rate(9, games, seeds)[0]),
            (covered_without_seeds, rate(9, games)[0]),
        ):
            found.append(low <= 1500 <= high)
    assert np.mean(covered_without_seeds) < 0.7 and np.mean(covered) >= 0.9
