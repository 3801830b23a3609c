import errno
import math
import os
from pathlib import Path

import pytest

from ai import atomic
from ai.atomic import atomic_write
from ai.saving import check_writable, save
from ai.training.weights import load_weights
from games.errors import InputError
from tests.support.arena import games_saved
from tests.support.command import invoke
from tests.support.grading import write_files

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs links and named pipes")


def test_an_interrupted_write_leaves_the_earlier_file(tmp_path):
    path = tmp_path / "kept"
    save(path, b"whole")
    with pytest.raises(KeyboardInterrupt), atomic_write(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert path.read_bytes() == b"whole"
    assert list(tmp_path.iterdir()) == [path]


@posix_only
def test_a_link_is_written_through(tmp_path):
    link, target = tmp_path / "link", tmp_path / "target"
    link.symlink_to(target)
    save(link, b"new")
    assert link.is_symlink() and target.read_bytes() == b"new"


@posix_only
def test_a_pipe_is_not_taken_for_a_file(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(InputError, match="not an ordinary file"):
        check_writable(tmp_path / "pipe")


@pytest.fixture
def held(monkeypatch):
    """Imitates Windows: a file named here is not moved or replaced, for as many tries as it is given."""
    tries, replace = {}, os.replace

    def refusing(source, target):
        for name in (Path(source).name, Path(target).name):
            if tries.get(name):
                tries[name] -= 1
                raise PermissionError(errno.EACCES, "Access is denied")
        replace(source, target)

    monkeypatch.setattr(os, "replace", refusing)
    monkeypatch.setattr(atomic, "_PAUSES_SECONDS", (0, 0, 0))
    return tries


def test_a_virus_scanner_is_waited_for(tmp_path, held):
    held["scanned"] = 2
    save(tmp_path / "scanned", b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"new"]


def test_a_bench_outlasts_files_that_another_program_holds(tmp_path, held):
    for name in ("results.json", "marks.csv"):
        (tmp_path / name).write_text("earlier")
        held[name] = math.inf
    files = ("--json", "results.json"), ("--csv", "marks.csv"), ("--html", "report.html")
    options = [part for option, name in files for part in (option, tmp_path / name)]
    result = invoke("bench", "2048", "--agent", "random", "--games", 2, "--jobs", 1, *options)
    assert (result.exit_code, "marks.csv open, so this one is" in result.output) == (0, True)
    assert {path.name: path.read_text("utf-8") == "earlier" for path in tmp_path.iterdir()} == {
        "results.json": True,
        "marks.csv": True,
        "results.new.json": False,
        "marks.new.csv": False,
        "report.html": False,
    }
    assert games_saved(tmp_path / "results.new.json") == 2


def test_marking_outlasts_a_marks_file_that_another_program_holds(tmp_path, held):
    rubric = 'game = "2048"\n[[task]]\nname = "Any"\ngames = 1\nmarks = [{ mean_score = 0, points = 1 }]\n'
    write_files(tmp_path, {"rubric.toml": rubric, "class/ada.py": "def (", "out/marks.csv": "earlier"})
    held["marks.csv"], out = math.inf, tmp_path / "out"
    result = invoke("grade", tmp_path / "rubric.toml", tmp_path / "class", "--out", out, "--jobs", 1)
    assert (result.exit_code, "marks.csv open, so this one is" in result.output) == (0, True)
    assert (out / "marks.csv").read_text() == "earlier"
    assert "ada" in (out / "marks.new.csv").read_text("utf-8")
    assert any("ada" in path.name for path in out.rglob("*.html"))


def test_training_outlasts_weights_that_another_program_holds(tmp_path, held):
    held["q.npz"] = math.inf
    invoke("train", "snake", "q-learning:sensors=basic", "--steps", 100, "--out", tmp_path / "q.npz")
    assert load_weights(tmp_path / "q.new.npz", "snake", "q-learning").header.steps >= 100
