"""A new game needs its own files and one line in each registry. The docs use this one as their example."""

import json
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.support.browser import KEEP_STATIC_FILES, Play
from tests.support.checkout import copy_checkout
from tests.support.command import ROOT, pentacade
from tests.support.server import Server

REGISTRY_LINES = {
    "games/registry.py": ("MODULES = {\n", '    "pig": "games.pig",\n'),
    "ai/registry.py": ("PACKAGES = {\n", '    "pig": "ai.pig",\n'),
    "static/games/registry.js": ("const MODULES = {\n", '  pig: () => import("./pig/index.js"),\n'),
}


@pytest.fixture(scope="module")
def hexacade(tmp_path_factory):
    root = copy_checkout(tmp_path_factory.mktemp("hexacade"), "tests")
    shutil.copytree(ROOT / "tests" / "sixth_game", root, dirs_exist_ok=True)
    for name, (opening, line) in REGISTRY_LINES.items():
        registry = root / name
        registry.write_text(registry.read_text().replace(opening, opening + line))
    return root


def test_it_passes_the_conformance_suite(hexacade):
    command = [sys.executable, "-m", "pytest", "-q", "tests/test_conformance.py", "-k", "pig"]
    finished = subprocess.run(command, cwd=hexacade, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stdout


def test_its_champion_beats_random_in_the_arena(hexacade):
    results = hexacade / "results.json"
    agents = ("--agent", "champion", "--agent", "random")
    finished = pentacade(
        "bench", "pig", *agents, "--games", 30, "--jobs", 1, "--json", results, root=hexacade
    )
    assert finished.returncode == 0, finished.stderr
    champion, random = (
        sum(game["score"] for game in each["games"]) for each in json.loads(results.read_text())["agents"]
    )
    assert champion > random


def test_it_plays_by_keys_and_by_its_agent_and_has_an_analysis_board(hexacade, visitor, tmp_path):
    with Server(tmp_path, root=hexacade, prelude=KEEP_STATIC_FILES) as server:
        page = visitor(server)
        game = Play.open(page, "pig", seed=1)
        expect(page.get_by_role("navigation", name="Site").get_by_role("link", name="Pig")).to_be_visible()
        game.press("KeyX", "KeyB")
        game.until(lambda frame: frame["moves"] == 2)
        game.set_speed("turbo")
        game.switch.click()
        game.until(lambda frame: frame["status"] == "over")

        game = Play.visit(page, "/analysis/pig")
        game.button("Paste").click()
        page.get_by_label("Paste a position as JSON").fill('{"score": 25, "pot": 0, "turns": 1}')
        with page.expect_navigation():
            game.button("Analyse").click()
        expect(page.get_by_test_id("best-move")).to_have_text("roll")
        page.get_by_label("Follow my game").check()
        game.press("KeyX")
        game.button("pot 6, turns 1").click()
        expect(page.get_by_test_id("best-move")).to_have_text("bank")
        page.close()
