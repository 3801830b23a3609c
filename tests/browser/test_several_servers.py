"""The script's whole site, in which a page outlasts its server."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import psutil
import psycopg
import pytest

from tests.support.browser import Play, wait_until
from tests.support.command import ROOT
from tests.support.server import is_running


@pytest.fixture
def site():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)  # Under root, PostgreSQL runs as another user.
        command = [sys.executable, ROOT / "scripts" / "several_servers.py", folder, "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as script:
            try:
                said = "".join(script.stdout.readline() for _ in range(4))
                found = re.findall(r"port (\d+) \(process (\d+)", said)
                servers = {int(port): psutil.Process(int(pid)) for port, pid in found}
                family = psutil.Process(script.pid).children()
                url, database = re.search(r"at (\S+)/ ", said)[1], re.search(r"database is (\S+)", said)[1]
                yield SimpleNamespace(url=url, servers=servers, database=database)
            finally:
                script.terminate()
        assert script.returncode == 0 and not any(map(is_running, family))
        assert not Path(folder, "postgresql", "postmaster.pid").exists()


def test_a_page_goes_on_when_its_server_freezes_and_when_the_next_is_killed(site, visitor, console):
    def holder():
        query = "SELECT port FROM servers JOIN leases ON server = id WHERE name = %s"
        with psycopg.connect(site.database) as connection:
            row = connection.execute(query, [f"room:{play.room['id']}"]).fetchone()
        return row and site.servers[row[0]]

    def is_stored():
        with psycopg.connect(site.database) as connection:
            return connection.execute("SELECT max(length) FROM games").fetchone()[0] == play.frame["index"]

    def play_on_after(fault):
        wait_until(play.page, is_stored)
        before, server = play.frame, holder()
        fault(server)
        wait_until(play.page, lambda: holder() not in (None, server))
        # Frames are numbered afresh on a new connection.
        assert play.until(lambda frame: frame["n"] < before["n"])["position"] == before["position"]
        assert play.play_keys(*keys)["index"] > before["index"]
        return server

    console.allow("WebSocket|status of 50[234]|status of 400")
    keys = ["ArrowLeft", "ArrowDown", "ArrowRight", "ArrowUp"] * 3
    play = Play.open(visitor(site), "2048", seed=1)
    play.play_keys(*keys)
    assert play.page.request.get("/metrics").status == 404
    try:
        frozen = play_on_after(psutil.Process.suspend)
    finally:
        for server in site.servers.values():
            server.resume()
    port = next(port for port, server in site.servers.items() if server == frozen)
    metrics = f"http://127.0.0.1:{port}/metrics"
    wait_until(play.page, lambda: "pentacade_rooms 0" in play.page.request.get(metrics).text())
    play_on_after(psutil.Process.kill)
