from random import Random

import numpy as np
import pytest
from scipy.special import expit

from ai.pacman.champion import Champion
from ai.pacman.kernels.danger import WEIGHTS, danger_of
from ai.pacman.kernels.game import pack
from ai.pacman.kernels.lookahead import DISCOUNT
from ai.pacman.kernels.routes import BLOCK_SCALE, GROUPS, MAX_BLOCK, _walks, routes_of
from ai.pacman.kernels.tables import NOWHERE, graph_of, tables_of, way_of
from ai.pacman.learnt_risk import SHIPPED_WEIGHTS, LearntRiskSearch, load_lookahead
from ai.pacman.random_mazes import random_maze
from ai.pacman.training import Training
from ai.pacman.tuning import suits_network
from ai.player import Player
from ai.training.run import Run, plan, plan_resumption
from ai.training.weights import Header, save_weights
from games.errors import InputError
from tests.support.pacman import RULES, classroom, edited, start
from tests.support.variants import random_states

LOOPS = ("%%%%%%%%%%", "%G       %", "% %% %%% %", "%    P   %", "% %%%% % %", "%      %.%", "%%%%%%%%%%")


@pytest.fixture(scope="module")
def shipped():
    return load_lookahead(SHIPPED_WEIGHTS)


def danger(memory, state):
    pack(state, memory.stack)
    return danger_of(tables_of(state), routes_of(state.board), memory.network, memory.stack[0])


def chases():
    states = random_states(RULES, 3, 120, layout="large", ghost_policy="directional")
    return [state for state in states if not RULES.outcome(state)][::3]


def weights_file(path, value):
    arrays = {name: np.full(shape, value, np.float32) for name, shape in WEIGHTS.items()}
    save_weights(path, Header(game="pacman", agent="champion"), arrays)
    return path


def odds_of_getting_through(state, cells):
    if state.caught or state.cleared or not cells:
        return not state.caught
    (action,) = (way for way, cell in state.board.exits[state.pacman].items() if cell == cells[0])
    return sum(
        odds * odds_of_getting_through(after, cells[1:]) for odds, after in RULES.successors(state, action)
    )


@pytest.mark.parametrize("ghost", [{"at": [1, 1]}, {"at": [1, 6], "heading": "right"}])
def test_a_block_gives_the_odds_that_the_rules_do(ghost):
    # With a pellet at each end of the maze, no short route wins the game.
    maze = (*LOOPS[:5], "%.     %.%", LOOPS[6])
    state = classroom(*maze, ghosts=[ghost], ghost_policy="directional")
    graph, routes = graph_of(state.board, False), routes_of(state.board)
    here, (ghost,) = graph.numbers[state.pacman], state.ghosts
    blocks = routes.blocks[here, routes.pose[graph.numbers[ghost.at], way_of(ghost.heading)]]
    walks, found = _walks(graph.places)[0][here].T, []
    for route in range(GROUPS[0][1]):
        cells = [graph.cells[cell] for cell in walks[route] if cell != NOWHERE]
        found.append(odds_of_getting_through(state, cells))
        least = np.exp(-MAX_BLOCK / BLOCK_SCALE)
        assert np.exp(blocks[route] / -BLOCK_SCALE) == pytest.approx(max(found[-1], least), abs=0.02)
    assert any(0.05 < odds < 0.95 for odds in found)


def test_the_kernel_computes_the_network(shipped):
    network = shipped.network
    for state in chases():
        found = danger(shipped, state)
        first = np.maximum(network["inputs"] @ network["first"] + network["first_bias"], 0)
        second = np.maximum(first @ network["second"] + network["second_bias"], 0)
        assert found == pytest.approx(expit(second @ network["last"] + network["last_bias"][0]), rel=1e-3)


def test_a_glance_is_the_mean_danger_after_one_round(shipped):
    for state in chases():
        for action in RULES.actions(state):
            mean = sum(
                odds * (after.caught if RULES.outcome(after) else DISCOUNT * danger(shipped, after))
                for odds, after in RULES.successors(state, action)
            )
            found = LearntRiskSearch(state, shipped, 1, 100).glance(way_of(action))
            assert found == pytest.approx(mean, abs=1e-5)


def test_the_search_finds_a_trap_and_a_win_that_the_network_does_not_see(tmp_path):
    blind = load_lookahead(weights_file(tmp_path / "blind.npz", 0))
    ghosts = [{"at": [1, 6], "heading": "right"}, {"at": [1, 5], "heading": "right"}]
    for row, risk in [("%.GG    P    %", 1), ("%GG     P   .%", 0)]:
        state = classroom("%" * 14, row, "%" * 14, ghosts=ghosts, ghost_policy="directional")
        search, right = LearntRiskSearch(state, blind, 1, 1000), way_of("right")
        assert search.glance(right) == pytest.approx(DISCOUNT / 2)
        assert search.choose({right: 0}).risks[right] == pytest.approx(risk, abs=0.15)


def test_the_shipped_network_fears_a_pincer_more_than_a_queue(shipped):
    def danger_with(*ghosts):
        placed = [{"at": [9, column], "heading": heading} for column, heading in ghosts]
        return danger(shipped, edited(start(ghost_policy="directional"), pacman=[9, 5], ghosts=placed))

    assert danger_with((2, "right"), (7, "left")) > 0.7
    assert danger_with((2, "right"), (1, "down")) < 0.05


def test_a_thought_does_not_depend_on_earlier_ones():
    player = Player(RULES, Champion(), 0)

    def thoughts(states):
        return [player.move(state, explain=True).insight.candidates for state in states]

    assert thoughts(chases()) == thoughts(reversed(chases()))[::-1]


def test_the_champion_plays_with_the_weights_that_it_is_given(tmp_path):
    agent = Champion(weights=str(weights_file(tmp_path / "blind.npz", 0)))
    insight = (
        Player(RULES, agent, 0).move(start(layout="large", ghost_policy="directional"), explain=True).insight
    )
    assert min(candidate.risk for candidate in insight.candidates) > 0.15


@pytest.mark.parametrize(
    ("settings", "is_used"),
    [
        ({"layout": "large"}, True),
        ({"layout": "arcade", "ghost_count": 3}, True),
        ({"layout": "large", "ghost_count": 2}, False),
        ({"layout": "large", "ghost_policy": "random"}, False),
        ({"layout": "large", "rules": "arcade"}, False),
    ],
)
def test_the_network_is_for_a_pack_of_directional_ghosts(settings, is_used):
    assert suits_network(start(**{"ghost_policy": "directional", **settings})) == is_used


@pytest.mark.parametrize(("width", "is_used"), [(10, False), (30, True), (40, True), (41, False)])
def test_the_network_is_for_roomy_mazes_whose_tables_fit(width, is_used):
    rows = ["P.G.G.G".ljust(width), *[" " * width] * 9]
    maze = ["%" * (width + 2), *(f"%{row}%" for row in rows), "%" * (width + 2)]
    assert suits_network(classroom(*maze, ghost_policy="directional")) == is_used


def test_weights_that_would_overflow_are_refused(tmp_path):
    with pytest.raises(InputError, match="larger than the limit"):
        Champion(weights=str(weights_file(tmp_path / "huge.npz", 1e30))).prepare()


def test_random_mazes_are_in_one_piece():
    for seed in range(30):
        state = RULES.start_from_file(random_maze(Random(seed)).encode(), Random(0))
        assert set(state.board.floor) == set(state.board.passages)


def test_training_makes_him_live_longer():
    training = Training(0, None)
    deaths = [training.train_round(0, 4096, 0.003) for _ in range(8)]
    assert deaths[-1] < deaths[0] / 2


def test_a_run_resumes_from_its_weights(tmp_path):
    run = Run(plan("pacman", "champion", {}, 3))
    run.advance()
    run.save(tmp_path / "run.npz")
    resumed = Run(*plan_resumption("pacman", "champion", {}, None, tmp_path / "run.npz"))
    np.testing.assert_equal(resumed.trainer.weights(), run.trainer.weights())
