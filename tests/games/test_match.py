import pytest

from games.errors import IllegalAction, InputError
from games.match import KEYFRAME_INTERVAL
from games.registry import rules
from tests.support.variants import random_match


@pytest.fixture
def match():
    played = (random_match(rules("2048"), seed, 1000) for seed in range(100))
    return next(match for match in played if len(match.actions) > 2 * KEYFRAME_INTERVAL)


def test_seeking_gives_the_states_that_were_played(match):
    states = [state for state, _ in match.history()]
    assert [match.state_at(index) for index in range(len(states))] == states


@pytest.mark.parametrize("index", [0, 1, KEYFRAME_INTERVAL - 1, KEYFRAME_INTERVAL, KEYFRAME_INTERVAL + 1])
def test_the_same_moves_after_a_rewind_meet_the_same_chance(match, index):
    actions, states = list(match.actions), [state for state, _ in match.history()]
    match.rewind(index)
    assert (match.state, len(match.movers)) == (states[index], index)
    for action in actions[index:]:
        match.play(action, "again")
    assert [match.state_at(number) for number in range(len(states))] == states


def test_a_refused_move_or_seek_changes_nothing(match):
    before = (match.state, list(match.actions), list(match.movers))
    with pytest.raises(IllegalAction):
        match.play("sideways", "person")
    for index in (-1, len(match.actions) + 1):
        with pytest.raises(InputError, match="outside this game"):
            match.rewind(index)
    assert (match.state, match.actions, match.movers) == before
