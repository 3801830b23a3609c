import numpy as np
import pytest

from ai.training.run import Run, plan, plan_resumption
from ai.training.weights import Header, save_weights
from ai.ultimate.analysis import shipped_network
from ai.ultimate.kernels.network import BOARDS, HIDDEN, SCORE_SCALE, evaluate, features, sum_afresh
from ai.ultimate.kernels.position import pack
from ai.ultimate.learning import SCALES, first_weights, forward, gradients, unpacked
from ai.ultimate.trainer import GAMES_PER_ROUND
from games.errors import InputError
from tests.support.noughts import ULTIMATE, player, values_in
from tests.support.variants import random_states

STATES = [state for seed in range(8) for state in random_states(ULTIMATE, seed)[:-1]]
POSITIONS = [pack(state) for state in STATES]


@pytest.fixture(scope="module")
def batch():
    masks = np.array([[features(position, board, True) for board in range(BOARDS)] for position in POSITIONS])
    return unpacked(masks), np.array([position.board for position in POSITIONS])


def unrounded(arrays):
    return {name: arrays[name] / scale for name, scale in SCALES.items()}


def test_the_kernel_and_the_learner_compute_the_same_values(batch):
    network, sums, scores = shipped_network("standard"), np.zeros(HIDDEN, np.int16), []
    for position in POSITIONS:
        sum_afresh(network.inputs, sums, position, True)
        scores.append(evaluate(network, sums, position.board))
    expected = forward(unrounded(network._asdict()), *batch)[1]
    assert np.tanh(np.array(scores) / SCORE_SCALE) == pytest.approx(expected, abs=0.005)
    assert expected.std() > 0.2


@pytest.mark.parametrize("name", SCALES)
def test_a_gradient_matches_a_finite_difference(batch, name):
    rng = np.random.default_rng(0)
    weights = {each: array.astype(float) for each, array in first_weights(rng).items()}
    targets, direction = rng.uniform(-1, 1, len(POSITIONS)), rng.normal(size=weights[name].shape)

    def loss(step):
        values = forward({**weights, name: weights[name] + step * direction}, *batch)[1]
        return -np.mean((1 + targets) * np.log1p(values) + (1 - targets) * np.log1p(-values)) / 2

    slope = (gradients(weights, *batch, targets)[name] * direction).sum()
    assert slope == pytest.approx((loss(1e-7) - loss(-1e-7)) / 2e-7, rel=1e-3)


def trained(rounds, slices=1, seed=1):
    run = Run(plan("ultimate", "champion", {}, seed))
    for _ in range(slices):
        run.steps += run.trainer.advance(rounds // slices * GAMES_PER_ROUND).steps
    return run


def test_a_short_run_learns_what_the_long_one_knows(batch):
    def values(arrays):
        return forward(unrounded(arrays), *batch)[1]

    shipped, trainer = values(shipped_network("standard")._asdict()), trained(0, slices=0).trainer
    assert np.corrcoef(values(trainer.weights()), shipped)[0, 1] < 0.4

    # One snapshot wanders with the order in which BLAS adds, which differs between machines; a mean does not.
    snapshots = []
    for _ in range(8):
        trainer.advance(6 * GAMES_PER_ROUND)
        snapshots.append(values(trainer.weights()))
    assert np.corrcoef(np.mean(snapshots[2:], axis=0), shipped)[0, 1] > 0.75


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

    def values(spec):
        return values_in(player(ULTIMATE, spec).move(STATES[10], explain=True))

    assert values(f"champion:nodes=500,weights={path}") != values("champion:nodes=500")


def test_weights_of_the_wrong_shape_never_reach_a_kernel(tmp_path):
    network, path = shipped_network("standard"), tmp_path / "narrow.npz"
    arrays = {**network._asdict(), "outputs": network.outputs[:, :64]}
    save_weights(path, Header(game="ultimate", agent="champion"), arrays)
    with pytest.raises(InputError, match="'outputs' is int16"):
        player(ULTIMATE, f"champion:weights={path}")
