"""The catalogue and its agents, driven as the rooms drive them, with real workers."""

import json
from contextlib import closing

import pytest

from ai.registry import package_of
from ai.runtime.compiled import needs_compiling
from games.match import Match, Mover, opening
from games.registry import rules
from server import runtime
from server.agents.catalogue import Catalogue
from server.agents.remote import AgentFailed, RemoteAgent
from server.config import Config
from tests.support.arena import JSON_BOT, write_agent, write_bot
from tests.support.server import PATIENCE

START = opening(rules("2048"), 1)


def wait_for(condition):
    """Waits for a true value, while green threads run."""
    for _ in range(PATIENCE * 50):
        if value := condition():
            return value
        runtime.sleep(0.02)
    raise AssertionError("timed out")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("agents")


@pytest.fixture(scope="module")
def catalogue(folder):
    with closing(Catalogue(Config(folder / "data", agents=folder))) as catalogue:
        yield catalogue


def own(catalogue, game):
    return {each["name"]: each.get("error") for each in catalogue.describe(game) if each["own"]}


def seat(catalogue, game, name):
    wait_for(lambda: own(catalogue, game).get(name, "absent") is None)
    return RemoteAgent(catalogue, catalogue.choose(game, name), 1)


def test_listeners_hear_of_each_new_fixed_changed_and_removed_entry(catalogue, folder):
    heard = []
    catalogue.listeners.append(lambda: heard.append(own(catalogue, "snake")))
    main = write_agent(folder / "ada" / "agent.py", top="import helper", game="snake")
    wait_for(lambda: heard and "helper" in (heard[-1].get("ada") or ""))
    (folder / "ada" / "helper.py").touch()
    wait_for(lambda: heard[-1] == {"ada": None})
    chosen = catalogue.choose("snake", "ada")
    assert not catalogue.has_changed(chosen)
    (folder / "ada" / "weights.bin").touch()
    wait_for(lambda: catalogue.has_changed(chosen))
    main.unlink()
    wait_for(lambda: heard[-1] == {})
    catalogue.listeners.clear()


def test_two_seats_of_one_file_share_nothing_and_each_move_has_its_own_output(catalogue, folder):
    decide = """
        Mine.count = getattr(Mine, "count", 0) + 1
        print("move", Mine.count, flush=True)
        if Mine.count == 3:
            os._exit(1)
        return turn.actions[0]
    """
    write_agent(folder / "counts.py", decide)
    with seat(catalogue, "2048", "counts") as first, seat(catalogue, "2048", "counts") as second:
        assert [agent.play(START).printed for agent in (first, first, second)] == [
            "move 1\n",
            "move 2\n",
            "move 1\n",
        ]
        with pytest.raises(AgentFailed, match="exited with 1") as failed:
            first.play(START)
        assert (failed.value.printed, second.play(START).printed) == ("move 3\n", "move 2\n")


def test_a_batch_is_played_without_the_agent_seeing_the_seed_or_the_servers_data(catalogue, folder):
    (folder / "data").mkdir(exist_ok=True)
    (folder / "data" / "games.txt").touch()
    decide = """
        seen = [dict(os.environ), *(each for each in gc.get_objects() if type(each) is dict)]
        frame = sys._getframe()
        while frame := frame.f_back:
            seen.append(frame.f_locals)
        values = [value for each in seen for value in list(each.values())]
        texts = [str(value) for value in values if type(value) in (str, bytes)]
        numbers = [str(value) for value in values if type(value) is int and abs(value) < 2**64]
        print(any("123456789"[::-1] in text for text in [*sys.argv, *texts, *numbers]))
        print(os.path.exists(os.path.join(os.path.dirname(__file__), "data", "games.txt")))
        return turn.actions[0]
    """
    write_agent(folder / "looks.py", decide, "import gc")
    with seat(catalogue, "2048", "looks") as agent:
        thought = agent.play(START, game_seed=987654321, moves=2, seconds=600)
    assert (len(thought.actions), thought.printed.split()) == (2, ["False"] * 4)


def test_a_fault_shows_its_traceback_without_the_servers_folder(catalogue, folder):
    write_agent(folder / "breaks.py", "breakpoint()")
    with (
        seat(catalogue, "2048", "breaks") as agent,
        pytest.raises(AgentFailed, match="pentacade debug") as failed,
    ):
        agent.play(START)
    assert 'File "breaks.py"' in failed.value.printed


def test_programs_play_and_one_that_keeps_its_own_board_is_told_the_game_so_far(catalogue, folder):
    write_bot(folder / "lines.toml", JSON_BOT, "tictactoe")
    with seat(catalogue, "tictactoe", "lines") as agent:
        thought = agent.play(opening(rules("tictactoe"), 1), explain=True)
    assert (thought.actions, json.loads(bytes(thought.insight))["why"]) == ([0], "the first")

    echoes = """
        import sys
        while True:
            print(input(), file=sys.stderr)
            print([input() for _ in range(int(input()))][0], flush=True)
    """
    write_bot(folder / "echoes.toml", echoes, "ultimate", "codingame")
    match = Match.begin(rules("ultimate"), opening(rules("ultimate"), 1), 1)
    for action in (40, 38, 20):
        match = match.play(action, Mover("person"))
    with seat(catalogue, "ultimate", "echoes") as agent:
        thought = agent.play(match.state, past=lambda: (match.start, match.actions))
    assert (thought.actions, thought.printed) == ([18], "4 4\n0 8\n")


def test_a_stand_in_moves_until_what_is_waited_for_has_been_compiled_first(tmp_path, monkeypatch):
    monkeypatch.setenv("PENTACADE_CACHE", str(tmp_path / "cache"))
    spec, state = "fast-mcts:playouts=1000", opening(rules("ultimate"), 1)
    with closing(Catalogue(Config(tmp_path))) as catalogue:
        lobby = RemoteAgent(
            catalogue, catalogue.choose("snake", "champion"), 1, stand_in=True, background=True
        )
        assert lobby.play(opening(rules("snake"), 1)).mover == package_of("snake").STAND_IN
        agent = RemoteAgent(catalogue, catalogue.choose("ultimate", spec), 1, stand_in=True)
        assert (agent.play(state).mover, agent.ready) == (package_of("ultimate").STAND_IN, False)
        wait_for(lambda: not needs_compiling("ultimate", "fast-mcts"))
        assert needs_compiling("snake", "champion") and needs_compiling("pacman", "champion")
        wait_for(lambda: agent.ready)
        assert agent.play(state, game_seed=1, follows=True).mover == spec
        assert RemoteAgent(catalogue, agent.chosen, 1, stand_in=True).play(state).mover == spec

        lobby.close()
        with pytest.raises(AgentFailed, match="stopped"):
            lobby.prepare()
