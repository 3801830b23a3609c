import pytest

from benchmarks.ultimate_openspiel import Mirror
from games.errors import InputError
from games.match import opening
from tests.support.noughts import RULE_SETS, ULTIMATE, ultimate
from tests.support.variants import random_match


def sequences(state, depth):
    actions = ULTIMATE.actions(state)
    if depth == 1:
        return len(actions)
    return sum(sequences(ULTIMATE.play(state, action), depth - 1) for action in actions)


def test_the_known_counts_of_move_sequences():
    counts = [sequences(opening(ULTIMATE, 0), depth) for depth in range(1, 7)]
    assert counts == [81, 720, 6_336, 55_080, 473_256, 4_020_960]


def refereed_actions(referee, state):
    if state.board is not None:
        return [9 * state.board + cell for cell in referee.legal_actions()]
    boards = referee.legal_actions()
    return [9 * board + cell for board in boards for cell in referee.child(board).legal_actions()]


def test_openspiel_agrees_on_every_move_and_result():
    outcomes = set()
    for seed in range(300):
        match, mirror = random_match(ULTIMATE, seed), Mirror()
        for state, action in match.history():
            assert list(ULTIMATE.actions(state)) == refereed_actions(mirror.state, state)
            if action is not None:
                assert ULTIMATE.mover(state) == mirror.state.current_player()
                mirror.follow(state, action)
        outcome = ULTIMATE.outcome(match.state)
        assert outcome == {1: "win", -1: "loss", 0: "draw"}[mirror.state.returns()[0]]
        outcomes.add(outcome)
    assert len(outcomes) == 3


@pytest.mark.parametrize("rules", RULE_SETS)
def test_winning_a_board_with_its_own_cell_frees_the_opponent(rules):
    after = ULTIMATE.step(ultimate(boards={4: "X_O___O_X"}, board=4, rules=rules), 40, None)
    assert (after.results, after.board) == ("____X____", None)
    assert {action // 9 for action in ULTIMATE.actions(after)} == set(range(9)) - {4}


def test_a_line_in_the_last_cell_of_a_small_board_wins_it():
    assert ULTIMATE.step(ultimate(boards={0: "XOXOXOOX_"}), 8, None).results[0] == "X"


def test_tied_boards_make_no_line():
    assert ULTIMATE.outcome(ultimate("CCCXXC___")) is None


@pytest.mark.parametrize(
    ("results", "by_count"), [("XOXXOOOXX", "win"), ("OXOOXXXOO", "loss"), ("XOXXOOOXC", "draw")]
)
def test_with_every_board_closed_only_most_boards_counts_them(results, by_count):
    for rules, outcome in {"standard": "draw", "stay": "draw", "most-boards": by_count}.items():
        state = ultimate(results, rules=rules)
        assert (ULTIMATE.outcome(state), ULTIMATE.actions(state)) == (outcome, ())


def test_a_line_beats_a_majority_of_boards():
    assert ULTIMATE.winner(ultimate("OOOXXCXCX", rules="most-boards")) == "O"


def test_play_stays_in_a_board_until_it_closes():
    state = opening(ULTIMATE, 0, rules="stay")
    for action in (18, 21, 19, 22):
        state = ULTIMATE.step(state, action, None)
        assert state.board == 2
    state = ULTIMATE.step(state, 20, None)
    assert (state.board, state.player, len(ULTIMATE.actions(state))) == (None, "O", 72)


def test_a_position_that_names_a_closed_board_is_a_free_move():
    assert ultimate("X________", board=0) == ultimate("X________", board=None)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"board": 9}, "position.board"),
        ({"board": True}, "position.board"),
        ({"rules": "classic"}, "position.rules"),
        ({"boards": {8: "___"}}, "should have 81 marks, not 75"),
        ({"boards": {5: "XXXOOO___"}}, "three in a line on board 5"),
        ({"results": "XXXOOO___"}, "three in a line on the large board"),
    ],
)
def test_a_bad_position_is_refused_with_its_cause(fields, cause):
    with pytest.raises(InputError, match=cause):
        ultimate(**fields)
