from collections import Counter

import pytest

from ai.player import play_match
from ai.tictactoe import AGENTS
from tests.support.noughts import CLASSIC, classic, classic_states, player, sign, values_in, worth

OPEN_STATES = [state for state in classic_states() if CLASSIC.actions(state)]
ONE_GOOD_MOVE = classic("X___O_O__", "O")


def is_optimal(state, action):
    return worth(CLASSIC, state, action) == max(
        worth(CLASSIC, state, each) for each in CLASSIC.actions(state)
    )


@pytest.mark.parametrize("first", "XO")
def test_hard_takes_the_quickest_win_or_the_slowest_loss_in_every_position(first):
    hard = player(CLASSIC, "hard")
    for state in classic_states(first):
        assert not CLASSIC.actions(state) or is_optimal(state, hard.move(state).action)


def test_the_champion_ranks_every_move_of_every_position_by_its_exact_result():
    champion = player(CLASSIC, "champion")
    for state in OPEN_STATES:
        values = values_in(champion.move(state, explain=True))
        exact = {action: worth(CLASSIC, state, action) for action in CLASSIC.actions(state)}
        assert sorted(values, key=values.get) == sorted(exact, key=exact.get)
        assert all(sign(values[action]) == sign(exact[action]) for action in exact)


def test_each_cell_is_labelled_with_its_result():
    insight = player(CLASSIC, "champion").move(classic("XX_OO____"), explain=True).insight
    labels = {shape["at"]: shape["text"] for shape in insight.shapes if shape["kind"] == "label"}
    assert labels == {
        (0, 2): "win in 1",
        (1, 2): "draw",
        (2, 0): "lose in 1",
        (2, 1): "lose in 1",
        (2, 2): "lose in 1",
    }
    assert (insight.why, insight.plan) == ("Wins now.", [2])


@pytest.mark.parametrize("spec", ["minimax:depth=9", "alphabeta"])
def test_a_search_to_the_end_is_optimal(spec):
    agent = player(CLASSIC, spec)
    for state in [state for state in OPEN_STATES if state.moves >= 3][::15]:
        assert is_optimal(state, agent.move(state).action)


def test_alphabeta_visits_fewer_nodes_than_minimax():
    def nodes(spec):
        return player(CLASSIC, spec).move(classic("X___O____"), explain=True).insight.work["nodes"]

    assert nodes("alphabeta:depth=7") < nodes("minimax:depth=7") / 3


@pytest.mark.parametrize("spec", ["mcts", "minimax:depth=2"])
def test_a_threat_is_blocked(spec):
    assert player(CLASSIC, spec).move(classic("XX__O____", "O")).action == 2


@pytest.mark.parametrize(("level", "share"), [("easy", 1 / 6), ("medium", 7 / 12), ("hard", 1)])
def test_a_level_finds_the_best_move_as_often_as_it_should(level, share):
    agent = player(CLASSIC, level)
    moves = Counter(agent.move(ONE_GOOD_MOVE).action for _ in range(2000))
    assert moves[2] / 2000 == pytest.approx(share, abs=0.035)


def test_medium_says_what_the_dice_said_and_watching_changes_nothing():
    watched, silent = player(CLASSIC, "medium"), player(CLASSIC, "medium")
    reasons = set()
    for _ in range(60):
        decision = watched.move(ONE_GOOD_MOVE, explain=True)
        assert decision.action == silent.move(ONE_GOOD_MOVE).action == decision.insight.plan[0]
        assert ("passed up" in decision.insight.why) == (decision.action != 2)
        reasons.add(decision.insight.why[:22])
    assert reasons == {"The dice said to think", "The dice said to guess"}


def test_two_champions_draw_in_many_ways():
    matches = [
        play_match(CLASSIC, AGENTS["champion"](), AGENTS["champion"](), seed=seed) for seed in range(20)
    ]
    assert {CLASSIC.outcome(match.state) for match in matches} == {"draw"}
    assert len({tuple(match.actions) for match in matches}) > 15
