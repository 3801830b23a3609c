import json
import subprocess

import pytest

from games.errors import InputError
from games.registry import MODULES
from games.replay import read_replay
from tests.support.arena import JSON_BOT, write_agent, write_bot
from tests.support.command import ROOT, command_line, invoke

pytestmark = pytest.mark.usefixtures("forget_agent_files")

REPLAY = ROOT / "tests" / "samples" / "replays" / "tictactoe-classic-v1.json"
EXPLAINS = """
    candidates = [Candidate(action, -action) for action in reversed(turn.actions)]
    why = f"{turn.state.moves} made."
    return Decision(turn.actions[0], Insight(candidates=candidates, unit="points", why=why))
"""


def test_it_prints_the_board_the_candidates_and_the_reason(tmp_path):
    agent = write_agent(tmp_path / "a.py", EXPLAINS, game="tictactoe")
    (position := tmp_path / "p.json").write_text(json.dumps({"cells": "XOXOXO___", "player": "X"}))
    lines = invoke("debug", agent, "--position", position).output.splitlines()
    assert lines[:3] == ["X O X", "O X O", "_ _ _"]
    assert lines[5:9] == ["Candidates, in points:", "  6  value -6", "  7  value -7", "  8  value -8"]
    assert lines[9].startswith("Plays 6, after") and lines[10].startswith("Why: ")


def test_it_decides_after_a_move_of_a_replay_and_by_default_at_its_last_turn(tmp_path):
    line = "debug", write_agent(tmp_path / "a.py", EXPLAINS, game="tictactoe"), "--replay", REPLAY
    assert "Why: 2 made." in invoke(*line, "--move", 2).output
    assert f"Why: {read_replay(REPLAY.read_bytes()).index - 1} made." in invoke(*line).output


def test_a_breakpoint_stops_in_the_agents_own_code(tmp_path):
    agent = write_agent(tmp_path / "a.py", "secret = 6 * 7\nbreakpoint()\nreturn turn.actions[0]")
    done = subprocess.run(command_line("debug", agent), input="p secret\nc\n", capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert f"> {agent}(" in done.stdout and "(Pdb) 42" in done.stdout and "Plays " in done.stdout


@pytest.mark.parametrize("game", MODULES)
def test_each_game_has_a_board_to_print(game):
    board, _, decision = invoke("debug", "random", "--game", game).output.partition("\n\n")
    assert len(board.splitlines()) >= 4 and "Plays " in decision


def test_a_program_decides_too_and_its_output_is_shown(tmp_path):
    output = invoke("debug", write_bot(tmp_path / "a.toml", JSON_BOT, "tictactoe")).output
    assert "['agent', 'position', 'seed']\nPlays 0" in output and "Why: the first" in output


@pytest.mark.parametrize(("top", "decide"), [("1 / 0", "pass"), ("", "1 / 0")])
def test_a_fault_shows_its_traceback(tmp_path, top, decide):
    result = invoke("debug", write_agent(tmp_path / "a.py", decide, top))
    assert result.exit_code == 1 and "    1 / 0" in result.stderr and "player.py" not in result.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["random"], "give --game"),
        (["random", "--game", "snake", "--move", 1], "--move needs"),
        (["random", "--replay", REPLAY, "--move", 99], "outside this game"),
        (["random", "--replay", REPLAY, "--game", "snake"], "is a game of tictactoe"),
        (["random", "--replay", REPLAY, "--position", REPLAY], "not both"),
        (["random", "--game", "snake", "--position", REPLAY], "not a position of snake"),
        ([ROOT / "examples"], "takes one agent"),
    ],
)
def test_wrong_input_is_named(options, message):
    with pytest.raises(InputError, match=message):
        invoke("debug", *options)
