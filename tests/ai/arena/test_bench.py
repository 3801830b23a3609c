import json
from pathlib import Path

import pytest

from ai.player import play_match
from ai.random_agent import RandomAgent
from games.errors import InputError
from games.registry import rules
from games.replay import read_replay
from tests.support.arena import bench, untimed, write_agent
from tests.support.command import invoke, pentacade

MAZE = "%%%%%%\r\n%P...%\r\n%%%%%%\r\n"


@pytest.fixture(autouse=True)
def _work_apart(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def games_of(results, index=0):
    return results["agents"][index]["games"]


def replay_of(game):
    return read_replay(Path(game["replay"]).read_bytes())


def test_the_command_from_a_folder_that_holds_a_random_py(tmp_path):
    write_agent(tmp_path / "random.py")
    outputs = "--json", "out/r.json", "--csv", "r.csv", "--html", "r.html"
    done = pentacade(
        "bench", "2048", "--agent", "random", "--agent", "random.py", "--games", 3, *outputs, cwd=tmp_path
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert "max tile" in done.stdout and "ANOVA" in done.stdout and "3 loss" in done.stdout
    results = json.loads(Path("out/r.json").read_text())
    assert (results["game"], results["settings"], results["complete"]) == ("2048", {}, True)
    assert [agent["agent"] for agent in results["agents"]] == ["random", "random.py"]
    assert set(games_of(results)[0]) == {
        "seed",
        "score",
        "moves",
        "ms_per_move",
        "stats",
        "replay",
        "outcome",
    }
    assert len(Path("r.csv").read_text().splitlines()) == 7
    assert results["comparison"]["sentences"][0] in Path("r.html").read_text().replace("&lt;", "<")


def test_a_seed_gives_the_same_game_as_anywhere_else():
    games = games_of(
        bench("r.json", "2048", ["random"], "--games", 3, "--seed", 2**53 - 2, "--replays", "kept")
    )
    assert [game["seed"] for game in games] == [2**53 - 2, 2**53 - 1, 0]
    for game in games:
        match = play_match(rules("2048"), RandomAgent(), seed=game["seed"])
        assert (game["score"], game["moves"]) == (match.state.score, len(match.actions))
        assert replay_of(game).actions == match.actions


def test_results_do_not_depend_on_jobs_even_for_careless_agents(tmp_path):
    (tmp_path / "_tally.py").write_text("calls = []")
    decide = """
        _tally.calls.append(1)
        return list(set(turn.actions))[(len(_tally.calls) + random.randrange(2)) % len(turn.actions)]
    """
    agents = ["random", write_agent(tmp_path / "careless.py", decide, "import _tally")]
    alone, shared = (
        bench("r.json", "2048", agents, "--games", 5, "--jobs", jobs, apart=jobs > 1) for jobs in (1, 3)
    )
    assert untimed(alone) == untimed(shared)
    assert {game["outcome"] for game in games_of(alone, 1)} == {"loss"}


def test_what_a_file_draws_from_numpy_as_it_loads_follows_the_seed(tmp_path):
    agent = write_agent(tmp_path / "a.py", top="import numpy\nprint(numpy.random.rand())")
    options = "--games", 2, "--max-moves", 1
    one, two = (games_of(bench("r.json", "2048", [agent], "--seed", seed, *options)) for seed in (1, 2))
    assert one[0]["output"] != one[1]["output"] == two[0]["output"]


def test_two_players_swap_seats_over_varied_openings():
    results = bench(
        "r.json", "tictactoe", ["hard", "random"], "--opponent", "hard", "--games", 12, "--replays", "kept"
    )
    perfect, weak = games_of(results), games_of(results, 1)
    assert [(game["seed"], game["seat"]) for game in weak] == [
        (seed, seat) for seed in range(1, 7) for seat in "XO"
    ]
    assert {(game["outcome"], game["score"], game["opponent"]) for game in perfect} == {("draw", 0.5, "hard")}
    openings = [replay_of(game).actions[0] for game in weak]
    assert openings[::2] == openings[1::2] and len(set(openings)) > 2
    for game in weak:
        winner = rules("tictactoe").winner(replay_of(game).state)
        assert (game["outcome"], game["score"]) == (("loss", 0) if winner else ("draw", 0.5))
    assert {game["seat"] for game in weak if game["outcome"] == "loss"} == {"X", "O"}


def test_games_are_cut_off_at_the_limit_or_for_going_nowhere(tmp_path):
    Path("my maze.lay").write_bytes(MAZE.encode("utf-16"))
    idler = write_agent(tmp_path / "idler.py", "return 'stop'", game="pacman")
    options = "--games", 1, "--set", "layout=my maze.lay"
    stalled = bench("r.json", "pacman", [idler], *options)
    (limited,) = games_of(bench("r.json", "pacman", [idler], *options, "--max-moves", 7))
    assert stalled["settings"]["layout"] == "my maze.lay"
    assert [(game["outcome"], game["cutoff"]) for game in games_of(stalled)] == [("cutoff", "no-progress")]
    assert (limited["outcome"], limited["cutoff"], limited["moves"]) == ("cutoff", "max-moves", 7)


def test_a_start_position_brings_its_settings_and_a_file_takes_parameters(tmp_path):
    position = {"width": 4, "height": 5, "body": [[0, 1], [0, 0]], "apple": [0, 2], "moves": 50}
    Path("start.json").write_text(json.dumps(position), "utf-8-sig")
    path = write_agent(tmp_path / "a.py", "return self.way", game="snake")
    path.write_text(path.read_text() + "    way: str = param('up')\n")
    results = bench(
        "r.json", "snake", ["a.py:way=right"], "--start", "start.json", "--games", 1, "--max-moves", 1
    )
    assert (results["settings"]["width"], results["settings"]["height"]) == (4, 5)
    assert [(game["score"], game["moves"], game["stats"]) for game in games_of(results)] == [
        (1, 1, {"length": 3})
    ]


def test_a_setting_given_twice_is_refused():
    result = invoke("bench", "pacman", "--agent", "random", "--set", "layout=small", "--set", "layout=medium")
    assert result.exit_code == 2 and "layout is given twice, as 'small' and 'medium'" in result.stderr


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("chess --agent random", "unknown game"),
        ("2048 --agent nobody", "no agent 'nobody'"),
        ("2048 --agent random:depth=2", "depth"),
        ("2048 --agent gone.py", "no agent file or folder gone.py"),
        ("2048 --agent empty", "holds no agent"),
        ("2048 --agent maze.lay", "not a .py or .toml file"),
        ("2048 --agent http://", "not an agent's URL"),
        ("2048 --agent random --opponent random", "takes no opponent"),
        ("2048 --agent random --set size=5", "size"),
        ("2048 --agent random --agent minimax --round-robin", "has no round robin"),
        ("tictactoe --agent easy --round-robin", "at least two agents"),
        ("tictactoe --agent easy --agent easy --round-robin", "easy is entered more than once"),
        ("tictactoe --agent easy --agent hard --opponent easy --round-robin", "takes no opponent"),
        ("2048 --agent random --move-timeout nan", "--move-timeout"),
        ("2048 --agent random --resume", "cannot resume r.json"),
        ("2048 --agent random --start maze.lay", "maze.lay is not valid JSON"),
        ("snake --agent random --start start.json", "not a position of snake"),
        ("tictactoe --agent random --start start.json --set first=X", "brings its own settings"),
        ("tictactoe --agent random --start start.json --json start.json", "would write over"),
        ("2048 --agent random --json maze.lay/r.json", "cannot write"),
        ("2048 --agent random --json same --csv same", "would write over"),
        ("pacman --agent random --set layout=smal", "should be one of .*small.*or a file"),
        ("pacman --agent random --set layout=maze.lay", "maze.lay: maze line 2, column 3"),
        ("2048 --agent champion:weights=maze.lay", "maze.lay"),
    ],
)
def test_wrong_input_is_named_and_loses_no_earlier_results(line, message):
    Path("empty").mkdir()
    Path("maze.lay").write_text(MAZE.replace("P.", "P?"), newline="")
    Path("start.json").write_text('{"cells": "X________", "player": "O"}')
    Path("r.json").write_text("earlier")
    with pytest.raises(InputError, match=message):
        invoke("bench", "--json", "r.json", "--jobs", 1, *line.split())
    assert Path("r.json").read_text() == "earlier"
