import pytest
from hypothesis import given, settings

from ai.player import Player, play_match
from ai.search.algorithms import WIN_VALUE, ExpectimaxSearch, MinimaxSearch
from ai.search.space import SearchSpace
from ai.twenty48.evaluation import Evaluation, Terms
from ai.twenty48.textbook import ExpectimaxAgent, MinimaxAgent
from games.twenty48 import empty_cells, largest_tile, with_tile
from tests.support.twenty48 import RULES, live_states, state_of

EVALUATION = Evaluation(Terms(empty=7, largest=3, bottom=0.5, order=2))
CRAMPED = state_of("2 4 2 .", "16 8 32 2", "64 128 16 4", "512 256 64 4")


def values(agent, state):
    insight = Player(RULES, agent, seed=0).move(state, explain=True).insight
    return {candidate.action: candidate.value for candidate in insight.candidates}


def plain_values(search, agent, state):
    """The same search on the rules themselves, with no ordering and no short cut."""
    return search(SearchSpace(RULES), agent.evaluate, state, agent.depth).root_values()


def test_each_term_counts_what_it_says():
    board = state_of(". . . .", ". . . .", ". . . .", "8 2 4 .").board
    assert EVALUATION.features(board) == {
        "empty": 7 * 13,
        "largest": 3 * 8,
        "bottom": 0.5 * (7 * 8 + 6 * 2 + 5 * 4),
        "order": -2 * (2**3 - 1**3),
    }


@given(live_states())
def test_the_cached_lines_add_up_to_the_terms_before_and_after_any_new_tile(state):
    value = EVALUATION(state.board)
    assert value == sum(EVALUATION.features(state.board).values())
    spawns = EVALUATION.spawns(state.board)
    assert len(spawns) == 2 * len(empty_cells(state.board))
    for change, cell, tile in spawns:
        after = with_tile(state.board, cell, tile)
        assert EVALUATION(after) == value + change


@settings(max_examples=25)
@given(live_states(largest_rank=12))
def test_expectimax_finds_the_plain_search_s_values(state):
    agent = ExpectimaxAgent(depth=2)
    assert values(agent, state) == pytest.approx(plain_values(ExpectimaxSearch, agent, state))


@settings(max_examples=25)
@given(live_states(largest_rank=12))
def test_minimax_finds_the_plain_search_s_best_value(state):
    agent = MinimaxAgent(depth=2)
    assert max(values(agent, state).values()) == max(plain_values(MinimaxSearch, agent, state).values())


def test_both_match_the_plain_search_three_moves_deep_where_losses_are_in_sight():
    minimax, expectimax = MinimaxAgent(depth=3), ExpectimaxAgent(depth=3)
    plain = plain_values(MinimaxSearch, minimax, CRAMPED)
    assert min(plain.values()) < -WIN_VALUE / 2
    assert plain[Player(RULES, minimax, seed=0).move(CRAMPED).action] == max(plain.values())
    assert values(expectimax, CRAMPED) == pytest.approx(plain_values(ExpectimaxSearch, expectimax, CRAMPED))


def test_a_weight_changes_the_play():
    scattered = state_of("2 2 . .", "4 4 . .")
    assert Player(RULES, MinimaxAgent(depth=1, bottom=100), seed=0).move(scattered).action == "down"
    assert Player(RULES, MinimaxAgent(depth=1, bottom=0), seed=0).move(scattered).action != "down"


@pytest.mark.parametrize("agent", [MinimaxAgent(depth=2), ExpectimaxAgent(depth=2)])
def test_they_outlast_random_play(agent):
    assert largest_tile(play_match(RULES, agent, seed=1, max_moves=320).state.board) == 512


def test_a_tie_goes_towards_the_bottom_left_whatever_the_seed():
    indifferent = MinimaxAgent(depth=1, empty=0, largest=0, bottom=0, order=0)
    state = state_of(". . . .", ". 2 . .")
    assert {Player(RULES, indifferent, seed).move(state).action for seed in range(10)} == {"down"}
