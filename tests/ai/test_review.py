"""The scales on which moves are judged, their labels, and accuracy."""

from functools import cache

import pytest

from ai.player import Player, play_match
from ai.review.accuracy import accuracy_of
from ai.review.judgement import Judgement, judge
from ai.review.scale import Scale, scale_of
from ai.spec import choose
from games.registry import rules as rules_of


@cache
def champion_of(game):
    return Player(rules_of(game), choose(game, "champion").create(), 0)


def insight_into(game, state):
    return champion_of(game).timed_move(state, explain=True).insight


def judged(game, position, action):
    rules = rules_of(game)
    state = rules.parse(position)
    return judge(rules, state, rules.legal_action(state, action), insight_into(game, state))


def accuracy(game, spec, moves):
    rules = rules_of(game)
    match = play_match(rules, choose(game, spec).create(), seed=5, max_moves=moves)
    played = list(match.history())[:-1]
    return accuracy_of(
        (judge(rules, state, action, insight_into(game, state)), 1) for state, action in played
    )


@pytest.mark.parametrize(
    ("game", "textbook", "moves"),
    [
        ("tetris", "dellacherie", 20),
        ("snake", "hamiltonian", 100),
        ("pacman", "safe-path", 40),
    ],
)
def test_the_champion_scores_near_100_and_random_play_far_below_a_textbook_agent(game, textbook, moves):
    assert accuracy(game, "champion", moves) > 95
    assert accuracy(game, "random", moves) < accuracy(game, textbook, moves) - 25


def test_a_move_that_throws_a_win_away_is_a_blunder_and_every_winning_move_is_good():
    judgement = judged("tictactoe", {"cells": "XO__X___O", "player": "X"}, 2)
    assert (judgement.label, judgement.best, judgement.played) == ("blunder", 1, 0.5)
    assert sorted(judgement.advice.good) == [3, 6]
    assert judgement.advice.played_shapes == [{"kind": "cell", "at": (0, 2), "tone": "danger"}]
    assert judged("tictactoe", {"cells": "XO__X___O", "player": "X"}, 6).label is None


def test_a_slide_after_which_no_tile_can_move_leaves_no_chance_of_the_next_tile():
    board = [[0, 32, 64, 128], [16, 8, 16, 256], [8, 2, 8, 512], [2, 4, 2, 16]]
    up, left = (judged("2048", {"board": board}, action) for action in ("up", "left"))
    assert (left.caption, left.played) == ("Chance of reaching 1024", pytest.approx(0, abs=1e-3))
    assert up.played == up.best > left.played


def test_a_crash_leaves_no_chance():
    position = {"width": 8, "height": 8, "body": [[0, 3], [0, 2], [0, 1]], "apple": [5, 5]}
    judgement = judged("snake", position, "up")
    assert (judgement.label, judgement.played) == ("blunder", 0)


def test_a_game_with_no_scale_is_judged_by_the_share_of_the_best_value():
    insight = {"candidates": [{"action": "a", "value": 30}, {"action": "b", "value": 40}, {"action": "c"}]}
    assert Scale().rate(None, insight) == [("b", 1), ("a", 0.75)]
    assert Scale().rate(None, {}) == []


def test_an_estimate_in_ultimate_gives_the_two_sides_chances_that_add_up():
    def chance(value):
        return scale_of("ultimate").rate(None, {"candidates": [{"action": 0, "value": value}]})[0].chance

    assert 0.5 < chance(0.3) < chance(0.9) < chance(0.99) == 1
    assert chance(0.3) + chance(-0.3) == pytest.approx(1)


def test_moves_with_nothing_at_stake_do_not_raise_an_accuracy():
    halved, forced = Judgement("", 0.9, 0.7, 0.5), Judgement("", 0.9, 0.9, 0.9)
    assert accuracy_of([(halved, 1)]) == accuracy_of([(halved, 1), (forced, 50)]) == 50
    assert accuracy_of([(forced, 1)]) is None
