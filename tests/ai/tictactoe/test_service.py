import random
from collections import Counter
from functools import cache

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from ai.tictactoe.service import next_move
from ai.tictactoe.solver import best_cells, verdicts
from games.errors import InputError
from games.tictactoe import OTHER, marked, open_cells, result_of


def ask(board, level="hard", seed=0):
    return next_move({"board_state": board, "difficulty_level": level}, random.Random(seed))


@cache
def plain_minimax(cells, mark, cell):
    after = marked(cells, cell, mark)
    if result_of(after) == mark:
        return 1 + after.count("_")
    return -max((plain_minimax(after, OTHER[mark], reply) for reply in open_cells(after)), default=0)


@given(st.lists(st.text("XO___C", min_size=9, max_size=9), min_size=10, max_size=10))
def test_the_best_cells_are_those_of_plain_minimax_on_any_board(boards):
    for cells in filter(open_cells, boards):
        scores = {cell: plain_minimax(cells, "O", cell) for cell in open_cells(cells)}
        best = [cell for cell, score in scores.items() if score == max(scores.values())]
        assert best_cells(verdicts(cells, "O")) == best


@given(st.text("XO_C", min_size=9, max_size=9), st.sampled_from(["easy", "medium", "hard"]))
def test_the_answer_is_a_free_cell_counted_from_one(cells, level):
    assume(open_cells(cells))
    assert cells[ask(cells, level) - 1] == "_"


@pytest.mark.parametrize(
    ("board", "moves"),
    [
        ("X___O_O__", {3}),
        ("XX_OO____", {6}),
        ("X________", {5}),
        ("OC_XX____", {6}),
        ("XX_XX_C__", {3, 6, 8, 9}),
        ("CCCCCCCC_", {9}),
    ],
)
def test_hard_plays_o_at_its_best(board, moves):
    assert {ask(board, seed=seed) for seed in range(40)} == moves


@pytest.mark.parametrize(("level", "share"), [("easy", 1 / 6), ("medium", 7 / 12)])
def test_the_lower_levels_mix_in_random_cells(level, share):
    moves = Counter(ask("X___O_O__", level, seed) for seed in range(2000))
    assert moves.keys() == {2, 3, 4, 6, 8, 9}
    assert moves[3] / 2000 == pytest.approx(share, abs=0.035)


@pytest.mark.parametrize(
    "body",
    [
        {"board_state": "x___o_o__", "difficulty_level": "HARD"},
        {"board_state": list("X___O_o__"), "difficulty_level": "Hard"},
        {"board_state": " X___O_O__\r\n", "difficulty_level": " hard "},
        {"Board_State": "X___O_O__", "DIFFICULTY_LEVEL": "hard", "next_player": "X"},
    ],
)
def test_requests_are_read_as_clients_write_them(body):
    assert next_move(body, random.Random(0)) == 3


@pytest.mark.parametrize(
    ("board", "level", "cause"),
    [
        (None, "hard", "board_state: is missing"),
        ("_________", None, "difficulty_level: is missing"),
        ("X___O_O_", "hard", "should have 9 marks, not 8"),
        ("X___O_O_?", "hard", "unknown mark '\\?'"),
        (123456789, "hard", "should be a string or a list of marks"),
        (["XO", "", *"_______"], "hard", "should be a string or a list of marks"),
        ("_________", "expert", "unknown level 'expert'"),
        ("_________", ["hard"], "unknown level"),
        ("__X_X_XOO", "hard", "X has won"),
        ("O___O_XXO", "easy", "O has won"),
        ("XOXXOOOXC", "hard", "the board is full"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(board, level, cause):
    with pytest.raises(InputError, match=cause):
        ask(board, level)
