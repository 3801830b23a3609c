import os
import shlex
import signal
import subprocess

import numpy as np
import pytest

from ai.player import play_match
from ai.spec import choose
from ai.training.run import checkpoint_path
from ai.training.weights import load_weights
from games.errors import InputError
from games.match import opening
from games.registry import rules
from tests.support.arena import bench
from tests.support.command import command_line, invoke, pentacade

LEARNER = ("snake", "q-learning:sensors=basic")


def train(*arguments):
    return invoke("train", *arguments)


def load(path):
    return load_weights(path, "snake", "q-learning")


def test_what_it_writes_plays_and_a_seed_repeats(tmp_path):
    first, second = tmp_path / "first.npz", tmp_path / "new folder" / "second"
    for out in (first, second):
        assert train(*LEARNER, "--steps", 300_000, "--seed", 3, "--out", out).exit_code == 0
    assert np.array_equal(load(first).arrays["q"], load(second).arrays["q"])

    snake, agent = rules("snake"), choose("snake", f"q-learning:weights={first}", allow_files=True).create()
    games = [
        play_match(snake, agent, seed=seed, start=opening(snake, seed, width=10, height=10))
        for seed in range(9)
    ]
    assert sum(snake.score(game.state) for game in games) / len(games) > 10


def test_the_command_that_it_suggests_plays_the_weights_under_their_own_settings(tmp_path):
    settings, out = ("--set", "rules=research", "--set", "height=10"), tmp_path / "my weights.npz"
    said = train("tetris", "champion", *settings, "--steps", 2, "--out", out).output
    *start, game, _, spec = (words := shlex.split(said.split("Try it: ")[1]))[:5]
    assert start == ["pentacade", "bench"]
    results = bench(tmp_path / "r.json", game, [spec], *words[5:], "--games", 1, "--max-moves", 1)
    assert (results["settings"]["rules"], results["settings"]["height"]) == ("research", 10)
    assert results["agents"][0]["games"][0]["outcome"] == "cutoff"


def test_resuming_adds_steps_and_keeps_what_was_not_given_again(tmp_path):
    out = tmp_path / "q.npz"
    train(*LEARNER, "--set", "width=8", "--steps", 1000, "--seed", 3, "--out", out)
    train("snake", "q-learning:discount=0.5", "--steps", 500, "--out", out, "--resume")
    header = load(out).header
    assert (header.steps, header.seed, header.settings["width"]) == (1500, 3, 8)
    assert (header.parameters["sensors"], header.parameters["discount"]) == ("basic", 0.5)

    checkpoint_path(out).unlink()
    train(*LEARNER, "--steps", 500, "--out", out, "--resume")
    assert load(out).header.steps == 2000


def test_a_forgotten_resume_keeps_the_earlier_run_which_can_still_be_resumed(tmp_path):
    out, kept = tmp_path / "q.npz", tmp_path / "q.1.npz"
    train(*LEARNER, "--steps", 1000, "--out", out)
    said = train(*LEARNER, "--steps", 10, "--out", out).stderr
    assert f"Kept the earlier {out} as {kept}." in said
    assert [load(path).header.steps for path in (out, kept, checkpoint_path(kept))] == [10, 1000, 1000]
    assert train(*LEARNER, "--steps", 5, "--out", kept, "--resume").stderr == ""
    assert load(kept).header.steps == 1005


def test_a_resumed_setting_is_checked_with_the_earlier_ones_and_not_the_defaults(tmp_path):
    out = tmp_path / "q.npz"
    train(*LEARNER, "--set", "width=20", "--steps", 10, "--out", out)
    train(*LEARNER, "--set", "start_length=16", "--steps", 10, "--out", out, "--resume")
    assert load(out).header.settings["start_length"] == 16


@pytest.mark.skipif(os.name == "nt", reason="needs a named pipe")
def test_weights_never_take_the_place_of_a_pipe(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(InputError, match="not an ordinary file"):
        train(*LEARNER, "--steps", 10, "--out", tmp_path / "pipe")
    assert (tmp_path / "pipe").is_fifo()


def test_ctrl_c_keeps_what_was_learnt(tmp_path):
    out = tmp_path / "q.npz"
    command = command_line("train", *LEARNER, "--seconds", 3600, "--out", out)
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert any("a second" in line for line in process.stdout)
            process.send_signal(signal.SIGINT)
            assert "Stopped after" in process.communicate(timeout=120)[0]
        finally:
            process.kill()
    assert process.returncode == 0
    assert load(out).arrays["q"].any()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("chess", "champion"), "unknown game 'chess'"),
        (("snake", "random"), "no agent 'random' that learns"),
        (("snake", "q-learning:discount=7"), "q-learning.discount"),
        ((*LEARNER, "--set", "width=1"), "settings.width"),
        ((*LEARNER, "--steps", 1, "--seconds", 1), "not both"),
        ((*LEARNER, "--seconds", "inf"), "finite"),
        ((*LEARNER, "--resume"), "nothing to resume"),
        (("snake", "q-lerning", "--resume"), "no agent 'q-lerning'"),
    ],
)
def test_wrong_input_names_its_cause_and_writes_nothing(tmp_path, arguments, cause):
    with pytest.raises(InputError, match=cause):
        train(*arguments, "--out", tmp_path / "q.npz")
    assert not list(tmp_path.iterdir())


def test_a_damaged_file_is_not_resumed_or_written_over(tmp_path):
    out = tmp_path / "q.npz"
    out.write_bytes(b"my notes")
    finished = pentacade("train", *LEARNER, "--out", out, "--resume")
    assert finished.returncode == 2
    assert "q.npz is damaged" in finished.stderr
    assert "Traceback" not in finished.stderr
    assert out.read_bytes() == b"my notes"
