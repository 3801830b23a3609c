import numpy as np
import pytest

from ai.twenty48.kernels.lanes import (
    BOOKMARK_BATCHES,
    FINISHED,
    LANE,
    LIVES,
    REHEARSAL_BATCHES,
    begin,
    choose_next_board,
)
from tests.support.twenty48 import packed, state_of

NEARLY_16384 = packed(state_of("8192 4096 2048 64", ". 2 4 8").board)
NEARLY_32768 = packed(state_of("16384 8192 4096 64", ". 2 4 8").board)
WON = packed(state_of("32768 64 8 2").board)


@pytest.fixture
def lane():
    return np.zeros(1, LANE)[0]


@pytest.fixture
def tally():
    return np.zeros(3, np.int64)


def linger(lane, tally, board):
    """Stays on a board for long enough to bookmark it."""
    lane["board"] = board
    for _ in range(2 * BOOKMARK_BATCHES):
        choose_next_board(lane, tally, 0)


@pytest.mark.parametrize(
    ("through", "losses", "goes_on_from"),
    [([False, False], 0, 0), ([True, False], 0, 100), ([True, True], 0, 101), ([True, True], LIVES - 1, 0)],
)
def test_a_game_with_lives_left_goes_on_from_a_rehearsal_that_got_through(
    lane, tally, through, losses, goes_on_from
):
    lane["bookmark"], lane["losses"] = 7, losses
    choose_next_board(lane, tally, len(through))
    for rehearsal, survives in enumerate(through):
        assert lane["board"] == 7
        lane["board"], lane["batches"] = survives * (100 + rehearsal), REHEARSAL_BATCHES - 1
        choose_next_board(lane, tally, len(through))
    assert lane["board"] == goes_on_from


def test_finales_start_from_a_doubled_board_between_whole_games(lane, tally):
    begin(lane, 2)
    linger(lane, tally, NEARLY_16384)
    starts = []
    for _ in range(4):
        begin(lane, 2)
        starts.append(lane["board"] == NEARLY_32768)
    assert starts == [True, True, False, True]


def test_a_finale_ends_at_its_32768_and_is_not_scored(lane, tally):
    lane["late_board"] = NEARLY_32768
    begin(lane, 2)
    linger(lane, tally, NEARLY_32768)
    assert lane["board"] == NEARLY_32768
    lane["board"] = WON
    choose_next_board(lane, tally, 0)
    assert lane["board"] == 0

    begin(lane, 2)
    lane["board"] = 0
    choose_next_board(lane, tally, 0)
    assert (lane["losses"], tally[FINISHED]) == (1, 0)
