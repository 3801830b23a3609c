"""Installed from a wheel, away from the checkout, `pentacade` serves the games."""

import os
import subprocess
import sys

from games.registry import MODULES
from tests.support.checkout import FOLDERS, copy_checkout
from tests.support.server import Server


def test_the_wheel_holds_every_file_and_serves_every_game(tmp_path):
    source, site = copy_checkout(tmp_path / "source"), tmp_path / "site"
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation", source], check=True)
    (wheel,) = (source / "dist").glob("*.whl")
    install = ["install", "--quiet", "--no-deps", "--no-index", "--no-compile", "--target", site, wheel]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)

    for folder in FOLDERS:
        installed = site / "server" if folder in ("static", "templates") else site
        files = [path.relative_to(source) for path in (source / folder).rglob("*") if path.is_file()]
        assert [file for file in files if not (installed / file).is_file()] == []

    command = site / "bin" / "pentacade"
    environment = {**os.environ, "PYTHONPATH": str(site)}
    usage = subprocess.run([command, "--help"], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert "bench" in usage.stdout

    with Server(tmp_path, root=site) as server:
        visitor = server.visitor()
        assert "Pentacade" in visitor.get("/").text
        assert visitor.get("/static/games/registry.js").status_code == 200
        for game in MODULES:
            visitor.play(game, agent="random", ai=True).until(lambda frame: frame["moves"] > 0)
        visitor.play("snake", agent="q-learning", ai=True).until(lambda frame: frame["score"] > 0)
        assert visitor.get("/app/history").status_code == 200
