"""What `scripts/check.py` does on a machine that lacks Node or a browser."""

import sys
from pathlib import Path

import pytest

from scripts import check


@pytest.fixture
def ran(monkeypatch):
    commands = {}
    monkeypatch.setattr(sys, "argv", ["check.py"])
    monkeypatch.setattr(check, "prepare", lambda _: Path(sys.executable))
    monkeypatch.setattr(check, "_get_node_tools", lambda: None)
    monkeypatch.setattr(check, "_get_browser", lambda _: False)
    monkeypatch.setattr(check, "installed_postgresql", lambda: None)
    monkeypatch.setattr(check, "_run", lambda name, command, **_: commands.setdefault(name, command))
    monkeypatch.delenv("CI", raising=False)
    return commands


def test_it_runs_the_rest_and_says_what_it_left_out(ran, capsys):
    check.main()
    assert "mypy" in ran
    assert "eslint" not in ran
    assert "--ignore=tests/browser" in ran["tests"]
    assert "not test_axe_ and not in_javascript and not postgresql and not several_servers" in ran["tests"]
    said = capsys.readouterr().out
    assert "Left out: prettier, eslint, tsc" in said
    assert "Left out: the browser tests" in said
    assert "Left out: the tests on PostgreSQL" in said


def test_the_browsers_tests_run_beside_the_others_unless_some_are_chosen(ran, monkeypatch):
    monkeypatch.setattr(check, "_get_browser", lambda _: True)
    check.main()
    assert (ran["tests"][-1], ran["browser tests"][-1]) == ("--ignore=tests/browser", "tests/browser")
    ran.clear()
    sys.argv.append("tests/ai")
    check.main()
    assert (ran["tests"][-1], "browser tests" in ran) == ("tests/ai", False)


def test_ci_leaves_nothing_out(ran, monkeypatch):
    monkeypatch.setenv("CI", "true")
    with pytest.raises(SystemExit, match="CI may leave nothing out"):
        check.main()


def test_one_failed_check_fails_the_run(ran, monkeypatch):
    monkeypatch.setattr(check, "_run", lambda name, *_, **__: name != "mypy")
    with pytest.raises(SystemExit, match="Failed: mypy"):
        check.main()
