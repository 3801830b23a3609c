import time
from contextlib import closing
from functools import partial
from random import Random

import pytest
from scipy.stats import spearmanr

from ai.ladder import schedule
from ai.ladder.schedule import Schedule
from ai.ladder.standings import standings
from ai.ladder.terms import Finished, Progress, Result, Standing, conditions_of, yardsticks_of
from ai.registry import agents_of
from games.registry import MODULES
from games.replay import read_replay
from server.storage import ladders
from server.storage.database import Database
from server.web.api_models import LadderReply
from tests.support.arena import write_agent
from tests.support.jobs import PROMPT_WORKERS, workers_running
from tests.support.server import Server, wait_for

DUEL = conditions_of("tictactoe")
ladder_workers = partial(workers_running, "ai.ladder.session")


def result(version, opponent=None, score=0, outcome="loss", forfeit=False, seconds=0.01):
    return Result(version, opponent, outcome, forfeit, score, 9, seconds)


def play_until_settled(strengths, rng):
    """Returns the standings and the games of a ladder whose agents have these true ratings."""
    results, found = [], {}
    while pairing := Schedule(list(strengths), results, found).next_pairing(2, ()):
        chance = 1 / (1 + 10 ** ((strengths[pairing.opponent] - strengths[pairing.version]) / 400))
        results += [result(*pairing, score=rng.random() < chance) for _ in range(20)]
        found = standings(DUEL, results, ["0"])
    return found, results


def test_it_finds_the_true_order_mostly_from_games_between_neighbours():
    found, results = play_until_settled({str(number): 100 * number for number in range(10)}, Random(1))
    assert spearmanr([found[str(number)].value for number in range(10)], range(10)).statistic > 0.95
    assert found["0"].value == pytest.approx(1500)
    gaps = [abs(int(each.version) - int(each.opponent)) for each in results]
    assert sum(gaps) / len(gaps) < 3  # In a round robin it is 3.7.
    assert len(results) <= 10 * schedule.MAX_GAMES


def test_it_rests_once_the_intervals_are_apart_and_wakes_for_a_newcomer():
    results = [
        result(name, score=base + game % 3) for name, base in [("a", 0), ("b", 9)] for game in range(20)
    ]
    found = standings(conditions_of("snake"), results, [])
    assert Schedule(["a", "b"], results, found).next_pairing(1, ()) is None
    assert Schedule(["a", "b", "new"], results, found).next_pairing(1, ()) == ("new", None)
    assert Schedule(["a", "b", "new"], results, found).next_pairing(1, ["new"]) is None


def test_a_slow_agent_waits_its_turn_and_is_not_played_for_ever():
    level = dict.fromkeys(["slow", "quick", "endless"], Standing(1, 0, 2, 20, 0))
    results = [result(name, seconds=each) for name, each in zip(level, (5, 1, 100), strict=True)] * 20
    assert Schedule(list(level), results, level).unsettled() == ["quick", "slow"]


def test_a_fault_never_pays():
    results = [result("honest", score=-400), result("crash", score=17, outcome="crash")] * 2
    found = standings(conditions_of("pacman"), results, [])
    assert found["crash"].value < found["honest"].value == -400
    assert (found["crash"].faults, found["honest"].faults) == (2, 0)

    found = standings(DUEL, [result("honest", "crash", 1, "win", forfeit=True)] * 2, [])
    assert found["crash"].value < found["honest"].value and found["crash"].faults == 2


@pytest.mark.parametrize("game", MODULES)
def test_every_game_has_yardsticks(game):
    assert {"random"} < set(yardsticks_of(game)) <= set(agents_of(game))


def test_old_versions_give_up_their_games_and_keep_their_standing(database_place, monkeypatch):
    monkeypatch.setattr(ladders, "REPLACED_VERSIONS_KEPT", 1)
    standing = Standing(1, 0, 2, 2, 0)
    with closing(Database(database_place)) as database:
        for present in ({"ada": "v1", "away": "a1"}, {"ada": "v2"}, {"ada": "v3"}, {"ada": "v2"}):
            versions = database.run(partial(ladders.enter_versions, game="snake", present=present))
            played = [Finished("snake", result(key), b"") for key in present.values()]
            progress = Progress(played, dict.fromkeys(present.values(), standing), [])
            database.run(partial(ladders.save_progress, progress=progress))
        kept = database.run(partial(ladders.load_results, game="snake"))
    assert [(each.id, each.standing) for each in versions] == [
        (key, standing) for key in ("v1", "a1", "v3", "v2")
    ]
    assert sorted(each.version for each in kept) == ["a1", "v2", "v2", "v3"]


def test_without_a_folder_it_is_empty_and_has_no_worker(visitor, arcade):
    assert visitor.get("/api/v1/ladders/2048").json() == {"agents": []}
    assert visitor.get("/api/v1/ladders/chess").status_code == visitor.get("/ladder/chess").status_code == 404
    assert not ladder_workers(arcade)


def test_a_ladder_settles_rests_follows_a_changed_file_and_outlasts_a_restart(tmp_path):
    def settled(version):
        time.sleep(0.2)
        table = visitor.get("/app/ladders/snake").json()
        places = {each["agent"]: each for each in table["agents"]}
        return table["settled"] and places.get("ada", {}).get("version") == version and places

    ada = write_agent(
        tmp_path / "agents" / "ada.py", "print('my secret')\nraise KeyError('my secret')", game="snake"
    )
    (ada.parent / "bob.py").write_text("my secret (")
    with Server(tmp_path, agents=ada.parent, prelude=PROMPT_WORKERS) as server:
        visitor = server.visitor()
        assert len(wait_for(lambda: ladder_workers(server))) == 1
        first = wait_for(lambda: settled(1))
        assert (first["hamiltonian"]["rank"], first["ada"]["rank"]) == (1, 3)
        assert first["ada"]["faults"] == first["ada"]["games"] >= schedule.MIN_GAMES
        assert visitor.get("/app/ladders/snake").json()["broken"] == ["bob"]
        for path in ("/app/ladders/snake", "/app/ladders/snake/agents/ada"):
            assert "secret" not in visitor.get(path).text

        write_agent(ada, "raise KeyError", game="snake")
        assert wait_for(lambda: settled(2))["hamiltonian"] == first["hamiltonian"]
        wait_for(lambda: not ladder_workers(server))
        ranking = LadderReply(**visitor.get("/api/v1/ladders/snake").json())
        assert [each.agent for each in ranking.agents] == ["hamiltonian", "random", "ada"]

        server.stop()
        ada.touch()
        server.start()
        assert LadderReply(**visitor.get("/api/v1/ladders/snake").json()) == ranking
        history = visitor.get("/app/ladders/snake/agents/ada").json()
        games = history["games"]
        assert (counts := [each["standing"]["games"] for each in history["versions"]])[0] == first["ada"][
            "games"
        ]
        while history["more"]:
            history = visitor.get("/app/ladders/snake/agents/ada", params={"before": history["more"]}).json()
            games += history["games"]
        assert [game["version"] for game in games] == [2] * counts[1] + [1] * counts[0]

        game = visitor.get("/app/ladders/snake/agents/random").json()["games"][0]
        match = read_replay(visitor.get(f"/app/replays/{game['replay']}").content)
        assert (match.rules.score(match.state), match.index) == (game["score"], game["moves"])
    assert "The ladder stopped" not in server.log
