import signal
import sys

import psutil
import pytest

from tests.support.arena import bench, untimed, write_agent
from tests.support.server import Server, is_running, wait_for

RUNS = "/app/arena/runs"
ENDLESS = {"game": "2048", "agents": ["random", "slow"], "games": 3}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    agents = tmp_path_factory.mktemp("agents")
    write_agent(agents / "slow.py", "time.sleep(5)\nreturn turn.actions[0]")
    write_agent(agents / "faulty.py", "raise ValueError('<img src=x>')")
    return agents


@pytest.fixture(scope="module")
def server(tmp_path_factory, folder):
    with Server(tmp_path_factory.mktemp("server"), agents=folder) as started:
        yield started


def start(visitor, order):
    """The run's path, once the server has read the agents that it names."""
    reply = wait_for(lambda: visitor.post(RUNS, json=order))
    return f"{RUNS}/{reply.json()['id']}"


def status_when(visitor, run, condition):
    return wait_for(lambda: condition(status := visitor.get(run).json()) and status)


def test_it_gives_the_command_lines_results_and_keeps_the_servers_paths_to_itself(server, folder, tmp_path):
    visitor = server.visitor()
    run = start(
        visitor, {"game": "2048", "agents": ["random", "faulty"], "games": 3, "seed": 8, "max_moves": 50}
    )
    status = status_when(visitor, run, lambda status: not status["running"])
    assert (status["finished"], status["notice"], status["downloads"]) == (6, None, ["json", "csv", "html"])
    assert "&lt;img src=x&gt;" in status["report"] and "<img" not in status["report"]
    assert visitor.get(run, params={"seen": status["edition"]}).json()["report"] is None

    files = {kind: visitor.get(f"{run}/results.{kind}") for kind in status["downloads"]}
    for reply in files.values():
        assert reply.headers["Content-Disposition"].startswith("attachment")
        assert "faulty.py" in reply.text and folder.name not in reply.text
    local = bench(tmp_path / "r.json", "2048", ["random"], "--games", 3, "--seed", 8, "--max-moves", 50)
    assert untimed(files["json"].json())[0][0] == untimed(local)[0][0]
    assert visitor.get(f"{run}/results.py").status_code == 404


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
        {"agents": ["random"] * 9},
        {"games": 1001},
    ],
    ids=str,
)
def test_an_order_can_name_no_file_or_url_and_is_bounded(server, change):
    order = {"game": "2048", "agents": ["random"], "games": 1, **change}
    order["agents"] = [agent.format(url=server.url) for agent in order["agents"]]
    reply = server.visitor().post(RUNS, json=order)
    assert reply.status_code == 400 and reply.json()["error"]


def test_games_can_start_in_an_uploaded_maze(server):
    visitor = server.visitor()
    stored = visitor.post("/app/games/pacman/files", data=b"%%%%\n%P.%\n%%%%\n").json()["id"]
    run = start(visitor, {"game": "pacman", "agents": ["expectimax"], "games": 1, "position": stored})
    status_when(visitor, run, lambda status: not status["running"])
    (game,) = visitor.get(f"{run}/results.json").json()["agents"][0]["games"]
    assert (game["outcome"], game["score"]) == ("win", 509)


def test_only_its_owner_cancels_a_run_which_keeps_its_games(server):
    owner, other = server.visitor(), server.visitor()
    run = start(owner, ENDLESS)
    status_when(owner, run, lambda status: status["finished"] == 3)
    assert owner.post(RUNS, json=ENDLESS).status_code == 429
    assert owner.get(f"{run}/results.json").status_code == 404
    assert other.post(f"{run}/cancel").status_code == 403
    assert run.rpartition("/")[2] in owner.get("/arena").text

    owner.post(f"{run}/cancel")
    assert status_when(owner, run, lambda status: not status["running"])["notice"] == "Cancelled."
    results = owner.get(f"{run}/results.json").json()
    assert (results["complete"], [len(agent["games"]) for agent in results["agents"]]) == (False, [3, 0])


@pytest.mark.skipif(sys.platform == "win32", reason="it uses POSIX priorities and signals")
def test_a_run_has_the_lowest_priority_and_dies_with_the_server(tmp_path):
    pid = tmp_path / "pid"
    write_agent(tmp_path / "slow.py", f"open({str(pid)!r}, 'w').write(str(os.getpid()))\ntime.sleep(600)")
    with Server(tmp_path, "--trust", agents=tmp_path) as server:
        start(server.visitor(), {**ENDLESS, "agents": ["slow"], "games": 100})
        agent = psutil.Process(int(wait_for(lambda: pid.exists() and pid.read_text())))
        family = [agent, *agent.parents()[: 3 if sys.platform == "linux" else 2]]
        assert {process.nice() for process in family} == {19}
        server.stop(signal.SIGKILL)
    wait_for(lambda: not any(map(is_running, family)))
