import os
import shutil
from contextlib import suppress
from itertools import count

import psutil
import pytest

from tests.support.command import ROOT
from tests.support.jobs import NO_LADDER
from tests.support.playing import match_of, move
from tests.support.server import Server, wait_for
from tests.support.variants import movers_of

AGENT = '''
import os, pathlib, sys
from pentacade import Agent, Candidate, Decision, Insight, param

class Mine(Agent):
    """Takes the first move."""
    game = "2048"
    pick: int = param(0, low=-1, high=0, help="Which move")

    def decide(self, turn):
        {}
        return Decision(turn.actions[self.pick], Insight(why="{}"))
'''
_saves = count(1)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("agents")
    (folder / "random.py").write_text(AGENT.format("", "mine"))
    (folder / "broken file.py").write_text("def (")
    return folder


@pytest.fixture(scope="module")
def server(folder, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("own"), agents=folder, prelude=NO_LADDER) as server:
        yield server


@pytest.fixture(autouse=True)
def _leave_no_game_running(server):
    yield
    server.close_sockets()


def listed(server):
    games = server.visitor().get("/api/v1/games").json()["games"]
    return {agent["name"]: agent for game in games if game["name"] == "2048" for agent in game["agents"]}


def agent_processes(server):
    """The processes in which users' code plays in a room, each of which is a fork of its parent."""
    with suppress(psutil.NoSuchProcess):
        return [each for each in server.workers() if "ai.runtime.forkserver" in each.parent().cmdline()]
    return agent_processes(server)


def save(server, folder, name, line="", why="first"):
    draft = folder / f"_{name}"
    draft.write_text(AGENT.format(line, why))
    os.utime(draft, (0, next(_saves)))
    draft.replace(folder / f"{name}.py")
    wait_for(lambda: name in listed(server))


def test_the_folder_is_listed_beside_the_built_in_agents(server):
    wait_for(lambda: {"my-random", "broken-file"} <= listed(server).keys())
    agents = listed(server)
    assert not agents["random"]["own"]
    assert agents["my-random"]["description"] == "Takes the first move."
    assert agents["my-random"]["parameters"][0]["low"] == -1
    assert "SyntaxError" in agents["broken-file"]["error"]
    seat = server.visitor().play("2048")
    assert "does not load" in seat.call("agent", spec="broken-file")["error"]
    assert "my-random.pick" in seat.call("agent", spec="my-random:pick=5")["error"]
    seat.do("agent", spec="my-random:pick=-1")
    match = match_of(server.visitor(), seat.finish())
    assert all(action in (None, *match.rules.actions(state)[-1:]) for state, action in match.history())


def test_a_berkeley_agent_takes_over_an_arcade_game(server, folder):
    shutil.copy(ROOT / "examples/multiAgents.py", folder / "course.py")
    seat = server.visitor().play("pacman")
    wait_for(lambda: "error" not in seat.call("agent", spec="course:class=CautiousAgent,margin=3"))
    seat.emit("switch", {"on": True})
    frame = seat.until(lambda frame: frame["position"]["score"] and frame["thought"])
    assert frame["position"]["rules"] == "arcade" and frame["thought"]["insight"]["work"]["nodes"] > 1


def test_a_mistyped_name_is_told_the_folder_s_agents_too(server):
    wait_for(lambda: "my-random" in listed(server))
    request = {"agent": "my-randum", "position": {"board": [[2, 0, 0, 0]] * 4}}
    reply = server.visitor().post("/api/v1/games/2048/move", json=request)
    assert "champion" in reply.text
    assert "my-random" in reply.text


def test_saving_a_file_reloads_it_in_mid_game_and_its_prints_are_shown(server, folder):
    save(server, folder, "draft", "print('thinking hard')")
    seat = server.visitor().play("2048", agent="draft")
    spectator = server.visitor().join(seat.room["id"])
    seat.emit("switch", {"on": True})
    seat.do("pause", on=True)
    seat.until(lambda frame: frame["thought"] and frame["thought"]["insight"]["why"] == "first")
    assert "thinking hard" in server.log
    assert seat.events["printed"] == [{"index": 0, "agent": "draft", "text": "thinking hard\n"}]
    spectator.until(lambda frame: frame["thought"])
    assert not spectator.events["printed"]
    save(server, folder, "draft", why="second")
    seat.until(lambda frame: frame["thought"] and frame["thought"]["insight"]["why"] == "second")
    assert seat.events["agents"]
    seat.frames.clear()
    (folder / "_helper.py").touch()
    seat.wait(lambda: any(frame.get("thought") for frame in seat.frames))
    (folder / "draft.py").unlink()
    seat.wait(lambda: "has no agent 'draft'" in (seat.room["notice"] or ""))


@pytest.mark.parametrize(
    ("name", "line", "cause"),
    [
        ("raises", "1 / 0", "ZeroDivisionError: division by zero (raises.py, line 11)"),
        ("exits", "sys.exit(3)", "exited with 3"),
        ("dies", "os._exit(1)", "process exited with 1"),
        ("cheats", "return 'sideways'", "'sideways' is not legal"),
    ],
)
def test_an_agent_that_fails_says_why_and_hands_the_game_back(server, folder, name, line, cause):
    save(server, folder, name, line)
    seat = server.visitor().play("2048", agent=name, ai=True)
    seat.wait(lambda: seat.room["notice"])
    assert cause in seat.room["notice"]
    assert not seat.room["ai"]
    move(seat)
    reply = server.visitor().post(
        "/api/v1/games/2048/move", json={"position": seat.frame["position"], "agent": name}
    )
    assert (reply.status_code, cause in reply.json()["error"]) == (422, True)


def test_turbo_shows_frames_however_long_each_batch_takes(server, folder):
    save(server, folder, "steady", "__import__('time').sleep(0.02)")
    seat = server.visitor().play("2048", agent="steady", seed=1)
    seat.finish()
    assert len({frame["index"] for frame in seat.frames if frame.get("thought")}) > seat.frame["index"] / 5


def test_an_agent_that_has_warmed_up_is_running_while_it_thinks(server, folder):
    source = (
        AGENT.format("__import__('time').sleep(5)", "")
        + "    def prepare(self): __import__('time').sleep(0.5)"
    )
    (folder / "late.py").write_text(source)
    wait_for(lambda: listed(server).get("late", {}).get("description"))
    seat = server.visitor().play("2048", agent="late", ai=True)
    seat.until(lambda frame: frame["status"] == "warming")
    frame = seat.until(lambda frame: frame["status"] == "running")
    assert (frame["index"], frame["thought"]) == (0, None)
    seat.do("switch", on=False)


def test_a_flood_of_prints_is_cut_short(server, folder):
    save(server, folder, "chatty", "print('x' * 100_000)")
    server.visitor().play("2048", agent="chatty").finish()
    assert "x" * 1999 in server.log and "x" * 2001 not in server.log
    assert len(server.log) < 50_000


def test_no_stale_move_lands_when_the_switch_is_flipped_during_a_slow_move(server, folder):
    save(server, folder, "slow", "while turn.state.moves == 0: pass")
    earlier = set(agent_processes(server))  # Other tests' rooms keep theirs until they are put away.
    seat = server.visitor().play("2048", agent="slow", ai=True)
    wait_for(lambda: any(each.cpu_times().user > 0.1 for each in set(agent_processes(server)) - earlier))
    for flip in range(1, 52):
        seat.do("switch", on=flip % 2 == 0)
    move(seat, 3)
    wait_for(lambda: set(agent_processes(server)) <= earlier, "thinking to be cancelled")
    move(seat, 2)
    assert movers_of(match_of(server.visitor(), seat.finish()))[:6] == ["person"] * 5 + ["slow"]


def test_behind_a_proxy_only_the_host_is_shown_what_an_agent_printed_or_raised(tmp_path):
    (tmp_path / "ada.py").write_text(AGENT.format("print('my secret'); 1 / 0", ""))
    with Server(tmp_path, "--behind-proxy", agents=tmp_path) as server:
        wait_for(lambda: "ada" in listed(server))
        classmate, host = server.visitor(), server.visitor()
        host.get(server.host_link)
        for visitor in (classmate, host):
            seat = visitor.play("2048", agent="ada", ai=True)
            assert "ZeroDivisionError" in seat.wait(lambda seat=seat: seat.room["notice"])
            assert ("my secret" in str(seat.events)) == (visitor is host)


def test_an_agent_that_hangs_is_stopped_at_its_deadline(tmp_path):
    (tmp_path / "loops.py").write_text(AGENT.format("while True: pass", ""))
    (tmp_path / "sticks.py").write_text(AGENT.format("sum(range(10**15))", ""))
    with Server(tmp_path, agents=tmp_path, limits={"own_move_seconds": 1}, prelude=NO_LADDER) as server:
        wait_for(lambda: {"loops", "sticks"} <= listed(server).keys())
        for name in ("loops", "sticks"):
            seat = server.visitor().play("2048", agent=name, ai=True)
            assert "took longer than the limit of 1 s" in seat.wait(lambda seat=seat: seat.room["notice"])
        wait_for(lambda: not agent_processes(server), "the stuck process to be killed")
