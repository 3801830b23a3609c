"""A class's folder, in which nearly every file goes wrong in a way of its own."""

import sys
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

from ai.arena import referee
from ai.arena.command_line import command_line_plan
from ai.arena.plan import Job
from ai.runtime.seat import open_seat
from ai.runtime.snapshot import Snapshots
from tests.support.arena import FIRST_MOVE, bench, write_agent

LATER = f"if turn.state.moves < 3: {FIRST_MOVE}\n"
FILES = {
    # name: top of the file, decide, outcome, kind, what the fault shows
    "raises": ("", LATER + "return {}['key']", "crash", "crash", "return {}['key']"),
    "recurses": ("", "return self.decide(turn)", "crash", "crash", "RecursionError"),
    "reads": ("", "return input()", "crash", "crash", "EOFError"),
    "steps_wrongly": ("", "turn.rules.step(turn.state, 'north', turn.rng)", "crash", "crash", "'north'"),
    "syntax": ("def broken(:", FIRST_MOVE, "crash", "syntax", "def broken(:"),
    "imports": ("import no_such_module", FIRST_MOVE, "crash", "load", "no_such_module"),
    "exits_at_once": ("sys.exit(0)", FIRST_MOVE, "crash", "exit", "sys.exit(0)"),
    "vanishes": ("", "os._exit(7)", "crash", "exit", "exited with 7"),
    "illegal": ("", LATER + "return 'north'", "illegal", "illegal", "'north' is not legal"),
    "array": ("import numpy", "return numpy.array(turn.actions * 2)", "illegal", "illegal", "is not legal"),
    "breaks": ("", "breakpoint()", "crash", "crash", "`pentacade debug`"),
    "traces": ("import pdb", "pdb.set_trace()\n" + FIRST_MOVE, "crash", "crash", "`pentacade debug`"),
    "forgets": ("", "pass", "illegal", "illegal", "None is not legal"),
    "floods": ("", "print('x' * 10**5)\n" + FIRST_MOVE, "loss", "flood", "print('x'"),
    "floods_raw": ("", "os.write(1, b'x' * 50_000)\n" + FIRST_MOVE, "loss", "flood", "MiB"),
}
if sys.platform == "linux":
    FILES |= {
        "hangs_déjà": ("", LATER + "10**10**10", "timeout", "timeout", "10**10**10"),
        "segfaults": ("import ctypes", "ctypes.string_at(0)", "crash", "crash", "ctypes.string_at(0)"),
        "hoards": ("", "bytearray(3 * 2**30)", "crash", "memory", "bytearray"),
    }


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    for name, (top, decide, *_) in FILES.items():
        write_agent(folder / f"{name}.py", decide, top)
    write_agent(folder / "random.py", "print('move', turn.state.moves)\n" + FIRST_MOVE)
    results = bench(folder / "r.json", "2048", [folder], "--games", 2, "--move-timeout", 2, apart=True)
    assert [agent["agent"] for agent in results["agents"]] == sorted(map(str, folder.glob("*.py")))
    return {Path(agent["agent"]).stem: agent["games"] for agent in results["agents"]}


@pytest.mark.parametrize("name", FILES)
def test_a_fault_is_recorded_by_kind_with_its_traceback(games, name):
    *_, outcome, kind, shown = FILES[name]
    assert [(game["outcome"], game["fault"]["kind"]) for game in games[name]] == [(outcome, kind)] * 2
    for game in games[name]:
        assert shown in game["fault"]["message"] + game["fault"]["traceback"]
        assert "ai/runtime" not in game["fault"]["traceback"]
        assert len(game.get("output", "")) <= 2000


def test_a_faulty_game_keeps_the_moves_before_it(games):
    assert [game["moves"] for game in games["raises"] + games["illegal"]] == [3] * 4


def test_the_sound_file_is_untouched_and_its_prints_are_kept(games):
    for game, noisy in zip(games["random"], games["floods"], strict=True):
        assert (game["outcome"], game["score"], "fault" in game) == ("loss", noisy["score"], False)
        assert game["output"].endswith(f"move {game['moves'] - 1}\n")


def test_a_file_that_hangs_while_loading_is_waited_for_once(tmp_path, monkeypatch):
    monkeypatch.setattr(referee, "open_seat", partial(open_seat, load_seconds=5))
    top = f"open({str(tmp_path / 'runs')!r}, 'a').write('.')\ntime.sleep(600)"
    agent = str(write_agent(tmp_path / "a.py", top=top))
    with closing(Snapshots()) as snapshots:
        plan = command_line_plan("2048", [agent], None, {}, None, 3, trust=True, move_timeout=0.1)
        (entrant,) = plan.with_snapshots(snapshots).agents
        for slot in plan.slots():
            job = Job(conditions=plan.conditions, slot=slot, agent=entrant, opponent=None, wants_replay=False)
            assert "loading took longer" in referee.play(job)["row"]["fault"]["message"]
    assert (tmp_path / "runs").read_text() == "."


def test_an_agent_is_never_told_the_games_seed(tmp_path):
    look = """
        frame, seen = sys._getframe(), [sys.argv, dict(os.environ)]
        while frame := frame.f_back:
            seen.append(frame.f_locals)
        print("'position'" in repr(seen), "987654321" in repr(seen))
        return turn.actions[0]
    """
    options = "--games", 1, "--seed", 987654321, "--max-moves", 1
    results = bench(tmp_path / "r.json", "2048", [write_agent(tmp_path / "a.py", look)], *options)
    assert results["agents"][0]["games"][0]["output"] == "True False\n"


def test_an_opponents_fault_is_a_forfeit(tmp_path):
    broken = write_agent(tmp_path / "a.py", "return 99", game="tictactoe")
    results = bench(tmp_path / "r.json", "tictactoe", ["random"], "--opponent", broken, "--games", 2)
    for game in results["agents"][0]["games"]:
        assert (game["outcome"], game["score"], game["forfeit"], "fault" in game) == ("win", 1, True, False)
        assert game["opponent_fault"]["kind"] == "illegal"


def test_a_built_in_agent_is_held_to_a_limit_that_was_asked_for(tmp_path):
    results = bench(tmp_path / "r.json", "tictactoe", ["mcts"], "--games", 1, "--move-timeout", 1e-7)
    assert [(game["outcome"], game["score"]) for game in results["agents"][0]["games"]] == [("timeout", 0)]


@pytest.mark.skipif(sys.platform == "win32", reason="there, a launcher stands between parent and child")
def test_a_game_whose_referee_is_killed_is_played_once_more(tmp_path):
    kill = "psutil.Process().parents()[sys.platform == 'linux'].kill()\ntime.sleep(600)"
    once = (
        f"if os.path.exists(__file__ + '.done'): {FIRST_MOVE}\nopen(__file__ + '.done', 'w').close()\n{kill}"
    )
    agents = [
        write_agent(tmp_path / f"{name}.py", code, "import psutil") for name, code in enumerate([once, kill])
    ]
    results = bench(tmp_path / "r.json", "2048", agents, "--games", 1, "--trust", apart=True)
    assert [agent["games"][0]["outcome"] for agent in results["agents"]] == ["loss", "crash"]
