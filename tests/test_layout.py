"""The rules of the source tree that no linter holds."""

import re
import subprocess
import sys

import pentacade
from ai.registry import PACKAGES
from tests.support.command import ROOT

GAME_NAMES = {*PACKAGES, *(package.removeprefix("ai.") for package in PACKAGES.values())}
MAY_NAME_A_GAME = {
    "games/registry.py",
    "ai/registry.py",
    "ai/runtime/berkeley_files.py",  # It tells the files of Berkeley's Pac-Man from other agents'.
    "static/games/registry.js",
    "server/web/move_service.py",
}


def shared_sources():
    for folder in ("games", "ai", "server", "static", "templates"):
        for path in (ROOT / folder).rglob("*"):
            relative = path.relative_to(ROOT)
            part = relative.as_posix().replace("static/games/", "static/").split("/")[1].removesuffix(".py")
            if path.suffix in (".py", ".js", ".html", ".css") and part not in {*GAME_NAMES, "vendor"}:
                yield relative.as_posix(), path.read_text(encoding="utf-8")


def test_only_the_registries_name_a_game():
    in_code = re.compile(rf"""(["'/]|games\.|ai\.)({"|".join(GAME_NAMES)})\b""")
    assert {name for name, text in shared_sources() if in_code.search(text)} == MAY_NAME_A_GAME


def test_one_module_imports_eventlet():
    importing = re.compile(r"^\s*(import|from) eventlet", re.MULTILINE)
    assert [name for name, text in shared_sources() if importing.search(text)] == ["server/runtime.py"]


def test_the_server_never_imports_numba(tmp_path):
    script = f"""
import sys
from pathlib import Path
from server.config import Config
from server.factory import create_app
app = create_app(Config(Path({str(tmp_path)!r})))
for route in ("/api/v1/games", "/app/learners"):
    assert app.test_client().get(route).status_code == 200
app.extensions["pentacade"].closing.close()
assert "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True, timeout=120)


def test_the_public_names_are_those_that_were_promised():
    assert set(pentacade.__all__) >= {
        "Agent",
        "AlphaBeta",
        "Candidate",
        "Decision",
        "Expectimax",
        "Insight",
        "Minimax",
        "make_env",
        "param",
        "rules",
    }
