import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.errors import IllegalAction, InputError
from games.line import PackedSegment
from games.match import MAX_LINES, Match, Mover, opening
from games.registry import rules
from tests.support.variants import random_match

RULES = rules("2048")
INTERVAL = RULES.keyframe_interval
PLAYED = (random_match(RULES, seed, 1000) for seed in range(100))
LONG = next(match for match in PLAYED if match.index > 2 * INTERVAL)
STATES = [state for state, _ in LONG.history()]


def moves_of(match):
    return {line_id: match.seek(line_id=line_id).actions for line_id in match.lines}


def test_seeking_gives_the_states_that_were_played():
    assert [LONG.seek(index).state for index in range(len(STATES))] == STATES
    assert LONG.seek(3).seek(7).seek(INTERVAL + 2).state == STATES[INTERVAL + 2]


@pytest.mark.parametrize("index", [0, 1, INTERVAL - 1, INTERVAL, INTERVAL + 1])
def test_a_move_from_an_earlier_point_starts_a_line_that_meets_the_same_chance(index):
    match = LONG.seek(index)
    for action in LONG.actions[index:]:
        match = match.play(action, Mover("again"))
    assert match.lines[0] is LONG.line
    assert (match.line_id, match.line.parent, match.line.fork, match.main_id) == (1, 0, index, 0)
    assert [match.seek(number).state for number in range(len(STATES))] == STATES
    counted = [(run.mover.name, count) for run, count in match.line.counted_runs()]
    assert counted == [("random", index), ("again", LONG.index - index)][not index :]


def test_an_illegal_move_and_a_place_outside_the_game_are_refused():
    with pytest.raises(IllegalAction):
        LONG.seek(3).play("sideways", Mover("person"))
    for index in (-1, LONG.index + 1):
        with pytest.raises(InputError, match="outside this game"):
            LONG.seek(index)
    with pytest.raises(InputError, match="no line 7"):
        LONG.seek(line_id=7)
    with pytest.raises(InputError, match="only line"):
        LONG.without_line(0)


def test_lines_are_limited():
    match = LONG
    for _ in range(MAX_LINES - 1):
        match = match.seek(0).play(LONG.actions[0], Mover("again"))
    with pytest.raises(InputError, match="1,000 lines"):
        match.seek(0).play(LONG.actions[0], Mover("again"))


def test_a_packed_segment_holds_what_was_packed():
    segment = LONG.line.body[1]
    packed = PackedSegment(RULES, LONG.seed, segment.first, segment.pack(RULES))
    assert (packed.start, packed.actions) == (segment.start, segment.actions)


@given(st.data())
def test_reshaping_the_tree_keeps_every_other_line_and_every_fork_true(data):
    match = Match.begin(RULES, opening(RULES, 1), 1)
    for _ in range(data.draw(st.integers(1, 25))):
        line_id = data.draw(st.sampled_from(list(match.lines)))
        expected = moves_of(match)
        edit = data.draw(st.sampled_from(["play", "play", "main", "delete"]))
        if edit == "play":
            match = match.seek(data.draw(st.integers(0, match.lines[line_id].length)), line_id)
            for _ in range(3):
                if actions := RULES.actions(match.state):
                    match = match.play(data.draw(st.sampled_from(actions)), Mover("person"))
            assert match.actions[: len(expected.get(match.line_id, []))] == expected.get(match.line_id, [])
            expected[match.line_id] = match.actions
        elif edit == "main":
            match = match.with_main_line(line_id)
            assert match.main_id == line_id
        elif len(match.lines) > 1:
            match = match.without_line(line_id)
            del expected[line_id]
        assert moves_of(match) == expected
        assert match.state == list(match.history())[-1][0]
        assert [line.parent for line in match.lines.values()].count(None) == 1
        for key, line in match.lines.items():
            if line.parent is not None:
                assert expected[key][: line.fork] == expected[line.parent][: line.fork]
