import pytest

from ai.player import Player
from ai.search.mcts import MctsAgent
from games.registry import rules


def decide(cells, player, simulations=400):
    classic = rules("tictactoe")
    state = classic.parse({"cells": cells, "player": player})
    return Player(classic, MctsAgent(simulations=simulations), 0).move(state, explain=True)


@pytest.mark.parametrize(
    ("cells", "player", "best"),
    [("XX_OO____", "X", 2), ("XX_OO___X", "O", 5), ("XX__O____", "O", 2), ("OO__X___X", "X", 2)],
)
def test_either_seat_takes_a_win_and_blocks_a_threat(cells, player, best):
    assert decide(cells, player).action == best


def test_insight_accounts_for_every_playout():
    decision = decide("X________", "O", simulations=250)
    visits = {candidate.action: candidate.visits for candidate in decision.insight.candidates}
    assert sum(visits.values()) == decision.insight.tree["visits"] == 250
    assert visits[decision.action] == max(visits.values())


def test_one_playout_is_enough_for_a_legal_move():
    assert decide("X________", "O", simulations=1).action in range(1, 9)
