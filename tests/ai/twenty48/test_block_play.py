from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ai.player import Player
from ai.review.judgement import judge
from ai.twenty48.block.explanation import ESTIMATED_UNIT, EXACT_UNIT
from ai.twenty48.block.view import block_view, is_block_begun
from ai.twenty48.champion import Champion
from ai.twenty48.unpacked import SHIPPED
from games.twenty48 import State, largest_tile
from tests.support.twenty48 import RULES, state_of

TOP = "16384 8192 4096 2"
SOLVED = state_of(TOP, "2048 1024 512 8", "16 8 4 .", "4 2 . 2", score=400_000)
STEERED = state_of(TOP, "2048 32 8 4", "16 4 2 .", "2 . . 2", score=400_000)


def decision_on(state, **parameters):
    return Player(RULES, Champion(**parameters), seed=0).move(state, explain=True)


def values_in(decision):
    return {candidate.action: candidate.value for candidate in decision.insight.candidates}


def symmetries(state):
    board = state.board
    for _ in range(4):
        board = tuple(zip(*board[::-1], strict=True))
        yield from (state._replace(board=board), state._replace(board=board[::-1]))


@pytest.mark.parametrize(
    ("rows", "laid"),
    [
        ([TOP, "64 8 . ."], 0),
        (["8192 4096 2048 .", "1024 512 256 ."], 1536),
        (["65536 32768 8192 4", "4096 1024 512 512"], 5632),
        ([TOP, ". 2048 1024 8"], 3072),
        ([TOP, "2048 4 512 ."], 2048),
        (["8192 4096 1024 2", "512 512 . ."], None),
        (["16384 8192 4096 2048"], None),
        (["16384 4096 8192 2"], None),
        (["16384 8192 2048 2"], None),
        ([TOP, "4096 . . ."], None),
        ([TOP, "1024 2048 . ."], None),
        ([TOP, "2 2048 . ."], None),
        (["32768 16384 8192 2", "4096 2048 1024 512"], None),
    ],
)
def test_a_board_is_fit_for_the_block_when_its_large_tiles_are_in_order(rows, laid):
    views = [block_view(state.board) for state in symmetries(state_of(*rows))]
    assert [view and view.laid for view in views] == [laid] * 8


def test_a_block_is_begun_by_a_fourth_large_tile_under_the_top_row():
    assert is_block_begun(state_of(TOP, "2 2048 . .").board)
    assert not is_block_begun(state_of("16384 8192 4096 2048", "2 4 512 1024").board)
    assert not is_block_begun(state_of("16384 8192 2 .", "4096 8 . .").board)


@pytest.mark.parametrize(("state", "unit"), [(SOLVED, EXACT_UNIT), (STEERED, ESTIMATED_UNIT)])
def test_it_plays_and_explains_alike_in_every_corner(state, unit):
    decisions = [(turned, decision_on(turned)) for turned in symmetries(state)]
    assert {decision.insight.unit for _, decision in decisions} == {unit}
    assert len({tuple(sorted(values_in(decision).values())) for _, decision in decisions}) == 1
    for turned, decision in decisions:
        after = [after for _, after in RULES.successors(turned, decision.action)]
        assert all(block_view(each.board).laid == block_view(state.board).laid for each in after)
        assert any(decision.insight.plan[1] in RULES.actions(each) for each in after)
        for branch in decision.insight.tree["children"][0]["children"]:
            assert branch["value"] > 10  # A cell that was not turned back would be one with no value.


def test_a_table_s_odds_are_the_average_of_its_odds_one_move_later():
    decision = decision_on(SOLVED)
    odds = values_in(decision)[decision.action]
    later = RULES.successors(SOLVED, decision.action)
    assert odds == pytest.approx(
        sum(share * max(values_in(decision_on(after)).values()) for share, after in later), abs=0.005
    )
    assert f"next 512 beside them {odds:.2f}% of the time" in decision.insight.why


def test_the_tables_serve_after_a_32768_too():
    later = SOLVED._replace(board=((32768, 8192, 4096, 2), *SOLVED.board[1:]))
    assert decision_on(later).insight.why == decision_on(SOLVED).insight.why


@pytest.mark.parametrize("parameters", [{"block": False}, {"depth": 1}, {"weights": str(SHIPPED)}])
def test_the_networks_can_play_alone(parameters):
    assert decision_on(SOLVED, **parameters).insight.unit == "points"


@settings(max_examples=40)
@given(
    st.lists(st.sampled_from([512, 1024, 2048]), max_size=3),
    st.lists(st.sampled_from([0, 0, 2, 4, 8, 32, 128, 256, 512]), min_size=13, max_size=13),
)
def test_beside_any_block_it_values_every_move_and_plays_the_best(laid, small):
    tiles = [16384, 8192, 4096, small[0], *sorted(laid, reverse=True), *small[1:]]
    state = State(tuple(tuple(tiles[start : start + 4]) for start in range(0, 16, 4)))
    if RULES.actions(state):
        decision = decision_on(state, depth=3)
        values = values_in(decision)
        assert list(values) == RULES.actions(state)
        assert values[decision.action] == max(values.values())
        assert Player(RULES, Champion(depth=3), seed=0).move(state).action == decision.action


@pytest.mark.parametrize("state", [SOLVED, STEERED])
def test_a_review_rates_moves_by_their_odds(state):
    insight = Player(RULES, Champion(), seed=0).timed_move(state, explain=True).insight
    by_odds = sorted(insight["candidates"], key=lambda candidate: candidate["value"])
    chances = [judge(RULES, state, candidate["action"], insight).played for candidate in by_odds]
    assert chances == sorted(chances)
    assert chances[0] < chances[-1]
    assert 0.02 < chances[-1] < 0.9  # Read as points, odds would make the game look lost.


def test_it_steers_into_the_block_and_on_to_a_32768():
    player, reached, units = Player(RULES, Champion(), seed=0), 0, set()
    for seed in range(3):
        state, rng = state_of(TOP, "2048 1024 64 8", "16 8 4 .", "4 2 . 2"), Random(seed)
        while not RULES.outcome(state) and largest_tile(state.board) < 32768:
            action = player.move(state).action
            if state.moves % 50 == 0:  # A new agent remembers nothing of the earlier moves.
                fresh = decision_on(state)
                assert fresh.action == action
                units.add(fresh.insight.unit)
            state = RULES.step(state, action, rng)
        reached += largest_tile(state.board) == 32768
    assert reached
    assert {EXACT_UNIT, ESTIMATED_UNIT} <= units
