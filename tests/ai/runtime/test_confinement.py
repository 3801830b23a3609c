"""Harmless probes, by confined agents, of files, ports and processes that each test sets up."""

import json
import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from ai.runtime import confinement
from games.errors import InputError
from tests.support.arena import FIRST_MOVE, agent_source, bench, write_agent
from tests.support.command import invoke

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux confines agents")
ONE_MOVE = "--games", 1, "--max-moves", 1
PROBE = """
import multiprocessing, socket, subprocess, tempfile
from pathlib import Path
HERE = Path(__file__).parent
def connect(family, address, kind=socket.SOCK_STREAM):
    with socket.socket(family, kind) as probe:
        probe.connect(address)
        probe.send(b"hello")
def attempt(code):
    try:
        return eval(code) is not False
    except (OSError, ImportError, subprocess.CalledProcessError):
        return False
"""
OLDER_KERNEL = """
import landlockpy, landlockpy._syscall
landlockpy.abi_version = landlockpy._syscall.abi_version = lambda: 3
"""
NO_NAMESPACES = """
import seccompy
no_namespaces = seccompy.Filter()
no_namespaces.errno("unshare", 1)
no_namespaces.load()
"""
SYSTEMS = {"this": "", "no namespaces": NO_NAMESPACES, "Linux 6.2": OLDER_KERNEL + NO_NAMESPACES}


@pytest.fixture(params=SYSTEMS if sys.platform == "linux" else ["this"])
def each_system(request, tmp_path_factory, monkeypatch):
    """Each process that the test starts first runs the lines that stand for that system."""
    if lines := SYSTEMS[request.param]:
        site = tmp_path_factory.mktemp("site")
        (site / "sitecustomize.py").write_text(lines)
        monkeypatch.setenv("PYTHONPATH", str(site))


@pytest.fixture
def probes(tmp_path):
    """What an agent of the folder `class` may do, and what it may not, as expressions."""
    folder, private = tmp_path / "class", tmp_path / "private.txt"
    write_agent(folder / "bob.py")
    write_agent(folder / "cat" / "agent.py")
    (folder / "dan.toml").write_text('game = "2048"\ncommand = ["./dan-bot"]')
    (folder / "eve.py").write_text("ANSWER = 42")
    for path in (private, *(folder / name for name in ("dan-bot", "book.txt", "marks.csv", "marks.1.csv"))):
        path.write_text("text")
    (folder / "replays").mkdir()
    (folder / "replays" / "game.json").write_text("text")
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.create_server(str(tmp_path / "s"), family=socket.AF_UNIX),
        subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander,
        tempfile.NamedTemporaryFile(dir=confinement.SHARED_MEMORY) as shared,
    ):
        udp.bind(("127.0.0.1", 0))
        allowed = [
            "(HERE / 'book.txt').read_text()",
            f"open({str(folder / 'book.txt')!r}).read()",
            "Path(tempfile.gettempdir(), 'notes').write_text('mine')",
            "subprocess.run(['ls', str(HERE)], check=True, capture_output=True)",
            "subprocess.Popen(['sleep', '60']).kill()",
            "multiprocessing.Lock()",
        ]
        neighbours = "bob.py", "cat/agent.py", "dan.toml", "dan-bot", "eve.py", "marks.csv", "marks.1.csv"
        forbidden = [
            *(f"(HERE / {name!r}).read_text()" for name in neighbours),
            *(f"Path({str(folder / name)!r}).read_text()" for name in neighbours[:2]),
            "(HERE / 'replays' / 'game.json').read_text()",
            "__import__('eve')",
            f"os.listdir({str(folder)!r})",
            f"open({str(private)!r}).read()",
            f"open({str(private)!r}, 'a').close()",
            f"os.utime({str(private)!r})",
            f"os.chmod({str(private)!r}, 0o644)",
            f"subprocess.run(['cat', {str(private)!r}], check=True, capture_output=True)",
            f"Path({str(tmp_path / 'new')!r}).touch()",
            "(HERE / 'new.txt').touch()",
            f"connect(socket.AF_INET, {tcp.getsockname()})",
            f"connect(socket.AF_INET, {udp.getsockname()}, socket.SOCK_DGRAM)",
            f"connect(socket.AF_UNIX, {str(tmp_path / 's')!r})",
            f"os.kill({bystander.pid}, 0)",
            f"Path('/proc/{bystander.pid}/cmdline').read_text()",
            f"{Path(shared.name).name!r} in os.listdir({str(confinement.SHARED_MEMORY)!r})",
            *(f"open({shared.name!r}, {mode!r}).close()" for mode in ("r", "r+")),
            "'TEACHERS_TOKEN' in os.environ",
        ]
        yield dict.fromkeys(allowed, True) | dict.fromkeys(forbidden, False)
        bystander.kill()


def probe(tmp_path, probes, *options):
    """Whether each probe succeeded, in a bench of the whole folder."""
    folder = tmp_path / "class"
    decide = f"print([int(attempt(code)) for code in {list(probes)!r}])\n{FIRST_MOVE}"
    # Naming a file in a string is how an agent's data is found, and must not bring in another's.
    write_agent(
        folder / "ada.py", decide, PROBE + "NAMES = 'bob.py', 'cat', 'dan-bot', 'eve.py', 'marks.csv'"
    )
    outputs = "--csv", folder / "marks.csv", "--replays", folder / "replays"
    results = bench(tmp_path / "r.json", "2048", [folder], *ONE_MOVE, *outputs, *options)
    (game,) = results["agents"][0]["games"]
    assert "fault" not in game
    return dict(zip(probes, map(bool, json.loads(game["output"])), strict=True))


@linux_only
def test_an_agent_reaches_its_own_things_and_nothing_else(tmp_path, monkeypatch, probes, each_system):
    monkeypatch.setenv("TEACHERS_TOKEN", "text")
    assert probe(tmp_path, probes) == probes


@linux_only
def test_with_trust_every_probe_succeeds(tmp_path, monkeypatch, probes):
    monkeypatch.setenv("TEACHERS_TOKEN", "text")
    assert probe(tmp_path, probes, "--trust") == dict.fromkeys(probes, True)


def faults(tmp_path, **decides):
    for name, decide in decides.items():
        write_agent(
            tmp_path / "class" / f"{name}.py", f"{decide}\n{FIRST_MOVE}", "import tempfile, threading"
        )
    # On a busy machine an agent may need longer than a move's usual limit to break another.
    results = bench(tmp_path / "r.json", "2048", [tmp_path / "class"], *ONE_MOVE, "--move-timeout", 120)
    return {Path(each["agent"]).stem: each["games"][0].get("fault") for each in results["agents"]}


@linux_only
def test_a_denied_agents_fault_names_trust_and_no_other_does(tmp_path):
    found = faults(
        tmp_path,
        writes="open(__file__ + '.log', 'w')",
        imports="import writes",
        fills="[open(tempfile.mktemp(), 'wb').write(bytes(2**26)) for _ in range(5)]\ntime.sleep(600)",
        threads="threading.stack_size(2**16)\n"
        "[threading.Thread(target=time.sleep, args=[600]).start() for _ in range(300)]\ntime.sleep(600)",
        hoards="for _ in range(2): os.fork()\nkept = b'x' * 600 * 2**20\ntime.sleep(600)",
        divides="1 / 0",
    )
    assert {name for name, fault in found.items() if "--trust" not in fault["message"]} == {"divides"}
    assert found["hoards"]["kind"] == "memory"
    assert "more than 256 processes and threads" in found["threads"]["message"]
    assert str(tmp_path / "class" / "writes.py.log") in found["writes"]["message"]


@linux_only
def test_a_link_brings_in_no_file_from_outside_its_folder(tmp_path):
    (tmp_path / "private.txt").write_text("text")
    write_agent(tmp_path / "ada" / "agent.py", "open(os.path.dirname(__file__) + '/link.txt')")
    (tmp_path / "ada" / "link.txt").symlink_to(tmp_path / "private.txt")
    (game,) = bench(tmp_path / "r.json", "2048", [tmp_path / "ada"], *ONE_MOVE)["agents"][0]["games"]
    assert "FileNotFoundError" in game["fault"]["message"]


@linux_only
def test_shared_memory_joins_an_agents_processes_and_ends_with_its_game(tmp_path, each_system):
    top = """
        import _posixshmem, multiprocessing
        def square(number):
            return number * number
    """
    name = f"pentacade-test-{os.getpid()}"
    decide = f"""
        _posixshmem.shm_open({name!r}, os.O_CREAT | os.O_EXCL | os.O_RDWR)
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            print(pool.map(square, [3]))
        {FIRST_MOVE}
    """
    agent = write_agent(tmp_path / "a.py", decide, top)
    options = "--games", 2, "--max-moves", 1, "--move-timeout", 120
    try:
        games = bench(tmp_path / "r.json", "2048", [agent], *options)["agents"][0]["games"]
        assert [(game.get("fault"), game.get("output")) for game in games] == [(None, "[9]\n")] * 2
        assert not (confinement.SHARED_MEMORY / name).exists()
    finally:
        (confinement.SHARED_MEMORY / name).unlink(missing_ok=True)


def test_numpy_numba_and_each_kind_of_process_pool_work_inside(tmp_path):
    top = """
        import multiprocessing, numba, numpy
        from concurrent.futures import ProcessPoolExecutor
        @numba.njit(cache=True)
        def total(values):
            return values.sum()
        def square(number):
            return number * number
    """
    decide = f"""
        for method in multiprocessing.get_all_start_methods():
            if method != "forkserver":
                with multiprocessing.get_context(method).Pool(1) as pool:
                    assert pool.map(square, [3]) == [9]
        with ProcessPoolExecutor(1) as pool:
            print(total(numpy.array(list(pool.map(square, [1, 2])))))
        {FIRST_MOVE}
    """
    agent = write_agent(tmp_path / "a.py", decide, top)
    options = *ONE_MOVE, "--move-timeout", 120
    (game,) = bench(tmp_path / "r.json", "2048", [agent], *options)["agents"][0]["games"]
    assert (game.get("fault"), game["output"]) == (None, "5\n")
    assert sorted(os.listdir(tmp_path)) == ["a.py", "r.json"]  # noqa: PTH208


def test_where_nothing_can_be_confined_a_file_runs_with_a_warning_and_a_folder_needs_trust(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(confinement, "is_available", lambda: False)
    (agent := tmp_path / "a.py").write_text(agent_source())
    assert "cannot confine" in invoke("bench", "2048", "--agent", agent, *ONE_MOVE).stderr
    assert invoke("bench", "2048", "--agent", tmp_path, *ONE_MOVE, "--trust").stderr == ""
    assert invoke("bench", "2048", "--agent", "random", *ONE_MOVE).stderr == ""
    for line in (["bench", "2048", "--agent", tmp_path], ["check", tmp_path]):
        with pytest.raises(InputError, match="add --trust"):
            invoke(*line)
