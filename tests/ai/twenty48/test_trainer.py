import os
import subprocess
import sys

import numpy as np
import pytest

from ai.training.weights import Header, Weights
from ai.twenty48.course import Course
from ai.twenty48.kernels.lanes import FINISHED, STRETCH
from ai.twenty48.kernels.learning import GROSS_ERROR, WEIGHT, _learn
from ai.twenty48.kernels.network import FINALE, GENERAL, MAX_WEIGHT, UNIT, indexes
from tests.support.command import ROOT, command_line
from tests.support.twenty48 import packed, state_of

RANDOM_PLAY = 1100
"""The mean score of random moves."""


def saved(arrays, steps=0):
    return Weights(ROOT / "saved.npz", Header(game="2048", agent="champion", steps=steps), arrays)


@pytest.fixture(scope="module")
def trained():
    course = Course(rate=1.0, rehearsals=0, finales=0, seed=1, resumed=None)
    return course, [course.advance(moves) for moves in (10_000, 300_000, 60_000)]


def test_it_learns_from_nothing(trained):
    _, (first, _, last) = trained
    assert last.score > max(10 * RANDOM_PLAY, 2 * first.score)


def test_a_checkpoint_carries_on_exactly_and_a_packed_file_nearly(trained):
    course, _ = trained
    used = np.flatnonzero(course.learner.entries[GENERAL, :, GROSS_ERROR])
    before = course.learner.entries[GENERAL, used]

    exact = Course(1.0, 0, 0, 1, saved(course.checkpoint()))
    assert np.array_equal(exact.learner.entries[GENERAL, used], before)
    assert exact.experience == course.experience
    del exact

    rounded = Course(1.0, 0, 0, 1, saved(course.packed())).learner.entries[GENERAL, used, WEIGHT]
    assert abs(rounded - before[:, WEIGHT]).max() <= UNIT / 2


def test_resuming_from_a_packed_file_keeps_its_weights_steady(trained):
    course, _ = trained
    packed_file = course.packed()

    def drift(steps):
        resumed = Course(1.0, 0, 0, 2, saved(packed_file, steps))
        known = np.flatnonzero(resumed.learner.entries[GENERAL, :, WEIGHT])
        before = resumed.learner.entries[GENERAL, known, WEIGHT]
        resumed.advance(2000)
        return abs(resumed.learner.entries[GENERAL, known, WEIGHT] - before).sum()

    assert drift(steps=10**10) < drift(steps=0) / 10


def test_no_weight_grows_past_what_the_file_can_hold():
    course = Course(1.0, 0, 0, 1, None)
    board = packed(state_of("2 . . .").board)
    (first, *_) = indexes(board)
    course.learner.entries[GENERAL, first, WEIGHT] = MAX_WEIGHT
    _learn(course.learner, GENERAL, board, 1e9)
    assert course.learner.entries[GENERAL, first, WEIGHT] == MAX_WEIGHT == UNIT * np.iinfo(np.int16).max


def test_a_loss_is_counted_once_and_its_run_up_is_played_again(trained, monkeypatch):
    course, _ = trained
    monkeypatch.setattr(course, "learner", course.learner._replace(rehearsals=3))
    lane, tally, returns = course.lanes[0], np.zeros((1, 3), np.int64), []
    while len(returns) < 3:
        left = lane["rehearsals_left"]
        course.practise(tally, 1)
        if lane["rehearsals_left"] != left:
            returns.append((lane["rehearsals_left"], lane["board"]))
    assert returns == [(left, lane["bookmark"]) for left in (3, 2, 1)]
    assert tally[0, FINISHED] == 1


def test_finales_teach_a_second_network_and_leave_the_first_as_it_was(trained):
    first, _ = trained
    course = Course(1.0, 0, 1000, 1, saved(first.checkpoint()))
    course.lanes[0]["late_board"] = packed(state_of("16384 8192 4096 2").board)
    course.advance(20_000)
    assert np.array_equal(course.learner.entries[GENERAL], first.learner.entries[GENERAL])
    used = np.flatnonzero(course.learner.entries[FINALE, :, WEIGHT])
    assert len(used) > 10_000

    kept = Course(1.0, 0, 0, 1, saved(course.checkpoint())).learner.entries
    assert np.array_equal(kept[FINALE, used], course.learner.entries[FINALE, used])


SIMULATED = f"""
import numpy as np
from ai.twenty48 import course

course.FIRST_GPU_LANES = course.MAX_GPU_LANES = 3
gpu = course.GpuCourse(1.0, 0, 0, 1, None)
progress = gpu.advance(3 * {STRETCH})
boards = gpu.fetch(gpu.lanes)["trail"][:, 20]
weights = gpu.fetch(gpu.learner.entries)[..., {WEIGHT}]
print(progress.steps > 2 * {STRETCH}, len(set(boards) - {{0}}), weights.max() > 0)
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
