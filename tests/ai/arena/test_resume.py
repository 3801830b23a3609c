import json
import shutil
import signal
import subprocess
import sys

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ai.arena.command_line import command_line_plan
from ai.arena.report import to_html
from ai.arena.results import Results, to_json
from games.errors import InputError
from tests.support.arena import (
    FIRST_MOVE,
    bench,
    games_saved,
    read_results,
    untimed,
    write_agent,
)
from tests.support.command import ROOT, command_line, invoke
from tests.support.damage import damaged_document
from tests.support.examples import examples
from tests.support.server import is_running, wait_for

SAMPLE = ROOT / "tests" / "samples" / "results-v1.json"
"""Four games of tic-tac-toe each, for `hard` and `random`."""


@pytest.fixture
def sample(tmp_path):
    return shutil.copy(SAMPLE, tmp_path / "r.json")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these signals")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_a_stopped_run_keeps_its_games_and_leaves_no_process(tmp_path, stop):
    path, gate, stuck = tmp_path / "r.json", tmp_path / "gate", tmp_path / "stuck"
    decide = f"""
        if os.path.exists({str(gate)!r}):
            subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
            open({str(stuck)!r}, "w").close()
            time.sleep(600)
        {FIRST_MOVE}
    """
    agents = ["random", write_agent(tmp_path / "a.py", decide, "import subprocess")]
    options = "--games", 3, "--move-timeout", 600, "--trust"
    gate.touch()
    line = command_line(
        "bench", "2048", "--agent", agents[0], "--agent", agents[1], "--json", path, "--jobs", 1, *options
    )
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as run:
        try:
            wait_for(lambda: stuck.exists() and games_saved(path) == 3)
            family = psutil.Process(run.pid).children(recursive=True)
            run.send_signal(getattr(signal, stop))
            _, errors = run.communicate(timeout=120)
        finally:
            run.kill()
    assert len(family) >= 3
    wait_for(lambda: not any(map(is_running, family)))
    if stop == "SIGINT":
        assert (run.returncode, errors) == (
            130,
            "Stopped after 3 of 6 games. Add --resume to play the rest.\n",
        )

    kept = read_results(path)
    assert (kept["complete"], games_saved(path)) == (False, 3)
    gate.unlink()
    resumed = bench(path, "2048", agents, *options, "--resume")
    assert resumed["agents"][0]["games"] == kept["agents"][0]["games"]
    assert untimed(resumed) == untimed(bench(path, "2048", agents, *options))


def test_the_sample_can_be_continued_with_more_games_and_agents(sample):
    resumed = bench(sample, "tictactoe", ["easy", "random", "hard"], "--games", 6, "--resume")
    assert [len(agent["games"]) for agent in resumed["agents"]] == [6, 6, 6]
    assert resumed["agents"][2]["games"][:4] == read_results(SAMPLE)["agents"][0]["games"]


def test_without_resume_the_earlier_files_are_kept_under_numbered_names(sample, tmp_path):
    line = "bench", "2048", "--agent", "random", "--json", sample, "--csv", tmp_path / "r.csv", "--jobs", 1
    said = [invoke(*line, "--games", games).stderr for games in (1, 2)]
    assert said[0] == f"Kept the earlier {sample} as {tmp_path / 'r.1.json'}.\n"
    assert "r.2.json" in said[1] and "r.1.csv" in said[1]
    assert (tmp_path / "r.1.json").read_bytes() == SAMPLE.read_bytes()
    assert [games_saved(tmp_path / name) for name in ("r.2.json", "r.json")] == [1, 2]
    assert len((tmp_path / "r.1.csv").read_text().splitlines()) == 2


def test_a_secret_seed_is_printed_at_the_end_and_resumed_from_the_file(tmp_path):
    path = tmp_path / "r.json"
    line = "bench", "2048", "--agent", "random", "--json", path, "--seed", "secret", "--jobs", 1
    said = invoke(*line, "--games", 1).stdout
    first = read_results(path)
    assert f"--seed {first['seed']} " in said.splitlines()[-1]
    invoke(*line, "--games", 2, "--resume")
    assert read_results(path)["agents"][0]["games"][0] == first["agents"][0]["games"][0]
    invoke(*line, "--games", 1)
    assert read_results(path)["seed"] != first["seed"]


def test_an_agent_whose_code_has_changed_starts_again(tmp_path):
    agent = write_agent(tmp_path / "a.py", "return turn.actions[_helper.INDEX]", "import _helper")
    (tmp_path / "_helper.py").write_text("INDEX = 9")
    outcomes = [bench(tmp_path / "r.json", "2048", [agent], "--games", 1, "--resume")]
    (tmp_path / "_helper.py").write_text("INDEX = 0")
    outcomes.append(bench(tmp_path / "r.json", "2048", [agent], "--games", 1, "--resume"))
    assert [each["agents"][0]["games"][0]["outcome"] for each in outcomes] == ["crash", "loss"]
    assert read_results(tmp_path / "r.1.json") == outcomes[0]


@pytest.mark.parametrize(
    ("game", "agents", "options", "message"),
    [
        ("ultimate", ["hard", "random"], [], "game 'tictactoe', not 'ultimate'"),
        ("tictactoe", ["hard", "random"], ["--seed", 2], "seed 1, not 2"),
        ("tictactoe", ["hard", "random"], ["--set", "first=O"], "first 'X', not 'O'"),
        ("tictactoe", ["hard", "random"], ["--opponent", "easy"], "opponent 'random', not 'easy'"),
        ("tictactoe", ["hard", "random"], ["--max-moves", 5], "max_moves None, not 5"),
        ("tictactoe", ["hard", "random"], ["--games", 3], "games beyond --games 3"),
        ("tictactoe", ["hard"], [], "games of random, which this run leaves out"),
    ],
)
def test_another_bench_is_not_mixed_in(sample, game, agents, options, message):
    with pytest.raises(InputError, match=message):
        bench(sample, game, agents, *options, "--resume")
    assert sample.read_bytes() == SAMPLE.read_bytes()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SAMPLE.read_text()[:500], "not valid JSON"),
        ("[]", "not a results file"),
        (SAMPLE.read_text().replace('"version": 1', '"version": 3'), "Upgrade"),
        (SAMPLE.read_text().replace('"score": 1,', '"score": 2,'), "scores 0, 0.5 or 1, and it holds 2"),
    ],
    ids=["cut", "foreign", "newer", "impossible"],
)
def test_a_file_that_cannot_be_continued_is_left_alone(sample, text, message):
    sample.write_text(text)
    with pytest.raises(InputError, match=message):
        bench(sample, "tictactoe", ["hard", "random"], "--resume")
    assert sample.read_text() == text


@examples(25)
@given(data=st.data())
def test_a_damaged_file_is_refused_or_usable(tmp_path_factory, data):
    document = read_results(SAMPLE)
    document["agents"][0]["games"] = data.draw(damaged_document(document["agents"][0]["games"]))
    path = tmp_path_factory.getbasetemp() / "damaged.json"
    path.write_text(json.dumps(document))
    results = Results(command_line_plan("tictactoe", ["hard", "random"], None, {}, None, 4))
    try:
        results.resume(path)
    except InputError as error:
        assert "cannot resume" in str(error)
    else:
        assert to_json(summed := results.document()) and to_html(summed)
