"""Installed from a wheel, `pentacade` works among modules that have the names of its own packages."""

import ast
import json
import os
import re
import subprocess
import sys

import pytest

from games.registry import MODULES
from tests.support.checkout import FOLDERS, copy_checkout
from tests.support.server import Server

OUR_NAMES = ("ai", "app", "games", "server")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    source, site = copy_checkout(folder / "source", "scripts"), folder / "site"
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation", source], check=True)
    (wheel,) = (source / "dist").glob("*.whl")
    install = ["install", "--quiet", "--no-deps", "--no-index", "--no-compile", "--target", site, wheel]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    return site


@pytest.fixture
def project(site, tmp_path):
    """A user's folder, which is on the path of every process. Returns the environment to run in."""
    (tmp_path / "ai").mkdir()
    for name in ("ai/__init__", "games", "server"):
        (tmp_path / f"{name}.py").write_text("OWNER = 'user'")
    (tmp_path / "app.py").write_text(
        f"import runpy; runpy.run_path({str(site / 'bin/pentacade')!r}, None, __name__)"
    )
    return {**os.environ, "PYTHONPATH": os.pathsep.join([str(tmp_path), str(site)])}


def test_the_wheel_holds_every_file_under_one_name(site):
    assert {path.name for path in site.iterdir() if path.suffix != ".dist-info"} == {"bin", "pentacade"}
    source = site.with_name("source")
    for folder in FOLDERS:
        installed = site / "pentacade" / ("server" if folder in ("static", "templates") else "")
        files = [path.relative_to(source) for path in (source / folder).rglob("*") if path.is_file()]
        assert [file for file in files if not (installed / file).is_file()] == []


def test_no_import_or_string_keeps_a_name_from_the_checkout(site):
    package = site / "pentacade"

    def names_a_module(text):
        if found := re.match(r"(ai|games|server)\.(\w*)", text):
            place = package / found[1] / found[2]
            return place.is_dir() or place.with_suffix(".py").is_file()
        return False

    def is_missed(node):
        match node:
            case ast.Import(names):
                return any(alias.name.partition(".")[0] in OUR_NAMES for alias in names)
            case ast.ImportFrom(module, level=0):
                return module.partition(".")[0] in OUR_NAMES
            case ast.Constant(str(text)):
                return names_a_module(text)
        return False

    assert [
        f"{path.relative_to(package)}, line {node.lineno}"
        for path in package.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes().replace(b"{MODULE_PREFIX}", b"pentacade.")))
        if is_missed(node)
    ] == []


def test_it_serves_every_game(project, tmp_path):
    with Server(tmp_path, root=tmp_path, env=project) as server:
        visitor = server.visitor()
        assert "Pentacade" in visitor.get("/").text
        assert visitor.get("/static/games/registry.js").status_code == 200
        for game in MODULES:
            visitor.play(game, agent="random", ai=True).until(lambda frame: frame["moves"] > 0)
        visitor.play("snake", agent="q-learning", ai=True).until(lambda frame: frame["score"] > 0)
        assert visitor.get("/app/history").status_code == 200


def test_a_confined_agent_imports_its_own_modules_of_those_names(project, site, tmp_path):
    (tmp_path / "ada").mkdir()
    for name in OUR_NAMES:
        (tmp_path / "ada" / f"{name}.py").write_text("INDEX = -1")
    (tmp_path / "ada/agent.py").write_text("""
import ai, app, games, server
from pentacade import Agent

class Ada(Agent):
    game = "2048"

    def decide(self, turn):
        return turn.actions[ai.INDEX * app.INDEX * games.INDEX * server.INDEX - 1]
""")
    command = [
        sys.executable,
        "app.py",
        "bench",
        "2048",
        "--agent",
        "ada",
        "--games",
        "1",
        "--json",
        "r.json",
    ]
    subprocess.run(command, cwd=tmp_path, env=project | {"PYTHONPATH": str(site)}, check=True)
    assert json.loads((tmp_path / "r.json").read_text())["agents"][0]["games"][0]["outcome"] == "loss"


def test_a_script_keeps_its_own_modules_and_the_kernel_cache_sees_ours(project, tmp_path):
    script = """
import pentacade, ai, games, server, numba
from pentacade.ai.kernels.compiler import CODE_FOLDER, reachable_sources
import pentacade.ai.twenty48.kernels.board

assert ai.OWNER == games.OWNER == server.OWNER == "user"
assert CODE_FOLDER / "games/chance.py" in reachable_sources(CODE_FOLDER / "ai/twenty48/kernels")
assert "twenty48" not in numba.config.CACHE_DIR
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=project, check=True)
