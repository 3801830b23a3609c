from collections import Counter
from functools import cache

import pytest

from games.errors import IllegalAction, InputError
from games.match import opening
from tests.support.noughts import CLASSIC, classic, classic_states


@cache
def endings(state):
    if outcome := CLASSIC.outcome(state):
        return Counter([outcome])
    return sum((endings(CLASSIC.play(state, action)) for action in CLASSIC.actions(state)), Counter())


def test_the_known_counts_of_games_and_positions():
    assert endings(opening(CLASSIC, 0)) == {"win": 131_184, "loss": 77_904, "draw": 46_080}
    assert len(classic_states()) == 5_478
    assert sum(CLASSIC.outcome(state) is not None for state in classic_states()) == 958


def test_the_outcome_is_that_of_x_when_o_starts():
    start = opening(CLASSIC, 0, first="O")
    assert CLASSIC.mover(start) == 1
    assert endings(start) == {"win": 77_904, "loss": 131_184, "draw": 46_080}


@pytest.mark.parametrize("first", "XO")
def test_who_started_can_be_read_from_any_position(first):
    assert all(CLASSIC.settings(state) == {"first": first} for state in classic_states(first))


def test_a_line_on_the_ninth_move_is_a_win():
    assert CLASSIC.winner(CLASSIC.step(classic("XOXOXOOX_"), 8, None)) == "X"


@pytest.mark.parametrize("action", [0, 9, -1, "1", 1.0, True])
def test_only_a_free_cell_can_be_marked(action):
    with pytest.raises(IllegalAction):
        CLASSIC.step(classic("X________", "O"), action, None)


def test_marks_may_be_in_lower_case_and_in_any_numbers():
    assert classic("xx_xx_o__").cells == "XX_XX_O__"


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ("X_______", "should have 9 marks, not 8"),
        ("X___C____", "unknown mark 'C'"),
        ("ß________", "unknown mark 'ß'"),
        ("XXXOOO___", "both X and O"),
    ],
)
def test_a_bad_board_is_refused_with_its_cause(cells, cause):
    with pytest.raises(InputError, match=f"position.cells: {cause}"):
        classic(cells)
