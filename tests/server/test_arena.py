import signal
import sys

import pytest

from games.replay import read_replay
from server.storage import arena_runs
from server.storage.arena_runs import Run, run_to_forget
from tests.support.arena import bench, untimed, write_agent
from tests.support.jobs import NO_LADDER, PROMPT_WORKERS, workers_running
from tests.support.server import Server, is_running, wait_for

RUNS = "/app/arena/runs"
ENDLESS = {"game": "2048", "agents": ["random", "slow"], "games": 3}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    agents = tmp_path_factory.mktemp("agents")
    write_agent(agents / "slow.py", "time.sleep(5)\nreturn turn.actions[0]")
    write_agent(agents / "faulty.py", "print('my secret')\nraise ValueError('<img src=x>')")
    return agents


@pytest.fixture(scope="module")
def server(tmp_path_factory, folder):
    prelude = NO_LADDER + PROMPT_WORKERS
    with Server(tmp_path_factory.mktemp("server"), agents=folder, prelude=prelude) as started:
        yield started


def start(visitor, order):
    """The run's path, once the server has read the agents that it names."""
    reply = wait_for(lambda: visitor.post(RUNS, json=order))
    return f"{RUNS}/{reply.json()['id']}"


def status_when(visitor, run, condition):
    return wait_for(lambda: condition(status := visitor.get(run).json()) and status)


@pytest.fixture(scope="module")
def ended(server):
    """The visitor who started a run that has ended, and its path."""
    visitor = server.visitor()
    run = start(
        visitor, {"game": "2048", "agents": ["random", "faulty"], "games": 3, "seed": 8, "max_moves": 50}
    )
    status_when(visitor, run, lambda status: not status["running"])
    return visitor, run


def test_it_gives_the_command_lines_results_and_keeps_the_servers_paths_to_itself(ended, folder, tmp_path):
    visitor, run = ended
    status = visitor.get(run).json()
    assert (status["finished"], status["notice"], status["downloads"]) == (6, None, ["json", "csv", "html"])
    assert "&lt;img src=x&gt;" in status["report"] and "<img" not in status["report"]
    assert visitor.get(run, params={"seen": status["edition"]}).json()["report"] is None

    files = {kind: visitor.get(f"{run}/results.{kind}") for kind in status["downloads"]}
    for reply in files.values():
        assert reply.headers["Content-Disposition"].startswith("attachment")
        assert "faulty.py" in reply.text and folder.name not in reply.text
    local = bench(tmp_path / "r.json", "2048", ["random"], "--games", 3, "--seed", 8, "--max-moves", 50)
    name, games = untimed(files["json"].json())[0][0]
    assert (name, [game | {"replay": None} for game in games]) == untimed(local)[0][0]
    assert visitor.get(f"{run}/results.py").status_code == 404


def test_only_its_owner_sees_what_an_agent_printed_or_raised(server, ended):
    (owner, run), other = ended, server.visitor()
    assert "my secret" in owner.get(f"{run}/results.json").text
    for path in ("", "/games/1", "/results.json", "/results.csv", "/results.html"):
        text = other.get(run + path).text
        assert "crash" in text and not any(word in text for word in ("my secret", "img src", "Traceback"))
    assert other.get(RUNS).json() == {"runs": []}
    assert other.delete(run).status_code == 403


def test_from_another_machine_even_its_owner_needs_the_hosts_key_to_see_that(server, ended):
    (owner, run), afar = ended, {"X-Forwarded-For": "192.0.2.7"}
    assert "my secret" not in owner.get(f"{run}/results.json", headers=afar).text
    assert "img src" not in owner.get(run, headers=afar).text
    (host := server.visitor()).get(server.host_link)
    assert "my secret" in host.get(f"{run}/results.json", headers=afar).text


def test_every_game_has_its_replay(server, ended):
    visitor, run = server.visitor(), ended[1]
    listed = [game for agent in (0, 1) for game in visitor.get(f"{run}/games/{agent}").json()["games"]]
    filed = [game for agent in visitor.get(f"{run}/results.json").json()["agents"] for game in agent["games"]]
    assert [game["replay"] for game in filed] == [server.url + game["replay"] for game in listed]
    assert len({game["replay"] for game in listed}) == 6

    key = listed[1]["replay"].removeprefix("/replay/")
    match = read_replay(visitor.get(f"/app/replays/{key}").content)
    assert (match.seed, match.state.score) == (9, listed[1]["score"])
    assert visitor.play("2048", replay=key).frame["length"] == 50
    assert visitor.get(f"/replay/{key[:-1]}x").status_code == 404


def test_the_visitor_who_holds_the_most_gives_up_a_run(monkeypatch):
    runs = [
        Run(visitor=visitor, request={}, total=1, finished=1, started=number, size=size, running=running)
        for number, (visitor, size, running) in enumerate(
            [("a", 1, False), ("b", 1, True), ("b", 1, False), ("b", 1, False), ("c", 9, False)]
        )
    ]
    assert run_to_forget(runs) is None
    monkeypatch.setattr(arena_runs, "MAX_RUNS", 3)
    assert run_to_forget(runs) is runs[2]
    monkeypatch.setattr(arena_runs, "MAX_BYTES", 10)
    assert run_to_forget(runs) is runs[4]


@pytest.mark.parametrize(
    "change",
    [
        {"agents": ["examples/corner.py"]},
        {"agents": ["examples"]},
        {"agents": ["{url}/api/v1/games/2048/move"]},
        {"agents": ["champion:weights=pyproject.toml"]},
        {"game": "tictactoe", "opponent": "examples/corner.py"},
        {"game": "pacman", "settings": {"layout": "games/pacman/mazes/small.lay"}},
        {"start": "position.json"},
        {"agents": []},
        {"agents": ["random"] * 121},
        {"agents": ["random"] * 21, "games": 1000},
        {"games": 1001},
        {"round_robin": True},
        {"game": "tictactoe", "agents": ["random", "random"], "round_robin": True},
    ],
    ids=lambda change: str(change)[:60],
)
def test_an_order_can_name_no_file_or_url_and_is_bounded(server, change):
    order = {"game": "2048", "agents": ["random"], "games": 1, **change}
    order["agents"] = [agent.format(url=server.url) for agent in order["agents"]]
    reply = server.visitor().post(RUNS, json=order)
    assert reply.status_code == 400 and reply.json()["error"]


def test_games_can_start_in_an_uploaded_maze(server):
    visitor = server.visitor()
    stored = visitor.post("/app/games/pacman/files", data=b"%%%%\n%P.%\n%%%%\n").json()["id"]
    maze = {"position": stored, "position_name": "Zoë's <b>.lay"}
    run = start(visitor, {"game": "pacman", "agents": ["expectimax"], "games": 1, **maze})
    assert (
        "Zoë&#39;s &lt;b&gt;.lay" in status_when(visitor, run, lambda status: not status["running"])["report"]
    )
    (game,) = visitor.get(f"{run}/results.json").json()["agents"][0]["games"]
    assert (game["outcome"], game["score"]) == ("win", 509)

    replay = game["replay"].removeprefix(server.url)
    assert visitor.get(replay).ok and visitor.delete(run).ok
    assert visitor.get(run).status_code == visitor.get(replay).status_code == 404


def test_a_run_goes_on_after_a_restart_and_only_its_owner_cancels_it(server, ended):
    owner, other = server.visitor(), server.visitor()
    run = start(owner, ENDLESS)
    wait_for(lambda: len(owner.get(f"{run}/games/0").json()["games"]) == 3)
    status_when(owner, run, lambda status: status["edition"])
    ended_before = ended[0].get(ended[1]).json()
    (worker,) = workers_running("server.jobs.arena_worker", server)
    depth = 3 if sys.platform == "linux" else 2  # A referee, on Linux a fork server, and the slow agent.
    family = wait_for(lambda: len(below := worker.children(recursive=True)) >= depth and [worker, *below])
    assert {process.nice() for process in family} == {worker.nice()}
    server.stop(signal.SIGKILL)
    wait_for(lambda: not any(map(is_running, family)))
    server.start()
    assert ended[0].get(ended[1]).json() == ended_before
    assert [(f"{RUNS}/{each['id']}", each["running"]) for each in owner.get(RUNS).json()["runs"]] == [
        (run, True)
    ]
    wait_for(lambda: workers_running("server.jobs.arena_worker", server))

    assert owner.post(RUNS, json=ENDLESS).status_code == 429
    assert owner.get(f"{run}/results.json").status_code == 404
    assert other.post(f"{run}/cancel").status_code == 403
    assert run.rpartition("/")[2] in owner.get("/arena").text

    owner.post(f"{run}/cancel")
    assert status_when(owner, run, lambda status: not status["running"])["notice"] == "Cancelled."
    results = owner.get(f"{run}/results.json").json()
    assert (results["complete"], [len(agent["games"]) for agent in results["agents"]]) == (False, [3, 0])


@pytest.mark.skipif(sys.platform == "win32", reason="it uses POSIX priorities")
def test_runs_and_ladders_have_the_lowest_priority(tmp_path, folder):
    with Server(tmp_path, agents=folder) as server:
        start(server.visitor(), ENDLESS)
        for module in ("server.jobs.arena_worker", "ai.ladder.session"):
            wait_for(lambda module=module: [each.nice() for each in workers_running(module, server)] == [19])
