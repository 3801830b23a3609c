"""Agents that are folders, and programs in any language."""

import codecs
import json
import sys
from contextlib import closing
from pathlib import Path
from textwrap import dedent

import pytest

from ai.runtime import launcher
from ai.runtime.entrant import command_line_entrants
from ai.runtime.faults import AgentFault
from ai.runtime.seat import open_seat
from ai.runtime.snapshot import Snapshots
from games.match import opening
from games.registry import rules
from games.replay import read_replay
from tests.support.arena import JSON_BOT, bench, write_agent, write_bot
from tests.support.command import invoke

CODINGAME_BOT = """
    while True:
        input()
        legal = [input() for _ in range(int(input()))]
        print(legal[-1], "the last one", flush=True)
"""
OWN_BOARD_BOT = """
    from random import Random
    from pentacade import rules
    game = rules("ultimate")
    state = game.start(Random())
    while True:
        row, column = map(int, input().split())
        [input() for _ in range(int(input()))]
        if row >= 0:
            state = game.step(state, 9 * (row // 3 * 3 + column // 3) + row % 3 * 3 + column % 3, Random())
        board, cell = divmod(action := game.actions(state)[0], 9)
        state = game.step(state, action, Random())
        print(board // 3 * 3 + cell // 3, board % 3 * 3 + cell % 3, flush=True)
"""
TABLE = 'game = "tictactoe"\ncommand = ["python", "_bot.py"]\n'
BROKEN = {
    # name: the .toml file, the program, the kind of fault, and what it says
    "not_toml": ("game = ", "", "load", "not valid TOML"),
    "empty": ("", "", "load", "game"),
    "misspelt": (TABLE + "protocl = 'json'", "", "load", "protocl"),
    "string": ('game = "tictactoe"\ncommand = "python _bot.py"', "", "load", "give a list"),
    "both": (TABLE + 'url = "http://127.0.0.1:1/"', "", "load", "either a command or a url"),
    "protocol": (TABLE + 'protocol = "codingame"', "", "load", "has no protocol 'codingame'"),
    "other_game": (TABLE.replace("tictactoe", "snake"), "", "load", "plays snake, not tictactoe"),
    "missing": (TABLE.replace("python", "./absent"), "", "load", "'./absent' was not found"),
    "exits": (TABLE, "raise SystemExit('out of cheese')", "exit", "exited with 1: out of cheese"),
    "babbles": (TABLE, "input(); print('hello', flush=True)", "crash", "not valid JSON"),
    "shapeless": (TABLE, "input(); print([4], flush=True)", "crash", "should reply"),
    "endless": (TABLE, "while True: print('x' * 10**6, end='')", "crash", "larger than the limit"),
    "illegal": (TABLE, "input(); print('{\"action\": 9}', flush=True)", "illegal", "9 is not legal"),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """One working agent of each kind."""
    folder = tmp_path_factory.mktemp("class")
    top = "import helper\nfrom pathlib import Path\nBOOK = Path(__file__).with_name('bo' + 'ok').read_text()"
    write_agent(
        folder / "ada" / "agent.py", "return turn.actions[helper.INDEX * int(BOOK)]", top, "tictactoe"
    )
    (folder / "ada" / "helper.py").write_text("INDEX = 0")
    (folder / "ada" / "book").write_text("1")
    write_bot(folder / "bob.toml", JSON_BOT, "tictactoe")
    write_bot(folder / "cat" / "agent.toml", JSON_BOT, "tictactoe")
    write_agent(folder / "dan.py", game="tictactoe")
    (folder / "eve.toml").write_bytes(
        codecs.BOM_UTF8 + b'\r\ngame = "TicTacToe"\r\ncommand = ["node", "eve.mjs"]\r\n'
    )
    (folder / "eve.mjs").write_text(
        dedent("""
            import { createInterface } from "node:readline";
            for await (const line of createInterface({ input: process.stdin }))
              console.log(JSON.stringify({ action: JSON.parse(line).position.cells.indexOf("_") }));
        """)
    )
    for skipped in ("_old/agent.py", ".hidden.py"):
        write_agent(folder / skipped)
    (folder / "ruff.toml").write_text("line-length = 110")
    return folder


def test_each_kind_of_entry_plays_the_same_games_in_javascript_too(folder, tmp_path):
    agents = bench(tmp_path / "r.json", "tictactoe", [folder], "--games", 2)["agents"]
    assert [Path(each["agent"]).name for each in agents] == ["ada", "bob.toml", "cat", "dan.py", "eve.toml"]
    endings = [
        [(game["outcome"], game["moves"], "fault" in game) for game in each["games"]] for each in agents
    ]
    assert endings == [endings[3]] * 5 and not any(fault for *_, fault in endings[3])
    assert agents[1]["games"][0]["output"].startswith("['agent', 'position', 'seed']\n")


def test_check_takes_a_folder_and_names_whoever_fails(tmp_path):
    write_bot(tmp_path / "ada" / "agent.toml", JSON_BOT, "tictactoe")
    write_agent(tmp_path / "bob.py", "return 99", game="tictactoe")
    result = invoke("check", tmp_path)
    assert (result.exit_code, result.output.splitlines()[-1]) == (
        1,
        f"1 of 2 agents failed: {tmp_path / 'bob.py'}",
    )
    assert invoke("check", tmp_path / "ada").output.count("ok  ") == 7


def test_a_students_folder_is_told_from_a_classs_in_which_someone_handed_in_agent_py(tmp_path):
    write_agent(tmp_path / "agent.py", top="import base")
    write_agent(tmp_path / "base.py")
    assert [each.label for each in command_line_entrants("2048", str(tmp_path), tmp_path)] == [str(tmp_path)]
    write_agent(tmp_path / "bob.py")
    assert len(command_line_entrants("2048", str(tmp_path), tmp_path)) == 3


def test_each_broken_bot_has_a_named_fault_of_its_own(tmp_path):
    for name, (table, program, *_) in BROKEN.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "agent.toml").write_text(table)
        (tmp_path / name / "_bot.py").write_text(program)
    results = bench(tmp_path / "r.json", "tictactoe", [tmp_path, "random"], "--games", 1, "--jobs", 2)
    *faults, sound = [(Path(each["agent"]).name, each["games"][0].get("fault")) for each in results["agents"]]
    assert sound == ("random", None) and len(faults) == len(BROKEN)
    for name, fault in faults:
        assert (name, fault["kind"], BROKEN[name][3] in fault["message"]) == (name, BROKEN[name][2], True), (
            fault
        )


@pytest.mark.skipif(sys.platform == "win32", reason="it has no executable scripts")
def test_a_command_may_name_its_own_files_in_full_but_not_a_classmates(tmp_path):
    program = tmp_path / "ada" / "run"
    commands = {"ada": [program], "bob": [program], "cat": [sys.executable, tmp_path / "cat" / "run"]}
    for name, command in commands.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "run").write_text(f"#!/usr/bin/env python{dedent(JSON_BOT)}")
        (tmp_path / name / "run").chmod(0o755)
        (tmp_path / name / "agent.toml").write_text(
            f'game = "tictactoe"\ncommand = {list(map(str, command))}'
        )
    agents = bench(tmp_path / "r.json", "tictactoe", [tmp_path], "--games", 1)["agents"]
    ada, bob, cat = (each["games"][0].get("fault") for each in agents)
    assert (ada, cat, "another agent's" in bob["message"]) == (None, None, True)


def test_where_there_is_no_fork_each_game_starts_a_process_afresh(tmp_path, monkeypatch):
    monkeypatch.setattr(launcher, "CAN_FORK", False)
    write_bot(tmp_path / "ada.toml", JSON_BOT, "tictactoe")
    write_agent(tmp_path / "bob.py", "print('so far')\nos._exit(3)", game="tictactoe")
    with closing(Snapshots()) as snapshots:
        entrants = snapshots.take_all(command_line_entrants("tictactoe", str(tmp_path), tmp_path))
        ada, bob = (open_seat(rules("tictactoe"), entrant) for entrant in entrants)
        with closing(ada), closing(bob):
            ada.begin(1)
            bob.begin(1)
            start = opening(rules("tictactoe"), 1)
            assert ada.move(start).action == 0
            with pytest.raises(AgentFault, match="exited with 3"):
                bob.move(start)
            assert bob.take_printed().tail == "so far\n"


def test_a_codingame_bot_is_led_through_the_opening_and_passes_the_checks(tmp_path):
    bot = write_bot(tmp_path / "ada.toml", CODINGAME_BOT, "ultimate", "codingame")
    results = bench(tmp_path / "r.json", "ultimate", [bot], "--games", 2, "--replays", tmp_path / "replays")
    for game in results["agents"][0]["games"]:
        match = read_replay(Path(game["replay"]).read_bytes())
        own = [
            (state, action) for state, action in list(match.history())[3:-1] if state.player == game["seat"]
        ]
        assert len(own) > 9 and all(action == match.rules.actions(state)[-1] for state, action in own)
    assert invoke("check", bot).exit_code == 0


def test_a_bot_that_ignores_the_legal_moves_gets_a_shorter_opening_and_refuses_a_position(tmp_path):
    bot = write_bot(tmp_path / "ada.toml", OWN_BOARD_BOT, "ultimate", "codingame")
    results = bench(tmp_path / "r.json", "ultimate", [bot], "--games", 2, "--replays", tmp_path / "replays")
    games = results["agents"][0]["games"]
    assert not any("fault" in game for game in games)
    firsts = [json.loads(Path(game["replay"]).read_bytes())["movers"][0] for game in games]
    assert firsts == [[str(bot), 1], ["opening", 1]]

    (start := tmp_path / "start.json").write_text(json.dumps({"cells": "XO" + "_" * 79, "player": "X"}))
    (game,) = bench(tmp_path / "s.json", "ultimate", [bot], "--games", 1, "--start", start)["agents"][0][
        "games"
    ]
    assert (game["fault"]["kind"], "keeps its own board" in game["fault"]["message"]) == ("position", True)
