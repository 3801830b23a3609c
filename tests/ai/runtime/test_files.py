import codecs
import sys

import pytest

from ai.runtime.faults import describe_error
from ai.runtime.folder import code_files, find_agents, needed_files
from ai.runtime.loader import load_agent_class
from games.errors import InputError
from tests.support.arena import agent_source, write_agent

SOURCE = agent_source(top='GREETING = "héllo"')


pytestmark = pytest.mark.usefixtures("forget_agent_files")


@pytest.mark.parametrize(
    "data",
    [
        codecs.BOM_UTF8 + SOURCE.encode(),
        SOURCE.replace("\n", "\r\n").encode(),
        SOURCE.replace("\n", "\r").encode(),
        SOURCE.encode("utf-16"),
        f"# coding: cp1252\n{SOURCE}".encode("cp1252"),
    ],
    ids=["bom", "crlf", "cr", "utf-16", "declared"],
)
def test_a_file_loads_however_it_was_saved(tmp_path, data):
    (tmp_path / "a.py").write_bytes(data)
    assert load_agent_class(tmp_path / "a.py").decide.__globals__["GREETING"] == "héllo"


@pytest.mark.parametrize("name", ["random.py", "my agent (2).py", "pentacade.py", "LOUD.PY"])
def test_its_name_does_not_matter(tmp_path, name):
    agent = load_agent_class(write_agent(tmp_path / name))
    assert agent.decide.__globals__["random"].Random is sys.modules["random"].Random
    assert find_agents(tmp_path) == [tmp_path / name]


def test_helpers_dataclasses_and_siblings(tmp_path):
    (tmp_path / "_shared.py").write_text(agent_source(top="DEPTH = 3"), "utf-16")
    top = """
        from dataclasses import dataclass
        from _shared import DEPTH, Mine as Imported
        @dataclass
        class Node:
            depth: "int" = DEPTH
        class Base(Agent): ...
    """
    path = write_agent(tmp_path / "a.py", top=top)
    path.write_text(f"{path.read_text()}class _Rollout(Mine): ...\n")
    agent = load_agent_class(path)
    assert (agent.__name__, agent.decide.__globals__["Node"]().depth) == ("Mine", 3)
    assert find_agents(tmp_path) == [path]
    assert not (tmp_path / "__pycache__").exists()


def test_a_file_may_hold_agents_for_several_games(tmp_path):
    path = tmp_path / "a.py"
    path.write_text(agent_source(game=2048) + "class Other(Mine):\n    game = 'snake'\n")
    assert load_agent_class(path).game == "snake"
    assert load_agent_class(path, "2048").__name__ == "Mine"


@pytest.mark.parametrize(
    ("source", "game", "message"),
    [
        ("", None, "defines no subclass"),
        (agent_source().replace("decide", "choose"), None, "has no method decide"),
        (agent_source().replace("game =", "plays ="), None, "does not say what it plays"),
        (agent_source(game="chess"), None, "unknown game 'chess'"),
        (agent_source(), "snake", "plays 2048, not snake"),
    ],
)
def test_a_file_without_a_fitting_agent_says_why(tmp_path, source, game, message):
    (tmp_path / "a.py").write_text(source)
    with pytest.raises(InputError, match=message):
        load_agent_class(tmp_path / "a.py", game)


def test_a_traceback_holds_only_the_users_frames_and_harmless_text(tmp_path):
    with pytest.raises(ValueError) as caught:
        load_agent_class(
            write_agent(tmp_path / "a.py", top=r"raise ValueError('\x1b[2J\ud800' + 'x' * 10**6)")
        )
    line, traceback = describe_error(caught.value)
    assert line.startswith("ValueError: \ufffd[2J\ufffdx") and line.endswith("(a.py, line 3)")
    assert "raise ValueError" in traceback and "loader.py" not in traceback.replace(__file__, "")
    assert len(line) < 500 and len(traceback.encode()) < 7000


def test_the_files_that_an_agent_needs_are_found_without_running_it(tmp_path):
    agent = write_agent(tmp_path / "a.py", top="import helper\nraise SystemExit")
    (tmp_path / "helper.py").write_text("from tools.nets import load\nload('nets/best.npz')")
    for name in ("tools/nets.py", "nets/best.npz", "nets/old.npz", "classmate.py", "diary.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert code_files(agent) == [agent, tmp_path / "helper.py", tmp_path / "tools/nets.py"]
    assert needed_files(agent) == [*code_files(agent), tmp_path / "nets/best.npz"]
