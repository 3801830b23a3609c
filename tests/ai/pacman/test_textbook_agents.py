import pytest

from ai.pacman import AGENTS
from ai.pacman.mcts import _manhattan_to_food
from ai.player import Player, play_match
from games.pacman.maze import PELLET, find
from tests.support.pacman import RULES, arcade, classroom, edited, start
from tests.support.variants import random_states

# One ghost is sure to come from the left. The other may come from the right, or go down.
TRAP = ("%%%%%%%%", "%G P  G%", "%%%%%% %", "%.     %", "%%%%%%%%")
DEEPER = {name: {"depth": 3} for name in ("minimax", "alphabeta", "expectimax")}


def thought(name, state, **parameters):
    return Player(RULES, AGENTS[name](**parameters), 0).move(state, explain=True)


@pytest.mark.parametrize("name", AGENTS)
@pytest.mark.parametrize("rules", [classroom, arcade])
def test_nobody_hurries_to_a_death_that_looks_sure(name, rules):
    assert thought(name, rules(*TRAP), **DEEPER.get(name, {})).action != "left"


@pytest.mark.parametrize("name", ["minimax", "alphabeta", "expectimax", "reflex-mcts"])
def test_a_pellet_is_not_worth_an_arcade_life(name):
    state = arcade("%%%%%%%", "%  P..%", "%%%%%G%", "%%%%%%%", ghosts=[{"at": [1, 5], "heading": "up"}])
    assert thought(name, state).action != "right"


def test_the_reflex_follows_the_maze_to_the_nearest_pellet():
    decision = thought("reflex-mcts", classroom("%%%%%", "%P%.%", "% % %", "%   %", "%%%%%"))
    assert decision.insight.plan == ["down", "down", "right", "right", "up", "up"]


def test_the_reflex_shows_the_critical_zone():
    decision = thought("reflex-mcts", classroom("%%%%%%%%", "%  P.G.%", "%%%%%%%%"))
    (zone,) = [shape for shape in decision.insight.shapes if shape["kind"] == "heat"]
    assert decision.action == "left"
    assert [column for _, column, _ in zone["cells"]] == [3, 4, 5, 6]


def test_the_reflex_wins_where_there_is_one_ghost():
    end = play_match(RULES, AGENTS["reflex-mcts"](), seed=1, start=start(layout="small", ghost_count=1)).state
    assert RULES.outcome(end) == "win"


def test_the_distance_read_from_the_bits_is_the_manhattan_distance():
    for state in random_states(RULES, 1, 60, layout="large"):
        food = list(find(state.maze, PELLET))[state.moves :: 37]
        row, column = state.pacman
        expected = min(abs(row - other) + abs(column - across) for other, across in food)
        assert _manhattan_to_food(state._replace(pellets=state.board.bits(food))) == expected


def test_a_drawn_plan_breaks_at_a_tunnel():
    state = edited(start(rules="arcade"), pacman=[10, 1], ghosts=[])
    state = state._replace(pellets=state.board.bit((10, 24)))
    shapes = thought("reflex-mcts", state).insight.shapes
    lines = [shape["points"] for shape in shapes if shape["kind"] == "path"]
    assert [(line[0], line[-1]) for line in lines] == [((10, 1), (10, 0)), ((10, 28), (10, 24))]
