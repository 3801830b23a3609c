import shutil
from pathlib import Path

import pytest

from ai.arena.command_line import command_line_plan
from ai.arena.cross_table import cross_table
from ai.arena.report import to_html
from ai.arena.results import Results
from ai.arena.terminal import show
from games.errors import InputError
from games.registry import rules
from games.replay import read_replay
from tests.support.arena import bench, read_results, write_agent
from tests.support.command import ROOT

SAMPLE = ROOT / "tests" / "samples" / "results-v2.json"
"""A round robin of tic-tac-toe, with two games a pair, among these."""
AGENTS = ["random", "hard", "easy"]


def round_robin(path, agents, games, *options):
    return bench(path, "tictactoe", agents, "--round-robin", "--games", games, *options)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("round-robin")
    return round_robin(folder / "r.json", AGENTS, 12, "--replays", folder)


@pytest.fixture
def sample(tmp_path):
    return shutil.copy(SAMPLE, tmp_path / "r.json")


def test_each_pair_plays_each_opening_from_both_seats(played):
    assert [agent["agent"] for agent in played["agents"]] == AGENTS
    assert (played["complete"], played["games_per_agent"]) == (True, 24)
    openings, files = set(), set()
    for agent in played["agents"]:
        assert {(game["opponent"], game["seed"], game["seat"]) for game in agent["games"]} == {
            (rival, seed, seat)
            for rival in set(AGENTS) - {agent["agent"]}
            for seed in range(1, 7)
            for seat in "XO"
        }
        for game in agent["games"]:
            match = read_replay(Path(game["replay"]).read_bytes())
            assert game["score"] == {None: 0.5, game["seat"]: 1}.get(
                rules("tictactoe").winner(match.state), 0
            )
            openings.add((game["seed"], match.actions[0]))
            files.add(game["replay"])
    assert (len(openings), len(files)) == (6, 36)


def test_the_unbeaten_agent_leads_the_ranking_and_the_cross_table(played, capsys):
    leader = played["ranking"][0]
    assert (leader["agent"], leader["rank"]) == ("hard", 1)
    assert 1500 < leader["low"] < leader["rating"] < leader["high"] < 2500
    lines = cross_table(played)
    assert [line.agent for line in lines] == [entry["agent"] for entry in played["ranking"]]
    assert lines[0].cells[0] is None
    assert lines[0].cells[1].points == 12 - lines[1].cells[0].points > 6
    show(played)
    for text in (capsys.readouterr().out, to_html(played).decode()):
        assert "12 games a pair" in text and "each row took" in text and f"{leader['rating']:,.0f} ±" in text


def test_the_sample_is_continued_in_another_order_with_more_games(played, sample):
    earlier = read_results(SAMPLE)["agents"][0]["games"]
    resumed = round_robin(sample, AGENTS[::-1], 12, "--resume")
    assert all(game in resumed["agents"][2]["games"] for game in earlier)
    assert resumed["ranking"] == [pytest.approx(entry) for entry in played["ranking"]]


def test_a_round_robin_is_not_continued_as_a_plain_bench(sample):
    with pytest.raises(InputError, match="played with --round-robin"):
        bench(sample, "tictactoe", AGENTS, "--resume")


def test_an_unfinished_round_robin_is_rated_but_not_tested(sample):
    results = Results(
        command_line_plan("tictactoe", [*AGENTS, "medium"], None, {}, None, 2, round_robin=True)
    )
    results.resume(sample)
    assert (results.finished, results.total) == (6, 12)
    document = results.document()
    assert (len(document["ranking"]), document["comparison"]["pairs"]) == (3, [])
    assert "From 6 of 12 games" in to_html(document).decode()


def test_files_that_do_not_load_beat_nobody_and_a_mended_one_plays_again(tmp_path):
    path = tmp_path / "r.json"
    files = [write_agent(tmp_path / f"{name}.py", top="import nothing", game="tictactoe") for name in "ab"]
    agents = [*files, "random", "easy"]
    broken = round_robin(path, agents, 1, "--resume")
    assert [agent["summary"]["outcomes"] for agent in broken["agents"][:2]] == [{"crash": 3}] * 2
    assert [entry["rank"] for entry in broken["ranking"]] == [1, 2, 3, 3]

    write_agent(files[1], game="tictactoe")
    mended = round_robin(path, agents, 1, "--resume")
    before, after = (results["agents"][2]["games"] for results in (broken, mended))
    assert [game["forfeit"] for game in before + after] == [True, True, False, True, False, False]
    assert after[2] == before[2]
    assert (mended["ranking"][-1]["agent"], mended["ranking"][-1]["rank"]) == (str(files[0]), 4)


def test_the_time_limit_holds_both_sides(tmp_path):
    results = round_robin(tmp_path / "r.json", ["random", "easy"], 2, "--move-timeout", 1e-9)
    assert [agent["summary"]["outcomes"] for agent in results["agents"]] == [{"timeout": 1, "win": 1}] * 2


def test_an_agent_has_fresh_luck_against_each_rival(tmp_path):
    clones = [f"mcts:simulations={count}" for count in ("1", "01", "001")]
    results = round_robin(tmp_path / "r.json", clones, 8)
    lengths = {
        tuple(game["moves"] for game in sorted(games, key=lambda game: (game["seed"], game["seat"])))
        for games in (results["agents"][0]["games"][:8], results["agents"][0]["games"][8:])
    }
    assert len(lengths) == 2
