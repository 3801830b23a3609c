from pathlib import Path

import numpy as np
import pytest

from ai.training.run import Run, checkpoint_path, plan, plan_resumption
from ai.training.weights import Header, load_weights, save_weights
from ai.ultimate.geometry import SYMMETRIES
from ai.ultimate.kernels.features import (
    GROUP_BITS,
    GROUP_FEATURES,
    GROUP_MASK,
    board_pattern,
    overall_patterns,
)
from ai.ultimate.kernels.fitting import SAMPLE, add_gradients
from ai.ultimate.kernels.network import (
    FEATURES,
    HIDDEN,
    SCORE_SCALE,
    evaluate,
    new_evaluator,
    sum_other_boards,
)
from ai.ultimate.kernels.position import pack
from ai.ultimate.learning import SCALES, first_weights, layers_of
from ai.ultimate.trainer import GAMES_PER_ROUND
from ai.ultimate.weights_file import load_network, network_of, shipped_network
from games.errors import InputError
from tests.support.noughts import ULTIMATE, image, player, values_in
from tests.support.variants import random_states

SAMPLES = Path(__file__).parents[2] / "samples" / "weights"
STATES = [state for seed in range(8) for state in random_states(ULTIMATE, seed)[:-1]]
RELEASE_SCORES = [10, 40, 45, 165, 6, -33, 66, 43, 8, -2, -5, -11, 23]
"""What the release that trained the samples scored every fortieth of these states."""


def scores(network, states=STATES):
    evaluator, sums, found = new_evaluator(network), np.zeros(HIDDEN, np.int16), []
    for position in map(pack, states):
        sum_other_boards(evaluator, position, 0, sums)
        found.append(evaluate(evaluator, position, 0, sums))
    return found


def values(network):
    return np.tanh(np.array(scores(network)) / SCORE_SCALE)


@pytest.fixture(scope="module")
def samples():
    found = np.zeros(len(STATES), SAMPLE)
    for sample, position in zip(found, map(pack, STATES), strict=True):
        sample["patterns"] = [
            *(board_pattern(position, board) for board in range(9)),
            *overall_patterns(position),
        ]
        sample["board"] = position.board
    return found


def forward(layers, samples):
    """The network as plain matrices."""
    inputs, places = np.zeros((len(samples), FEATURES)), np.arange(GROUP_FEATURES)
    for patterns in samples["patterns"].T[:, :, None]:
        columns = (patterns & GROUP_MASK) * GROUP_FEATURES + places
        inputs[np.arange(len(samples))[:, None], columns] += patterns >> GROUP_BITS + places & 1
    levels = np.clip(inputs @ layers["inputs"] + layers["biases"][samples["board"]], 0, 1)
    return np.tanh((levels**2 * layers["outputs"][samples["board"]]).sum(axis=1))


def test_the_kernel_computes_what_the_matrices_do(samples):
    network = shipped_network("standard")
    expected = forward({name: network[name] / scale for name, scale in SCALES.items()}, samples)
    assert values(network) == pytest.approx(expected, abs=0.005)
    assert expected.std() > 0.2


@pytest.mark.parametrize("name", SCALES)
def test_a_gradient_matches_a_finite_difference(samples, name):
    rng, batch = np.random.default_rng(0), samples.copy()
    weights, batch["target"] = first_weights(rng), rng.uniform(-1, 1, len(batch))
    layers, gradients = layers_of(weights), np.zeros_like(weights)
    direction = rng.normal(size=layers[name].shape)

    def loss(step):
        guesses, targets = forward({**layers, name: layers[name] + step * direction}, batch), batch["target"]
        return -np.sum((1 + targets) * np.log1p(guesses) + (1 - targets) * np.log1p(-guesses)) / 2

    add_gradients(weights, gradients, batch)
    slope = (layers_of(gradients)[name] * direction).sum()
    assert slope == pytest.approx((loss(1e-7) - loss(-1e-7)) / 2e-7, rel=1e-3)


def trained(rounds, slices=1, seed=1):
    run = Run(plan("ultimate", "champion", {}, seed))
    for _ in range(slices):
        run.steps += run.trainer.advance(rounds // slices * GAMES_PER_ROUND).steps
    return run


def test_a_short_run_learns_what_the_long_one_knows():
    shipped, trainer = values(shipped_network("standard")), trained(0, slices=0).trainer
    assert np.corrcoef(values(network_of(trainer.weights())), shipped)[0, 1] < 0.4

    # One snapshot wanders with the rounding of tanh, which differs between machines; a mean does not.
    snapshots = []
    for _ in range(8):
        trainer.advance(6 * GAMES_PER_ROUND)
        snapshots.append(values(network_of(trainer.weights())))
    assert np.corrcoef(np.mean(snapshots[2:], axis=0), shipped)[0, 1] > 0.75


def test_a_trained_network_scores_a_position_alike_in_all_its_symmetries():
    network = network_of(trained(1).trainer.weights())
    found = {tuple(scores(network, [image(state, symmetry) for state in STATES])) for symmetry in SYMMETRIES}
    assert len(found) == 1
    assert len(set(*found)) > 10


def test_a_seed_gives_the_same_weights_however_the_run_is_sliced():
    whole = trained(2).trainer.weights()["inputs"]
    assert (trained(2, slices=2).trainer.weights()["inputs"] == whole).all()
    assert (trained(2, seed=2).trainer.weights()["inputs"] != whole).any()


@pytest.mark.parametrize("with_checkpoint", [True, False])
def test_saved_weights_resume_and_play(tmp_path, with_checkpoint):
    run, path = trained(1), tmp_path / "mine.npz"
    run.save(path)
    if with_checkpoint:
        run.save_checkpoint(path)
    resumed = Run(*plan_resumption("ultimate", "champion", {"rules": "stay"}, None, path))
    assert all(
        (resumed.trainer.weights()[name] == array).all() for name, array in run.trainer.weights().items()
    )
    assert resumed.advance().steps == GAMES_PER_ROUND

    def shown(spec):
        return values_in(player(ULTIMATE, spec).move(STATES[10], explain=True))

    assert shown(f"champion:nodes=500,weights={path}") != shown("champion:nodes=500")


@pytest.mark.parametrize("version", [1, 2])
def test_a_smaller_network_from_an_earlier_release_scores_as_it_did(version):
    path = SAMPLES / f"ultimate-champion-v{version}.npz"
    assert load_weights(path, "ultimate", "champion").header.version == version
    assert scores(load_network(path), STATES[::40]) == RELEASE_SCORES
    assert player(ULTIMATE, f"champion:nodes=500,weights={path}").move(STATES[10], explain=True).insight.plan


@pytest.mark.parametrize("with_checkpoint", [True, False])
def test_a_run_from_an_earlier_release_carries_on(tmp_path, with_checkpoint):
    path, sample = (
        tmp_path / "old.npz",
        load_weights(SAMPLES / "ultimate-champion-v2.npz", "ultimate", "champion"),
    )
    save_weights(path, sample.header, sample.arrays)
    if with_checkpoint:
        unrounded = {f"unrounded_{name}": np.float32(sample.arrays[name] / SCALES[name]) for name in SCALES}
        save_weights(checkpoint_path(path), sample.header, {**sample.arrays, **unrounded})
    trainer = Run(*plan_resumption("ultimate", "champion", {}, None, path)).trainer
    before = values(network_of(trainer.weights()))
    assert (before == values(load_network(path))).all()
    trainer.advance(GAMES_PER_ROUND)
    assert 0.8 < np.corrcoef(values(network_of(trainer.weights())), before)[0, 1] < 0.9999


def test_weights_of_the_wrong_shape_never_reach_a_kernel(tmp_path):
    network, path = shipped_network("standard"), tmp_path / "narrow.npz"
    arrays = {name: network[name] for name in SCALES} | {"outputs": network["outputs"][:, :64]}
    save_weights(path, Header(game="ultimate", agent="champion"), arrays)
    with pytest.raises(InputError, match="'outputs' is int16"):
        player(ULTIMATE, f"champion:weights={path}")
