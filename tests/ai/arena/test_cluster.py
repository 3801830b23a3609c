"""A real scheduler and two workers, on loopback."""

import json
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psutil
import pytest

from ai.arena import cluster
from ai.arena.command_line import open_executor
from games.errors import InputError
from tests.support.arena import agent_options, bench, read_results, untimed, write_agent
from tests.support.command import ROOT, pentacade
from tests.support.server import is_running, wait_for

LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


@pytest.fixture
def dask(tmp_path):
    """Starts a `dask` command, in a folder that holds neither the arcade nor the agents."""
    with ExitStack() as started:

        def start(*arguments):
            line = [sys.executable, "-P", "-m", "dask", *map(str, arguments), *LOOPBACK]
            process = started.enter_context(subprocess.Popen(line, cwd=tmp_path, stderr=subprocess.DEVNULL))
            started.callback(process.kill)
            return process

        yield start


def test_a_worker_killed_in_mid_game_changes_no_result(tmp_path, dask):
    folder, trap, caught = tmp_path / "class", tmp_path / "trap", tmp_path / "caught"
    decide = f"""
        if turn.state.moves == 5 and os.path.exists({str(trap)!r}):
            with contextlib.suppress(FileNotFoundError):
                os.remove({str(trap)!r})
                Path({str(tmp_path)!r}, "pid").write_text(str(os.getpid()))
                Path({str(caught)!r}).touch()
                time.sleep(600)
        return turn.actions[_helper.INDEX]
    """
    write_agent(folder / "good.py", decide, "import contextlib, _helper\nfrom pathlib import Path")
    write_agent(folder / "bad.py", "return 1 / 0")
    (folder / "_helper.py").write_text(
        "import pathlib\nINDEX = int(pathlib.Path(__file__).with_name('index.txt').read_text())"
    )
    (folder / "index.txt").write_text("-1")
    agents, options = ["random", folder], ("--games", 6, "--move-timeout", 600, "--trust")
    local = bench(tmp_path / "local.json", "2048", agents, *options)

    contact = tmp_path / "scheduler.json"
    dask("scheduler", "--port", 0, "--scheduler-file", contact)
    worker = (
        "worker",
        "--scheduler-file",
        contact,
        "--nthreads",
        1,
        "--no-nanny",
        "--local-directory",
        tmp_path,
    )
    workers = [dask(*worker), dask(*worker)]
    wait_for(lambda: contact.exists() and contact.read_text().endswith("}"))
    address = json.loads(contact.read_text())["address"]

    trap.touch()
    line = (
        "bench",
        "2048",
        *agent_options(agents),
        *options,
        "--cluster",
        address,
        "--json",
        tmp_path / "r.json",
    )
    with ThreadPoolExecutor() as threads:
        run = threads.submit(pentacade, *line)
        wait_for(lambda: caught.exists() or run.done())
        assert caught.exists(), run.result().stderr
        host = psutil.Process(int((tmp_path / "pid").read_text()))
        (victim,) = [each for each in workers if each.pid in [parent.pid for parent in host.parents()]]
        victim.kill()
    assert run.result().returncode == 0, run.result().stderr
    assert untimed(read_results(tmp_path / "r.json")) == untimed(local)
    assert [agent["games"][0]["outcome"] for agent in local["agents"]] == ["loss", "crash", "loss"]
    wait_for(lambda: not is_running(host))
    confined = bench(tmp_path / "confined.json", "2048", agents, *options[:-1], "--cluster", address)
    assert untimed(confined) == untimed(local)
    (survivor,) = [psutil.Process(each.pid) for each in workers if each is not victim]
    wait_for(lambda: not any(map(is_running, survivor.children(recursive=True))))

    caught.unlink()
    trap.touch()
    with subprocess.Popen([sys.executable, ROOT / "app.py", *map(str, line)]) as killed:
        wait_for(lambda: caught.exists() or killed.poll() is not None)
        killed.kill()
    assert caught.exists()
    wait_for(lambda: not any(map(is_running, survivor.children(recursive=True))))


def test_a_scheduler_that_is_not_there_is_wrong_input(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as unused, pytest.raises(InputError, match="cannot reach a Dask scheduler"):
        unused.bind(("127.0.0.1", 0))
        bench(tmp_path / "r.json", "2048", ["random"], "--cluster", f"127.0.0.1:{unused.getsockname()[1]}")


def test_without_dask_it_names_the_package_to_install(monkeypatch):
    monkeypatch.delitem(sys.modules, "ai.arena.cluster")
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"pip install distributed$"):
        open_executor(plan=None, jobs=None, cluster="tcp://127.0.0.1:8786")
