import base64
import csv
import json
import re
import shutil
from itertools import islice

import pytest

from ai.arena.rows import Row
from ai.grading import gradebook
from ai.grading.marks import TaskResult
from ai.grading.rubric import Mark, read_rubric
from ai.runtime import confinement
from games.errors import InputError
from games.replay import read_replay
from tests.support.arena import agent_source
from tests.support.command import ROOT, invoke
from tests.support.grading import write_files, zipped

RUBRIC = """game = "pacman"
[[task]]
name = "Corridor"
settings = { layout = "corridor.lay" }
games = 2
marks = [{ mean_score = -5000, points = 0.5 }, { mean_score = 518, points = 1 }, { win_rate = 1, points = 2 }]
"""
WINNER = agent_source('return "right"', game="pacman")
ODD_NAME = "=SUM(1) <img src=x> Zoë"


def grade(folder, *options):
    return invoke(
        "grade", folder / "rubric.toml", folder / "class", "--out", folder / "out", "--jobs", 1, *options
    )


def table(path):
    return list(csv.reader(path.read_text("utf-8-sig").splitlines()))


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    crash = agent_source("print(sorted(os.listdir()))\nraise ValueError('<b>')", game="pacman")
    files = {
        "rubric.toml": RUBRIC,
        "corridor.lay": "%%%%%\n%P..%\n%%%%%\n",
        "class/ada.zip": zipped({"homework/agent.py": WINNER}),
        f"class/{ODD_NAME}.py": crash,
        "class/cy/essay.pdf": "",
    }
    return folder, grade(write_files(folder, files))


@pytest.fixture
def course(graded, tmp_path):
    """A graded course to change, which has also been moved."""
    return shutil.copytree(graded[0], tmp_path / "moved")


def test_each_student_has_a_row_and_a_fault_earns_nothing(graded):
    folder, result = graded
    assert result.exit_code == 0, result.output
    assert table(folder / "out/marks.csv") == [
        ["student", "Corridor", "total"],
        [f"'{ODD_NAME}", "0", "0"],
        ["ada", "3.5", "3.5"],
        ["cy", "0", "0"],
    ]


def test_a_page_shows_the_fault_as_text_and_nothing_of_anyone_else(graded):
    folder, _ = graded
    page = (folder / "out" / f"{ODD_NAME}.html").read_text("utf-8")
    assert "ValueError: &lt;b&gt;" in page and "Traceback" in page and "in every game" in page
    assert "<img" not in page and str(folder) not in page
    assert "[&#39;=SUM(1) &lt;img src=x&gt; Zoë.py&#39;]" in page, "its folder holds only its own file"
    assert "holds essay.pdf" in (folder / "out/cy.html").read_text("utf-8")


def test_a_page_holds_the_replays_of_games_on_the_recorded_secret_seed(graded):
    folder, _ = graded
    seed = json.loads((folder / "out/gradebook.json").read_text("utf-8"))["seed"]
    links = re.findall(r'base64,([^"]+)', (folder / "out/ada.html").read_text("utf-8"))
    replays = [read_replay(base64.b64decode(link)) for link in links]
    assert [(match.seed, match.state.score) for match in replays] == [(seed, 518), (seed + 1, 518)]
    assert gradebook.Gradebook(folder / "elsewhere").seed != seed


def test_new_marks_need_no_games_and_keep_the_earlier_ones(course):
    earlier = (course / "out/marks.csv").read_bytes()
    (course / "rubric.toml").write_text(RUBRIC.replace("518", "519").replace('"Corridor"', '"Renamed"'))
    assert "4 games, of which 4 are already played" in grade(course).output
    assert table(course / "out/marks.csv")[::2] == [["student", "Renamed", "total"], ["ada", "2.5", "2.5"]]
    assert (course / "out/marks.1.csv").read_bytes() == earlier
    assert (course / "out/ada.html").read_text("utf-8").count("base64,") == 2
    with pytest.raises(InputError, match="another seed"):
        grade(course, "--seed", 1)


def test_a_stopped_regrade_of_a_changed_file_resumes(course, monkeypatch):
    (course / "class" / f"{ODD_NAME}.py").write_text(WINNER)
    earlier, play = (course / "out/marks.csv").read_bytes(), gradebook.play_remaining

    def play_one(results, executor, replays):
        executor.backlog = 1
        return islice((None for _ in play(results, executor, replays) if results.finished == 3), 1)

    with monkeypatch.context() as stopping:
        stopping.setattr(gradebook, "play_remaining", play_one)
        stopped = grade(course)
    assert stopped.exit_code == 130 and "of which 2 are already played" in stopped.output
    assert (course / "out/marks.csv").read_bytes() == earlier

    output = grade(course).output
    assert "of which 3 are already played" in output and f"identical code: {ODD_NAME} and ada" in output
    assert [row[-1] for row in table(course / "out/marks.csv")] == ["total", "3.5", "3.5", "0"]
    assert table(course / "out/identical.csv")[1:] == [["1", f"'{ODD_NAME}"], ["1", "ada"]]
    assert len(list((course / "out/replays").rglob("*.json"))) == 4


def test_a_gradebook_of_version_1_still_holds_its_games(course):
    shutil.copy(ROOT / "tests/samples/gradebook-v1.json", course / "out/gradebook.json")
    (course / "class" / f"{ODD_NAME}.py").unlink()
    source = 'class A:\n    def getAction(self, state): return "East"\n'
    write_files(course, {"class/ada.zip": zipped({"agent.py": source})})
    assert "2 games, of which 2 are already played" in grade(course, "--seed", 7).output
    assert table(course / "out/marks.csv")[1] == ["ada", "3.5", "3.5"]


def test_crashing_while_ahead_earns_less_than_playing_on_and_losing():
    task = read_rubric(ROOT / "examples/rubric.toml")[0]._replace(marks=[Mark(mean_score=500, points=1)])

    def points(*games):
        rows = [
            Row(seed=1, outcome=end, score=score, moves=9, ms_per_move=1, stats={}) for end, score in games
        ]
        return TaskResult(task, rows).points

    assert points(("win", 1200), ("loss", -200)) == 1
    assert [points(("win", 1200), (fault, 300)) for fault in ("crash", "timeout", "illegal")] == [0, 0, 0]


def test_without_confinement_it_needs_trust(course, monkeypatch):
    monkeypatch.setattr(confinement, "is_available", lambda: False)
    with pytest.raises(InputError, match="--trust"):
        grade(course)


def test_an_opponent_that_does_not_load_is_refused_rather_than_beaten(course):
    rubric = RUBRIC.replace("pacman", "tictactoe").replace('settings = { layout = "corridor.lay" }', "")
    write_files(course, {"rubric.toml": f'{rubric}opponent = "rival.toml"', "rival.toml": "game = 2048"})
    with pytest.raises(InputError, match=r"the opponent rival\.toml does not load"):
        grade(course)


def test_no_student_can_play_the_solution_or_a_classmates_program(tmp_path):
    if not confinement.is_available():
        pytest.skip("this system cannot confine agents")
    bot = 'import sys\nfor _ in sys.stdin: print(\'{"action": "right"}\', flush=True)'
    command = 'game = "pacman"\ncommand = ["python", "cy-bot.py"]'
    files = {
        "rubric.toml": RUBRIC,
        "corridor.lay": "%%%%%\n%P..%\n%%%%%\n",
        "class/_solution.py": WINNER,
        "class/_helper.py": 'WAY = "right"',
        "class/ada.py": agent_source("return _helper.WAY", top="import _helper", game="pacman"),
        "class/bo.py": agent_source('return "right"', top="import _solution", game="pacman"),
        "class/cy-bot.py": bot,
        "class/cy.toml": command,
        "class/di.toml": command,
    }
    grade(write_files(tmp_path, files))
    totals = {row[0]: row[-1] for row in table(tmp_path / "out" / "marks.csv")[1:]}
    assert totals == {"ada": "3.5", "bo": "0", "cy": "3.5", "di": "0"}


def test_a_student_grades_their_own_file(course):
    (course / "mine.py").write_text(WINNER)
    invoke("grade", course / "rubric.toml", course / "mine.py", "--out", course / "own", "--jobs", 1)
    assert table(course / "own" / "marks.csv")[1:] == [["mine", "3.5", "3.5"]]
