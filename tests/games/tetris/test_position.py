import pytest

from games.errors import InputError
from games.match import opening
from tests.support.tetris import RULES, cave_states, guideline, research


@pytest.mark.parametrize(
    ("given", "settings"),
    [
        ({}, ("guideline", 20, 5, 150)),
        ({"rules": "research"}, ("research", 20, 0, 0)),
        ({"rules": "research", "height": "10", "previews": "1", "goal": None}, ("research", 10, 1, 0)),
        ({"goal": "0", "previews": ""}, ("guideline", 20, 5, 0)),
    ],
)
def test_settings_follow_the_rule_set(given, settings):
    assert tuple(RULES.settings(opening(RULES, 1, **given)).values()) == settings


@pytest.mark.parametrize(
    "given", [{"previews": 0}, {"previews": 7}, {"height": 3}, {"rules": "x"}, {"goal": -1}]
)
def test_wrong_settings_are_refused(given):
    with pytest.raises(InputError, match=next(iter(given))):
        opening(RULES, 1, **given)


def test_any_mark_is_a_block_and_empty_rows_on_top_do_not_count():
    state = research(["..........", "x#1é..TT■ "])
    assert state.board == research(["####..####"]).board
    assert RULES.position(state)["rows"] == ["x#1é..TT■ "]


def test_a_piece_in_mid_fall_round_trips():
    for state in cave_states(50):
        assert RULES.parse(RULES.position(state)) == state


@pytest.mark.parametrize(
    ("build", "fields", "where"),
    [
        (guideline, {"rows": ["####"]}, r"rows\[0\]"),
        (guideline, {"rows": ["#........."] * 41}, "rows"),
        (guideline, {"rows": ["..........", "##########", "#........."]}, r"rows\[1\]: a full row"),
        (research, {"rows": ["##########"]}, "a full row"),
        (guideline, {"piece": "X"}, "piece"),
        (guideline, {"queue": "IO\n"}, "queue"),
        (guideline, {"queue": "IIIIIII"}, "queue"),
        (guideline, {"previews": 2}, "previews"),
        (guideline, {"bag": "TT"}, "bag"),
        (guideline, {"lines": 1.5}, "lines"),
        (guideline, {"active": {"x": 8, "y": 5, "rotation": 0}}, "active"),
        (guideline, {"active": {"x": 3, "y": 10**30, "rotation": 0}}, "active"),
        (guideline, {"active": {"x": 3, "y": 5, "rotation": 4}}, "active.rotation"),
        (guideline, {"rows": ["....#....."], "active": {"x": 3, "y": -1, "rotation": 0}}, "active"),
        (research, {"hold": "T"}, "hold: only guideline"),
    ],
)
def test_an_impossible_position_is_refused(build, fields, where):
    with pytest.raises(InputError, match=where):
        build(**fields)
