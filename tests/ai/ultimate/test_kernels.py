import random
from collections import Counter

import numba
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from ai.kernels.chance import new_stream
from ai.ultimate.geometry import SYMMETRIES, locate
from ai.ultimate.kernels import position as kernel
from ai.ultimate.kernels.mcts import random_cell
from ai.ultimate.kernels.network import new_evaluator
from ai.ultimate.kernels.position import list_moves, pack, play
from ai.ultimate.kernels.search import new_search, search_root
from ai.ultimate.kernels.table import EXACT, NO_MOVE, Entry, key_of, look_up, new_table, remember
from ai.ultimate.weights_file import shipped_network
from games.errors import InputError
from games.match import opening
from tests.support.noughts import RULE_SETS, ULTIMATE, image, ultimate
from tests.support.variants import random_match, random_states

seeds, rule_sets = st.integers(0, 10**6), st.sampled_from(RULE_SETS)


def assert_agrees_with_the_rules(state):
    position, moves = pack(state), np.zeros(81, np.int64)
    assert moves[: list_moves(position, moves)].tolist() == list(ULTIMATE.actions(state))
    assert kernel.count_free(position) == len(ULTIMATE.actions(state._replace(board=None)))
    lines = 0
    for action in ULTIMATE.actions(state):
        after, packed = ULTIMATE.play(state, action), play(position, action)
        assert kernel.is_over(packed) == (ULTIMATE.outcome(after) is not None)
        if ULTIMATE.outcome(after):
            result = {after.player: 1, state.player: -1, None: 0}[ULTIMATE.winner(after)]
            assert kernel.final_result(packed) == result
            lines += ULTIMATE.winner(after._replace(rules="standard")) is not None
            packed = packed._replace(board=kernel.ANY_BOARD)  # Nothing reads it once the game is over.
        assert packed == pack(after)
    assert kernel.can_win_now(position) == (lines > 0)


@given(seeds, rule_sets, st.sampled_from("XO"))
def test_moves_and_results_equal_the_rules_through_a_game(seed, rules, first):
    for state in random_states(ULTIMATE, seed, rules=rules, first=first)[:-1]:
        assert_agrees_with_the_rules(state)


@given(seeds, rule_sets, st.none() | st.integers(0, 8))
def test_moves_and_results_equal_the_rules_where_no_game_could_lead(seed, rules, board):
    rng = random.Random(seed)
    cells = "".join(rng.choices("XO_", [rng.random(), rng.random() / 2, 0.5], k=81))
    try:
        state = ULTIMATE.parse({"cells": cells, "player": "O", "board": board, "rules": rules})
    except InputError:
        state = None
    assume(state and ULTIMATE.actions(state))
    assert_agrees_with_the_rules(state)


@numba.njit
def sequences(position, depth, moves):
    count = list_moves(position, moves[depth])
    if depth == 1:
        return count
    total = 0
    for move in moves[depth, :count]:
        total += sequences(play(position, move), depth - 1, moves)
    return total


def test_the_known_count_of_sequences_of_seven_moves():
    assert sequences(pack(opening(ULTIMATE, 0)), 7, np.zeros((8, 81), np.int64)) == 33_782_544


@pytest.mark.parametrize("board", [None, 7])
def test_a_playout_draws_every_legal_move_equally_often(board):
    state = ultimate("XOXOXOC__", {7: "XO_______", 8: "_OXXO_OX_"}, board=board)
    position, stream, actions = pack(state), new_stream(1), ULTIMATE.actions(state)
    drawn = Counter(random_cell(position, stream) for _ in range(1000 * len(actions)))
    assert drawn.keys() == {divmod(action, 9) for action in actions}
    assert all(880 < count < 1120 for count in drawn.values())


@given(seeds, st.integers(0, 511))
def test_the_boards_that_are_confined_to_some_cells(seed, cells):
    for state in random_states(ULTIMATE, seed)[-20:-1]:
        moves = ULTIMATE.actions(state._replace(board=None))
        confined = {move // 9 for move in moves} - {move // 9 for move in moves if not cells >> move % 9 & 1}
        assert kernel.boards_confined_to(pack(state), cells) == sum(1 << board for board in confined)


def test_what_the_caches_hold_changes_no_search():
    def result(evaluator, position):
        search = new_search(evaluator, 10**5)
        return search_root(search, position, 5), search.state["best_move"], search.state["nodes"]

    network = shipped_network("standard")
    used = new_evaluator(network)
    # The position with no marks and the first board to play in has the key 0, as an unused slot does.
    for state in [ultimate(board=0), *random_states(ULTIMATE, 2)[-30:-2:2]]:
        for rules in RULE_SETS:
            position = pack(state._replace(rules=rules))
            assert result(used, position) == result(new_evaluator(network), position)


def test_the_table_keeps_the_deepest_and_the_latest_of_rival_entries():
    table = new_table(0)
    deep, stale, latest = (rival << 40 | 6 for rival in (-1, 2, 3))
    entries = {
        deep: Entry(-29_990, 81, EXACT, 80),
        stale: Entry(1, 3, 1, 0),
        latest: Entry(29_990, 2, 2, NO_MOVE),
    }
    for key, entry in entries.items():
        remember(table, key, entry)
    assert [look_up(table, key) for key in entries] == [
        entries[deep],
        Entry(0, 0, 0, NO_MOVE),
        entries[latest],
    ]


def test_different_positions_have_different_keys():
    positions = {pack(state) for seed in range(100) for state in random_states(ULTIMATE, seed)}
    assert len({key_of(position) for position in positions}) == len(positions)


def test_the_eight_symmetries_preserve_the_rules():
    assert len(set(map(tuple, SYMMETRIES))) == 8
    for symmetry in SYMMETRIES:
        for state, action in list(random_match(ULTIMATE, 5).history())[:-1]:
            turned = 9 * symmetry.index(action // 9) + symmetry.index(action % 9)
            moved = ULTIMATE.step(image(state, symmetry), turned, None)
            assert moved == image(ULTIMATE.play(state, action), symmetry)


def test_actions_count_board_by_board():
    assert [locate(action) for action in (0, 8, 9, 29, 40, 80)] == [
        (0, 0),
        (2, 2),
        (0, 3),
        (3, 2),
        (4, 4),
        (8, 8),
    ]
