import random
from dataclasses import dataclass

import pytest

from ai.player import Player
from ai.search.agents import AlphaBeta
from ai.search.algorithms import AlphaBetaSearch, ExpectimaxSearch, MinimaxSearch
from ai.search.space import SearchSpace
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

    def outcome(self, path):
        return None if self.actions(path) else self._rng("end", path).choice(["win", "loss", "draw", "draw"])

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

    def outcome(self, state):
        return None

    def successors(self, state, action):
        return [(1, 1)] if action == "safe" else [(0.75, 10), (0.25, -10)]

    def mover(self, state):
        return 0


def test_minimax_fears_the_worst_and_expectimax_weighs_it():
    assert MinimaxSearch(SearchSpace(Gamble()), float, None, 1).root_values() == {"safe": 1, "gamble": -10}
    assert ExpectimaxSearch(SearchSpace(Gamble()), float, None, 1).root_values() == {"safe": 1, "gamble": 5}


@pytest.mark.parametrize("seats", [1, 2])
def test_alpha_beta_finds_the_best_moves_of_minimax_with_fewer_nodes(seats):
    full_nodes = pruned_nodes = 0
    for seed in range(60):
        tree = RandomTree(seed, seats)
        full, pruned = (
            kind(SearchSpace(tree), tree.evaluate, (), 3) for kind in (MinimaxSearch, AlphaBetaSearch)
        )

        def best(values):
            return {action: value for action, value in values.items() if value == max(values.values())}

        assert best(pruned.root_values()) == best(full.root_values())
        full_nodes += full.nodes
        pruned_nodes += pruned.nodes
    assert pruned_nodes < full_nodes * 0.8


class Noughts(AlphaBeta):
    def evaluate(self, state):
        return 0


def decide(agent, cells, player):
    classic = rules("tictactoe")
    return Player(classic, agent, 0).move(classic.parse({"cells": cells, "player": player}), explain=True)


def test_insight_is_the_movers_view_and_its_plan_is_the_winning_line():
    classic = rules("tictactoe")
    decision = decide(Noughts(depth=5), "OX__O___X", "O")
    assert max(candidate.value for candidate in decision.insight.candidates) == 998_000
    assert decision.insight.tree["children"][0]["value"] == 998_000
    state = classic.parse({"cells": "OX__O___X", "player": "O"})
    for action in decision.insight.plan:
        state = classic.step(state, action, None)
    assert classic.winner(state) == "O"


def test_the_tree_shows_what_was_pruned():
    def has_cut(node):
        return node.get("pruned") or any(map(has_cut, node.get("children", ())))

    assert has_cut(decide(Noughts(depth=4), "X___O____", "X").insight.tree)


def test_a_search_past_its_limit_answers_from_a_shallower_one_and_says_so(monkeypatch):
    monkeypatch.setattr("ai.tictactoe.SEARCH_SPACE.node_limit", 500)
    insight = decide(Noughts(depth=9), "_________", "X").insight
    assert 1 < insight.work["depth"] < 9
    assert "9 would take too long" in insight.why
