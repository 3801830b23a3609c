"""`Minimax`, `AlphaBeta` and `Expectimax`, as a student subclasses them."""

from math import inf, nan

import numpy as np
import pytest

from ai.insight_json import insight_to_json
from ai.player import Player, play_match
from ai.registry import PACKAGES, agents_of
from games.match import opening
from pentacade import AlphaBeta, Expectimax, Minimax, rules
from tests.support import pacman, tetris
from tests.support.noughts import CLASSIC, classic, classic_states, values_in, worth
from tests.support.variants import random_states, variants

every_search = pytest.mark.parametrize("search", [Minimax, AlphaBeta, Expectimax])


def decide(search, evaluate, game_rules, state, **parameters):
    agent = type("Mine", (search,), {"evaluate": evaluate})(**parameters)
    return Player(game_rules, agent, 0).move(state, explain=True)


@every_search
@pytest.mark.parametrize(("game_rules", "settings"), list(variants()))
def test_an_evaluation_alone_plays_any_game_and_shows_a_tree(search, game_rules, settings):
    state = random_states(game_rules, 1, 3, **settings)[-1]
    decision = decide(search, lambda self, state: self.rules.score(state), game_rules, state)
    insight = insight_to_json(decision.insight, game_rules)
    assert insight["work"]["depth"] == 2
    assert insight["tree"]["children"][0]["value"] == pytest.approx(values_in(decision)[decision.action])
    assert insight["tree"]["children"][0]["children"]


@every_search
@pytest.mark.parametrize("mark", "XO")
@pytest.mark.parametrize("depth", [1, 2])
def test_higher_is_better_for_the_agents_own_seat(search, mark, depth):
    def holds_corner(self, state):
        return state.cells[8] == self.seat

    assert decide(search, holds_corner, CLASSIC, classic("_________", mark), depth=depth).action == 8


@every_search
@pytest.mark.parametrize("scale", [0, 1, -1e9, 10**400, inf, -inf], ids=lambda scale: str(scale)[:12])
def test_whatever_evaluate_says_a_win_is_hurried_and_a_loss_put_off(search, scale):
    def perverse(self, state):
        assert self.rules.outcome(state) in (None, "draw")
        return scale * (1 + state.moves)

    for state in [state for state in classic_states() if state.moves in (4, 5)][::60]:
        exact = {action: worth(CLASSIC, state, action) for action in CLASSIC.actions(state)}
        if exact:
            assert exact[decide(search, perverse, CLASSIC, state, depth=5).action] == max(exact.values())


@every_search
def test_an_enormous_evaluation_keeps_its_order(search):
    def weigh(self, state):
        return np.float32(1e30) * state.cells.index("X")

    assert decide(search, weigh, CLASSIC, classic("_________"), depth=1).action == 8


@pytest.mark.parametrize("nonsense", [None, "3", nan, [1], np.zeros(2)], ids=str)
def test_an_evaluation_that_is_no_number_is_named(nonsense):
    with pytest.raises((TypeError, ValueError), match="evaluate should return a number"):
        decide(Minimax, lambda self, state: nonsense, CLASSIC, classic("_________"))


@every_search
def test_an_arcade_life_counts_as_a_loss(search):
    state = pacman.arcade(
        "%%%%%%%", "%  P..%", "%%%%%G%", "%%%%%%%", ghosts=[{"at": [1, 5], "heading": "up"}]
    )
    assert decide(search, lambda self, state: state.score, pacman.RULES, state).action != "right"


def test_six_ghosts_in_the_open_get_a_shallower_search(monkeypatch):
    monkeypatch.setattr("ai.pacman.SEARCH_SPACE.node_limit", 2000)
    rows = [
        "%" * 13,
        *["%           %", "% G   G   G %"] * 2,
        *["%           %"] * 3,
        "%P         .%",
        "%" * 13,
    ]
    state = pacman.classroom(*rows)
    assert decide(Expectimax, lambda self, state: 0, pacman.RULES, state).insight.work["depth"] == 1


def test_tetris_branches_on_a_deal_only_if_it_would_place_it():
    def nodes(queue):
        state = tetris.research(piece="O", queue=queue)
        return decide(Expectimax, lambda self, state: 0, tetris.RULES, state).insight.work["nodes"]

    assert nodes("O") == 9 + 9 * 9
    assert nodes("") == 9 * 7 + 9 * 162


def test_snake_tries_few_of_the_cells_for_the_next_apple():
    snake = rules("snake")
    state = snake.parse({"width": 60, "height": 60, "body": [[5, 5], [5, 4]], "apple": [5, 6]})
    decision = decide(Expectimax, lambda self, state: state.score, snake, state, depth=1)
    assert values_in(decision) == {"up": 0, "down": 0, "right": pytest.approx(1)}
    assert decision.insight.work["nodes"] < 10


def test_the_pacman_agent_of_the_docs_wins():
    class Hungry(Expectimax):
        def evaluate(self, state):
            food = state.pellet_cells or state.capsule_cells
            return state.score - min(state.distance(state.pacman, cell) for cell in food) / 10

    start = opening(pacman.RULES, 1, layout="small", ghost_count=1)
    assert pacman.RULES.outcome(play_match(pacman.RULES, Hungry(), seed=1, start=start).state) == "win"


def test_the_built_in_searches_are_these_classes():
    found = [
        issubclass(agent, Expectimax if name == "expectimax" else (Minimax, AlphaBeta))
        for game in PACKAGES
        for name, agent in agents_of(game).items()
        if name in ("minimax", "alphabeta", "expectimax")
    ]
    assert found == [True] * 9
