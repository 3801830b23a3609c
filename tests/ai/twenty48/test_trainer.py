import os
import subprocess
import sys

import numpy as np
import pytest

from ai.training.weights import Header, Weights
from ai.twenty48.kernels.lanes import BATCH_MOVES, FINISHED
from ai.twenty48.kernels.learning import GROSS_ERROR, WEIGHT, _learn
from ai.twenty48.kernels.network import FINALE, GENERAL, MAX_WEIGHT, UNIT, indexes
from ai.twenty48.training import Training
from tests.support.command import ROOT, command_line
from tests.support.twenty48 import packed, state_of

RANDOM_PLAY = 1100
"""The mean score of random moves."""


def saved(arrays, steps=0):
    return Weights(ROOT / "saved.npz", Header(game="2048", agent="champion", steps=steps), arrays)


@pytest.fixture(scope="module")
def trained():
    training = Training(rate=1.0, rehearsals=0, finales=0, seed=1, resumed=None)
    return training, [training.advance(moves) for moves in (10_000, 300_000, 60_000)]


def test_it_learns_from_nothing(trained):
    _, (first, _, last) = trained
    assert last.score > max(10 * RANDOM_PLAY, 2 * first.score)


def test_a_checkpoint_carries_on_exactly_and_a_packed_file_nearly(trained):
    training, _ = trained
    used = np.flatnonzero(training.learner.entries[GENERAL, :, GROSS_ERROR])
    before = training.learner.entries[GENERAL, used]

    exact = Training(1.0, 0, 0, 1, saved(training.checkpoint()))
    assert np.array_equal(exact.learner.entries[GENERAL, used], before)
    assert exact.experience == training.experience
    del exact

    rounded = Training(1.0, 0, 0, 1, saved(training.packed())).learner.entries[GENERAL, used, WEIGHT]
    assert abs(rounded - before[:, WEIGHT]).max() <= UNIT / 2


def test_resuming_from_a_packed_file_keeps_its_weights_steady(trained):
    training, _ = trained
    packed_file = training.packed()

    def drift(steps):
        resumed = Training(1.0, 0, 0, 2, saved(packed_file, steps))
        known = np.flatnonzero(resumed.learner.entries[GENERAL, :, WEIGHT])
        before = resumed.learner.entries[GENERAL, known, WEIGHT]
        resumed.advance(2000)
        return abs(resumed.learner.entries[GENERAL, known, WEIGHT] - before).sum()

    assert drift(steps=10**10) < drift(steps=0) / 10


def test_no_weight_grows_past_what_the_file_can_hold():
    training = Training(1.0, 0, 0, 1, None)
    board = packed(state_of("2 . . .").board)
    (first, *_) = indexes(board)
    training.learner.entries[GENERAL, first, WEIGHT] = MAX_WEIGHT
    _learn(training.learner, GENERAL, board, 1e9)
    assert training.learner.entries[GENERAL, first, WEIGHT] == MAX_WEIGHT == UNIT * np.iinfo(np.int16).max


def test_a_loss_is_counted_once_and_its_run_up_is_played_again(trained, monkeypatch):
    training, _ = trained
    monkeypatch.setattr(training, "learner", training.learner._replace(rehearsals=3))
    lane, tally, returns = training.lanes[0], np.zeros((1, 3), np.int64), []
    while len(returns) < 3:
        left = lane["rehearsals_left"]
        training.train(tally, 1)
        if lane["rehearsals_left"] != left:
            returns.append((lane["rehearsals_left"], lane["board"]))
    assert returns == [(left, lane["bookmark"]) for left in (3, 2, 1)]
    assert tally[0, FINISHED] == 1


def test_finales_teach_a_second_network_and_leave_the_first_as_it_was(trained):
    first, _ = trained
    training = Training(1.0, 0, 1000, 1, saved(first.checkpoint()))
    training.lanes[0]["late_board"] = packed(state_of("16384 8192 4096 2").board)
    training.advance(20_000)
    assert np.array_equal(training.learner.entries[GENERAL], first.learner.entries[GENERAL])
    used = np.flatnonzero(training.learner.entries[FINALE, :, WEIGHT])
    assert len(used) > 10_000

    kept = Training(1.0, 0, 0, 1, saved(training.checkpoint())).learner.entries
    assert np.array_equal(kept[FINALE, used], training.learner.entries[FINALE, used])


SIMULATED = f"""
import numpy as np
from ai.twenty48 import training

training.FIRST_GPU_LANES = training.MAX_GPU_LANES = 3
gpu = training.GpuTraining(1.0, 0, 0, 1, None)
progress = gpu.advance(3 * {BATCH_MOVES})
boards = gpu.fetch(gpu.lanes)["trail"][:, 20]
weights = gpu.fetch(gpu.learner.entries)[..., {WEIGHT}]
print(progress.steps > 2 * {BATCH_MOVES}, len(set(boards) - {{0}}), weights.max() > 0)
"""


def test_every_gpu_lane_plays_its_own_game_and_teaches_the_network_in_numba_s_simulator():
    environment = {**os.environ, "NUMBA_ENABLE_CUDASIM": "1", "NUMBA_DISABLE_JIT": "1"}
    result = subprocess.run(
        [sys.executable, "-c", SIMULATED], cwd=ROOT, env=environment, capture_output=True, text=True
    )
    assert result.stdout.split() == ["True", "3", "True"], result.stderr


def test_asking_for_a_gpu_where_there_is_none_is_explained(tmp_path):
    result = subprocess.run(
        command_line("train", "2048", "champion:device=cuda", "--out", tmp_path / "weights.npz"),
        env={**os.environ, "NUMBA_DISABLE_CUDA": "1"},
        capture_output=True,
        text=True,
    )
    assert (result.returncode, "needs an NVIDIA GPU" in result.stderr) == (2, True)
    assert not list(tmp_path.iterdir())
