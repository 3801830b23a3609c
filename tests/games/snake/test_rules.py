from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.errors import IllegalAction, InputError
from games.grid import neighbour
from games.match import advance, opening
from tests.support.snake import RULES, drawn, snake


def step(state, action):
    return RULES.step(state, action, Random(0))


def test_a_game_starts_with_three_cells_heading_right_on_twenty_by_twenty():
    state = opening(RULES, 1)
    assert state.body == ((10, 10), (10, 9), (10, 8))
    assert RULES.settings(state) == {"width": 20, "height": 20, "start_length": 3}
    assert RULES.actions(state) == ("up", "down", "right")


def test_a_start_may_be_as_long_as_the_board_is_wide_and_no_longer():
    assert opening(RULES, 1, width=4, height=4, start_length=4).body == ((2, 3), (2, 2), (2, 1), (2, 0))
    with pytest.raises(InputError, match="start_length 5 does not fit a board 4 wide"):
        opening(RULES, 1, width=4, start_length=5)


@pytest.mark.parametrize("setting", [{"width": 3}, {"height": 61}, {"start_length": 0}])
def test_a_setting_out_of_range_is_named(setting):
    with pytest.raises(InputError, match=next(iter(setting))):
        opening(RULES, 1, **setting)


def test_eating_grows_the_snake_on_that_move():
    state = snake([[2, 2], [2, 1]], [2, 3], idle_moves=9)
    after = step(state, "right")
    assert after.body == ((2, 3), (2, 2), (2, 1))
    assert (after.score, after.idle_moves, after.draws) == (1, 0, 1)
    assert RULES.effects(state, "right", after) == {"ate": True}
    assert RULES.settings(after)["start_length"] == 2


def test_the_head_may_enter_the_cell_that_the_tail_leaves():
    assert step(drawn("ad..", "bc..", "....", "...*"), "right").body == ((0, 1), (0, 0), (1, 0), (1, 1))


@pytest.mark.parametrize("action", ["up", "right"])
def test_a_wall_or_the_body_kills_and_the_snake_stays_put(action):
    state = drawn("ade.", "bc..", "....", "...*")
    after = step(state, action)
    assert (RULES.outcome(after), after.crash, after.body, after.moves) == ("loss", action, state.body, 1)


def test_only_a_snake_of_one_cell_may_turn_straight_back():
    assert step(step(snake([[2, 2]], [0, 0]), "right"), "left").body == ((2, 2),)
    with pytest.raises(IllegalAction):
        step(snake([[2, 2], [2, 1]], [0, 0]), "left")


def test_filling_the_board_wins_and_leaves_no_apple():
    after = step(drawn("*abc", "gfed", "hijk", "onml"), "left")
    assert (RULES.outcome(after), RULES.stats(after)) == ("win", {"length": 16})
    assert RULES.position(after)["apple"] is None
    assert RULES.parse(RULES.position(after)) == after


def test_the_next_apple_is_uniform_over_the_free_cells():
    state = drawn("*abc", "gfed", "hijk", "...l")
    apples = Counter(advance(RULES, state, "left", seed).apple for seed in range(3000))
    assert apples.keys() == {(3, 0), (3, 1), (3, 2)}
    assert all(900 < count < 1100 for count in apples.values())


@given(st.integers(4, 7), st.integers(4, 7), st.randoms(use_true_random=False))
def test_the_packed_body_moves_as_a_list_of_cells_does(width, height, rng):
    state = opening(RULES, 0, width=width, height=height, start_length=4)
    while state.moves < 60 and (actions := RULES.actions(state)):
        action, body = rng.choice(actions), list(state.body)
        head = neighbour(body[0], action)
        kept = body if head == state.apple else body[:-1]
        survives = 0 <= head[0] < height and 0 <= head[1] < width and head not in kept
        state = step(state, action)
        assert (list(state.body), state.crash) == (([head, *kept], None) if survives else (body, action))


@pytest.mark.parametrize(
    ("body", "apple", "message"),
    [
        ([], [0, 0], "position.body"),
        ([[1, 1], [2, 2]], [0, 0], r"body\[1\] = \[2, 2\] is not next to body\[0\]"),
        ([[1, 5], [2, 0]], [0, 0], "not next to"),
        ([[1, 1], [1, 2], [1, 1]], [0, 0], "in the body twice"),
        ([[1, 6]], [0, 0], r"body\[0\] = \[1, 6\] is off the board"),
        ([[1, True]], [0, 0], "valid integer"),
        ([[1, 1]], [6, 0], "apple .* is off the board"),
        ([[1, 1]], [1, 1], "apple .* is on the body"),
        ([[1, 1]], None, "null only when the body fills the board"),
    ],
)
def test_an_impossible_position_is_refused_with_its_cause(body, apple, message):
    with pytest.raises(InputError, match=message):
        snake(body, apple)
