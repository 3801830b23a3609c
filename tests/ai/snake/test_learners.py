"""`q-learning` and `neuroevolution` as players: their weights, their parameters and their insight."""

from pathlib import Path

import numpy as np
import pytest

from ai.kernels.chance import new_stream
from ai.player import Player
from ai.snake.genetics import read_genome
from ai.snake.kernels.network import play_population
from ai.snake.kernels.practice import PATIENCE_LAPS, new_practice
from ai.snake.kernels.q_learning import Rates, learn
from ai.snake.learner import SHIPPED
from ai.snake.q_learning import read_table
from ai.snake.sensors import BASIC
from ai.spec import choose
from ai.training.weights import Header, load_weights, save_weights
from games.chance import Chance
from games.errors import InputError
from games.match import opening
from tests.support.snake import RULES, played_out, tangled

SAMPLES = Path(__file__).parents[2] / "samples" / "weights"
SETTINGS = {"width": 8, "height": 7, "start_length": 1}


def agent(spec):
    return choose("snake", spec, allow_files=True).create()


def explained(spec):
    return Player(RULES, agent(spec), 0).move(tangled(10, 10, 20, 0), explain=True)


def through_the_rules(spec, seed, game):
    """The moves and apples of a training game, when the agent plays it."""
    rng, player = Chance(seed, game), Player(RULES, agent(spec), 0)
    state = RULES.start(rng, **SETTINGS)
    while RULES.actions(state) and state.idle_moves < PATIENCE_LAPS * state.area:
        state = RULES.step(state, player.move(state).action, rng)
    return state.moves, state.score


@pytest.mark.parametrize(
    ("spec", "at_least"),
    [
        ("q-learning", 55),
        ("q-learning:sensors=basic", 15),
        ("neuroevolution", 65),
        ("neuroevolution:evolution=classic", 50),
        ("neuroevolution:sensors=basic", 20),
        ("neuroevolution:sensors=basic,evolution=classic", 20),
    ],
)
def test_the_shipped_weights_play_well(spec, at_least):
    scores = [played_out(agent(spec), seed, width=10, height=10).score for seed in range(20)]
    assert sum(scores) / len(scores) >= at_least


@pytest.mark.parametrize("sensors", ["basic", "rich"])
def test_a_table_plays_the_same_games_in_the_kernel_as_through_the_rules(sensors):
    sensor_set, table = read_table(load_weights(SHIPPED / f"q-learning-{sensors}.npz", "snake", "q-learning"))
    practice = new_practice(sensor_set, SETTINGS)
    for game in range(3):
        played = learn(practice, table, Rates(0.0, 0.0, 0.0, 9), new_stream(0), 10**6, game + 1)
        assert played == through_the_rules(f"q-learning:sensors={sensors}", 9, game)


@pytest.mark.parametrize("sensors", ["basic", "rich"])
def test_a_network_plays_the_same_games_in_the_kernel_as_through_the_rules(sensors):
    path = SHIPPED / f"neuroevolution-{sensors}-elite.npz"
    topology, genome = read_genome(load_weights(path, "snake", "neuroevolution"))
    # The first genome would leave its choices behind for the second, if they were not forgotten.
    genomes, apples = np.stack([-genome, genome]), np.zeros((2, 3), np.int64)
    practice, decided = new_practice(topology.sensors, SETTINGS), np.zeros(BASIC.situations, np.int64)
    play_population(practice, genomes, topology.activations(), decided, apples, 9, 10**6)
    spec = f"neuroevolution:sensors={sensors}"
    assert apples[1].tolist() == [through_the_rules(spec, 9, game)[1] for game in range(3)]


def test_the_network_shown_is_the_formula_on_the_stored_weights():
    arrays = load_weights(SHIPPED / "neuroevolution-rich-elite.npz", "snake", "neuroevolution").arrays
    insight = explained("neuroevolution").insight
    inputs, hidden, odds = insight.network
    assert inputs == list(insight.features.values())
    assert hidden == pytest.approx(np.maximum(arrays["w1"] @ inputs + arrays["b1"], 0), abs=1e-4)
    powers = np.exp(arrays["w2"] @ hidden + arrays["b2"])
    assert odds == pytest.approx(powers / powers.sum(), abs=1e-4)
    assert odds == [candidate.value for candidate in insight.candidates]


@pytest.mark.parametrize(("sensors", "readings"), [("basic", 11), ("rich", 12)])
def test_q_learning_shows_its_sensors_and_takes_the_largest_of_three_values(sensors, readings):
    decision = explained(f"q-learning:sensors={sensors}")
    candidates = decision.insight.candidates
    assert (len(candidates), len(decision.insight.features)) == (3, readings)
    assert max(candidates, key=lambda candidate: candidate.value).action == decision.action


@pytest.mark.parametrize("name", ["q-learning", "neuroevolution"])
def test_a_file_of_version_one_brings_its_own_sensors_and_may_not_be_contradicted(name):
    spec = f"{name}:weights={SAMPLES / f'snake-{name}-v1.npz'}"
    assert len(explained(spec).insight.features) == 11
    assert explained(f"{spec},sensors=basic").action == explained(spec).action
    with pytest.raises(InputError, match="trained with sensors=basic, not rich"):
        explained(f"{spec},sensors=rich")


def test_a_file_brings_its_own_size_and_kind_of_evolution():
    spec = f"neuroevolution:weights={SAMPLES / 'snake-neuroevolution-v1.npz'}"
    assert len(explained(f"{spec},evolution=classic").insight.network[1]) == 5
    with pytest.raises(InputError, match="trained with evolution=classic, not elite"):
        explained(f"{spec},evolution=elite")


@pytest.mark.parametrize(
    ("name", "shapes", "message"),
    [
        ("q-learning", {"q": (100, 3)}, "100 rows"),
        ("q-learning", {"q": (2048, 4)}, "'q' is float32"),
        ("neuroevolution", {"w1": (16, 7)}, "7 inputs"),
        ("neuroevolution", {"w1": (0, 11)}, "0 hidden units"),
        ("neuroevolution", {"w1": (16, 11), "b1": (16,), "w2": (3, 15), "b2": (3,)}, "'w2' is float32"),
    ],
)
def test_arrays_of_the_wrong_shape_never_reach_a_kernel(tmp_path, name, shapes, message):
    arrays = {key: np.zeros(shape, np.float32) for key, shape in shapes.items()}
    save_weights(tmp_path / "odd.npz", Header(game="snake", agent=name), arrays)
    with pytest.raises(InputError, match=f"odd.npz is damaged.*{message}"):
        Player(RULES, agent(f"{name}:weights={tmp_path / 'odd.npz'}"), 0)


def test_weights_so_large_that_the_network_would_overflow_are_refused(tmp_path):
    shapes = {"w1": (2, 11), "b1": (2,), "w2": (3, 2), "b2": (3,)}
    arrays = {key: np.full(shape, 3e38, np.float32) for key, shape in shapes.items()}
    save_weights(tmp_path / "huge.npz", Header(game="snake", agent="neuroevolution"), arrays)
    with pytest.raises(InputError, match="too large"):
        Player(RULES, agent(f"neuroevolution:weights={tmp_path / 'huge.npz'}"), 0).move(opening(RULES, 0))
