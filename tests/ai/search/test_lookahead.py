import random
from dataclasses import dataclass

import pytest

from ai.player import Player
from ai.search.agents import LookaheadAgent
from ai.search.lookahead import AlphaBeta, Expectimax, Minimax
from games.registry import rules


@dataclass
class RandomTree:
    """A made-up game whose states are the paths that lead to them. Few leaf values make many ties."""

    seed: int
    seats: int

    def _rng(self, *key):
        return random.Random(repr((self.seed, key)))

    def actions(self, path):
        return range(self._rng(path).randint(0 if path else 2, 3))

    def successors(self, path, action):
        count = self._rng(path, action).randint(1, 3)
        return [(1 / count, (*path, (action, outcome))) for outcome in range(count)]

    def mover(self, path):
        return (self.seed + len(path)) % self.seats

    def evaluate(self, path):
        return self._rng("value", path).randint(-3, 3)


class Gamble:
    """One choice: a sure 1, or 10 with odds of three in four and -10 otherwise."""

    def actions(self, state):
        return ["safe", "gamble"] if state is None else []

    def successors(self, state, action):
        return [(1, 1)] if action == "safe" else [(0.75, 10), (0.25, -10)]

    def mover(self, state):
        return 0


def test_minimax_fears_the_worst_and_expectimax_weighs_it():
    assert Minimax(Gamble(), float).action_values(None, 1) == {"safe": 1, "gamble": -10}
    assert Expectimax(Gamble(), float).action_values(None, 1) == {"safe": 1, "gamble": 5}


@pytest.mark.parametrize("seats", [1, 2])
def test_alpha_beta_finds_the_best_moves_of_minimax_with_fewer_nodes(seats):
    full_nodes = pruned_nodes = 0
    for seed in range(60):
        tree = RandomTree(seed, seats)
        full, pruned = Minimax(tree, tree.evaluate), AlphaBeta(tree, tree.evaluate)
        pick = max if tree.mover(()) == 0 else min

        def best(values, pick=pick):
            return {action: value for action, value in values.items() if value == pick(values.values())}

        assert best(pruned.action_values((), 3)) == best(full.action_values((), 3))
        full_nodes += full.nodes
        pruned_nodes += pruned.nodes
    assert pruned_nodes < full_nodes * 0.8


class Noughts(LookaheadAgent):
    search = AlphaBeta

    def evaluate(self, state):
        return {"win": 1, "loss": -1}.get(rules("tictactoe").outcome(state), 0)


def decide(agent, cells, player):
    classic = rules("tictactoe")
    return Player(classic, agent, 0).move(classic.parse({"cells": cells, "player": player}), explain=True)


def test_insight_is_the_movers_view_and_its_plan_is_the_winning_line():
    classic = rules("tictactoe")
    decision = decide(Noughts(depth=5), "OX__O___X", "O")
    assert max(candidate.value for candidate in decision.insight.candidates) == 1
    assert decision.insight.tree["children"][0]["value"] == 1
    state = classic.parse({"cells": "OX__O___X", "player": "O"})
    for action in decision.insight.plan:
        state = classic.step(state, action, None)
    assert classic.winner(state) == "O"


def test_the_tree_shows_what_was_pruned():
    def has_cut(node):
        return node.get("pruned") or any(map(has_cut, node.get("children", ())))

    assert has_cut(decide(Noughts(depth=4), "X___O____", "X").insight.tree)


def test_a_search_past_its_limit_answers_from_a_shallower_one_and_says_so():
    class Hurried(Noughts):
        node_limit = 500

    insight = decide(Hurried(depth=9), "_________", "X").insight
    assert 1 < insight.work["depth"] < 9
    assert "9 would take too long" in insight.why
