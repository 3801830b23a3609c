import random
import runpy
import sys

import pytest

from ai.runtime.checks import run_checks
from ai.runtime.seat import LocalSeat
from games.errors import InputError
from games.registry import MODULES, rules
from pentacade import Agent, Candidate, Decision, Insight
from tests.support.arena import write_agent
from tests.support.command import ROOT, invoke, pentacade


def failures(decide, game="2048"):
    agent = type("Mine", (Agent,), {"decide": decide})
    return {
        found.claim: found
        for found in run_checks(rules(game), LocalSeat(rules(game), agent))
        if found.problem
    }


def needs_the_opening(self, turn):
    self.seen = 0 if turn.state.moves == 0 else self.seen + 1
    return turn.actions[0]


@pytest.mark.parametrize(
    ("decide", "claim", "problem"),
    [
        (lambda self, turn: "north", "plays legal moves from the start", "'north' is not legal"),
        (lambda self, turn: sys.exit(3), "plays legal moves from the start", "exited with 3"),
        (needs_the_opening, "takes over a game at any point", "AttributeError"),
        (
            lambda self, turn: random.choice(turn.actions),
            "plays the same game from the same seed",
            "first time",
        ),
        (lambda self, turn: turn.actions[-turn.explain], "plays the same when watched", "first time"),
        (
            lambda self, turn: Decision(turn.actions[0], Insight(shapes=[{"kind": "star"}])),
            "gives well-formed insight",
            "insight.shapes",
        ),
        (
            lambda self, turn: Decision(turn.actions[0], Insight(candidates=[Candidate("north")])),
            "gives well-formed insight",
            "in a candidate",
        ),
        (
            lambda self, turn: Decision(turn.actions[0], {"why": "So."}),
            "gives well-formed insight",
            "should be an Insight",
        ),
        (
            lambda self, turn: Decision(turn.actions[0], Insight(work=3)),
            "gives well-formed insight",
            "insight.work",
        ),
    ],
)
def test_each_flaw_fails_its_own_check_and_no_other(decide, claim, problem):
    found = failures(decide)
    assert list(found) == [claim]
    assert problem in found[claim].problem
    assert '"board"' in found[claim].position


def test_an_agent_that_can_play_only_one_seat_fails():
    assert list(
        failures(lambda self, turn: turn.actions[0] if turn.state.player == "X" else None, "tictactoe")
    ) == ["takes over a game at any point"]


@pytest.mark.parametrize("game", MODULES)
def test_a_new_agent_passes(tmp_path, game):
    assert invoke("new-agent", game, tmp_path / "new" / "mine.py").exit_code == 0
    agent = runpy.run_path(str(tmp_path / "new" / "mine.py"))["MyAgent"]
    findings = list(run_checks(rules(game), LocalSeat(rules(game), lambda: agent(samples=1)), moves=4))
    assert [finding.problem for finding in findings] == [""] * 6


def test_new_agent_writes_over_nothing(tmp_path):
    (tmp_path / "mine.py").write_text("precious")
    with pytest.raises(InputError, match="already exists"):
        invoke("new-agent", "snake", tmp_path / "mine.py")
    assert (tmp_path / "mine.py").read_text() == "precious"


def test_a_name_that_the_output_cannot_show_is_no_error(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    done = pentacade("new-agent", "snake", "蛇.py", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert "Wrote ?.py" in done.stdout


def test_the_command_passes_the_example():
    result = invoke("check", ROOT / "examples" / "corner.py")
    assert (result.exit_code, result.output.count("ok  ")) == (0, 7)


@pytest.mark.parametrize(
    ("top", "decide", "shown"),
    [
        ("def broken(:", "pass", ["FAIL  loads", "SyntaxError", "line 3"]),
        (
            "",
            "return 1 / 0",
            ["FAIL  plays legal moves", "ZeroDivisionError", "return 1 / 0", "The position"],
        ),
        ("", "return random.choice(turn.actions)", ["FAIL  plays the same game", "turn.rng"]),
        ("", "print('x' * 10**5)\nreturn turn.actions[0]", ["FAIL  prints in moderation", "print('x'"]),
    ],
)
def test_the_command_explains_a_failure(tmp_path, top, decide, shown):
    result = invoke("check", write_agent(tmp_path / "a.py", decide, top))
    assert result.exit_code == 1
    assert [text for text in shown if text not in result.output] == []


def test_an_agent_that_cannot_be_watched_is_not_said_to_play_the_same_when_watched(tmp_path):
    result = invoke("check", write_agent(tmp_path / "a.py", "return turn.actions[9 * turn.explain]"))
    assert "FAIL  gives well-formed insight" in result.output
    assert "when watched" not in result.output
