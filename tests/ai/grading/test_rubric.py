import pytest

from ai.grading.rubric import read_rubric
from games.errors import InputError
from tests.support.command import ROOT

RUBRIC = """game = "pacman"
move_timeout = 1

[[task]]
name = "Small maze"
settings = { rules = "classroom", layout = "small" }
games = 10
marks = [{ mean_score = 500, points = 1 }, { win_rate = 0.9, points = 2 }]

[[task]]
name = "Large maze"
move_timeout = 2.5
parameters = { depth = 3 }
marks = [
    { mean_score = 100, points = 0.5 },
    { win_rate = 0.5, points = 4 },
]
[task.settings]
layout = "large"
ghost_count = 1
"""


def read(folder, text, encoding="utf-8"):
    (folder / "rubric.toml").write_bytes(text.encode(encoding))
    return read_rubric(folder / "rubric.toml")


def test_a_task_takes_the_rubrics_limit_unless_it_has_its_own(tmp_path):
    small, large = read(tmp_path, RUBRIC)
    assert (small.name, small.games, small.conditions.move_timeout) == ("Small maze", 10, 1)
    assert (large.games, large.conditions.move_timeout, large.parameters) == (20, 2.5, {"depth": "3"})
    assert large.conditions.settings["ghost_count"] == 1
    assert [(mark.mean_score, mark.win_rate, mark.points) for mark in small.marks] == [
        (500, None, 1),
        (None, 0.9, 2),
    ]


@pytest.mark.parametrize(
    ("line_end", "encoding"), [("\r\n", "utf-8-sig"), ("\r\n", "utf-16"), ("\r", "utf-8")]
)
def test_a_rubric_reads_the_same_however_it_was_saved(tmp_path, line_end, encoding):
    assert read(tmp_path, RUBRIC.replace("\n", line_end), encoding) == read(tmp_path, RUBRIC)


@pytest.mark.parametrize(
    ("right", "wrong", "line", "cause"),
    [
        ('"pacman"', '"pong"', 1, "pong"),
        ("move_timeout = 1", "move_timeout = 0", 2, "greater than 0"),
        ("games = 10", "games = ten", 7, "not valid TOML"),
        ("games = 10", "games = true", 7, "integer"),
        ("games = 10", 'opponent = "random"', 7, "one player"),
        ("games = 10\nmarks", "games = 10\nmark", 8, "unknown name 'mark'"),
        ("0.9", "90", 8, "less than or equal to 1"),
        ('"small"', '"missing.lay"', 6, "missing.lay"),
        ('name = "Large maze"\n', "", 10, "name is missing"),
        ("Large maze", "small MAZE", 11, "already have a column"),
        ("Large maze", " ", 11, "at least 1 character"),
        ("Large maze", "total", 11, "already have a column"),
        ("mean_score = 100, ", "", 15, "needs a mean_score or a win_rate"),
        ("win_rate = 0.5", "wins = 0.5", 16, "known here: mean_score, win_rate, points"),
        ("points = 4", "points = nan", 16, "points"),
        ("ghost_count = 1", "ghosts = 1", 20, "unknown name"),
        ("ghost_count = 1", "ghost_count = 99", 20, "ghost_count"),
        (RUBRIC, "", 1, "game is missing"),
    ],
)
def test_a_bad_rubric_names_its_line(tmp_path, right, wrong, line, cause):
    with pytest.raises(InputError, match=rf"line {line}\b") as refusal:
        read(tmp_path, RUBRIC.replace(right, wrong))
    assert cause in str(refusal.value)


def test_a_maze_is_found_beside_the_rubric_and_students_see_only_its_name(tmp_path):
    (tmp_path / "tiny.lay").write_text("%%%%%\n%P..%\n%%%%%\n")
    task, _ = read(tmp_path, RUBRIC.replace('"small"', '"tiny.lay"'))
    assert task.conditions.start["maze"][1] == "%P..%"
    assert task.conditions.settings["layout"] == "tiny.lay"


def test_the_example_is_worth_ten_points():
    assert (
        sum(mark.points for task in read_rubric(ROOT / "examples/rubric.toml") for mark in task.marks) == 10
    )
