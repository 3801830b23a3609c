import os
import re
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from types import SimpleNamespace

import psutil
import pytest

from server.storage.database import FILE_NAME, Database
from tests.support.command import ROOT
from tests.support.playing import match_of, move, play_out
from tests.support.server import PATIENCE, Server, wait_for
from tests.support.variants import movers_of


@pytest.fixture(autouse=True)
def _own_temporary_folder(tmp_path, monkeypatch):
    """A server leaves there the games that it could not save."""
    monkeypatch.setenv("TMPDIR", str(tmp_path))


def stored_moves(server):
    with closing(sqlite3.connect(server.data / FILE_NAME)) as database:
        return database.execute("SELECT sum(length) FROM lines").fetchone()[0]


def test_a_killed_server_comes_back_with_every_game(tmp_path):
    with Server(tmp_path) as server:
        visitor = server.visitor()
        rewound, falling = visitor.play("2048", agent="random"), visitor.play("tetris")
        invitation = visitor.play("ultimate", opponent="friend").room["invite"]
        move(rewound, 6)
        wait_for(lambda: stored_moves(server) == 6)
        rewound.do("seek", index=2)
        move(rewound)
        for key in ("drop", "left", "cw", "down"):
            falling.press(key)
        falling.do("pause", on=True)
        wait_for(lambda: stored_moves(server) == 6 + 3 + 1)
        finished = visitor.play("tictactoe", opponent="person")
        move(finished, 9)
        server.stop(signal.SIGKILL)

        server.start()
        assert [game["game"] for game in visitor.history()] == ["tictactoe", "tetris", "2048"]
        assert match_of(visitor, finished.room["record"]).state.cells == finished.frame["position"]["cells"]
        again = visitor.join(**falling.ticket)
        assert (again.frame["position"], again.frame["status"]) == (falling.frame["position"], "paused")
        assert again.frame["view"] == falling.frame["view"]
        resumed = visitor.play("2048", resume=True)
        assert (resumed.frame["position"], resumed.room["kind"]) == (rewound.frame["position"], "assisted")
        assert [(line["fork"], line["length"]) for line in resumed.room["lines"]] == [(0, 6), (2, 3)]
        assert movers_of(match_of(visitor, resumed.finish()))[:4] == ["person"] * 3 + ["random"]
        assert server.visitor().post(f"/app/invitations/{invitation}").ok

        move(last := visitor.play("2048"), 2)
        server.stop()
        server.start()
        assert visitor.join(**last.ticket).frame["position"] == last.frame["position"]


def test_an_unfinished_game_cannot_be_downloaded_for_its_seed(visitor):
    move(seat := visitor.play("2048"))
    assert visitor.get(f"/app/replays/{seat.room['record']}").status_code == 404


def test_a_second_server_on_the_same_folder_refuses_to_start_and_names_the_first(tmp_path):
    with Server(tmp_path) as server:
        port = server.url.rpartition(":")[2]
        command = [sys.executable, "app.py", "serve", "--no-browser", "--data", server.data, "--port", port]
        second = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=PATIENCE)
        assert second.returncode == 2
        assert f"in use by the Pentacade at {server.url}/ (process {server.process.pid})" in second.stderr
        play_out(server.visitor().play("tictactoe", opponent="person"))


def overwrite_the_header(path):
    path.write_bytes(b"not a database" * 500)


def overwrite_a_table(path):
    data = path.read_bytes()
    path.write_bytes(data[:8192] + b"\xff" * 8192 + data[16384:])


def upgrade(path):
    with closing(sqlite3.connect(path)) as database:
        database.executescript("UPDATE alembic_version SET version_num = '99'")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (overwrite_the_header, "not a database"),
        (overwrite_a_table, "damaged|malformed"),
        (upgrade, "newer version"),
    ],
)
def test_a_database_that_cannot_be_used_is_left_alone_and_play_goes_on(arcade, tmp_path, spoil, cause):
    path = tmp_path / "data" / FILE_NAME
    path.parent.mkdir()
    with closing(sqlite3.connect(arcade.data / FILE_NAME)) as good, closing(sqlite3.connect(path)) as copy:
        good.backup(copy)
    spoil(path)
    spoilt = path.read_bytes()
    with Server(tmp_path) as server:
        visitor = server.visitor()
        seat = visitor.play("tictactoe", opponent="person")
        assert re.search(cause, seat.room["notice"])
        match_of(visitor, play_out(seat))
        assert str(path) in server.log
        assert server.stop() == 1
    assert path.read_bytes() == spoilt
    rescued = re.search(r"1 game could not be saved .* Move (.*) somewhere safe", server.log)[1]
    with closing(sqlite3.connect(f"{rescued}/{FILE_NAME}")) as database:
        assert database.execute("SELECT id, length FROM games").fetchall() == [(seat.room["replay"], 7)]


def test_a_folder_that_cannot_be_written_is_no_reason_not_to_play(tmp_path):
    (tmp_path / "data").mkdir(mode=0o500)
    # Permissions do not hold for root, unless it gives up its capabilities.
    powerless = "from ctypes import *\nCDLL(None).capset((c_uint32 * 2)(0x20080522, 0), (c_uint32 * 6)())"
    prelude = powerless if os.geteuid() == 0 else ""
    with Server(tmp_path, prelude=prelude) as server:
        visitor = server.visitor()
        seat = visitor.play("tictactoe", opponent="person")
        assert "kept only in memory" in seat.room["notice"]
        play_out(seat)
        assert list(server.data.iterdir()) == []
        server.data.chmod(0o700)
        seat.wait(lambda: not seat.room["notice"])
        assert stored_moves(server) == 7
        seat.do("restart")
        move(seat)
        assert (len(visitor.history()), server.stop(), stored_moves(server)) == (2, 0, 8)


def test_games_that_a_full_disk_refused_are_saved_once_there_is_room_or_else_counted(tmp_path):
    with Server(tmp_path) as server:
        visitor, process = server.visitor(), psutil.Process(server.process.pid)
        seat = visitor.play("tictactoe", opponent="person")
        limit = process.rlimit(psutil.RLIMIT_FSIZE)
        process.rlimit(psutil.RLIMIT_FSIZE, (1000, limit[1]))
        replay = play_out(seat)
        assert "not being saved" in seat.wait(lambda: seat.room["notice"])
        assert seat.call("share")["error"].startswith("the database failed")
        file = visitor.get(f"/app/replays/{replay}").content
        assert visitor.post("/app/replays", data=file).status_code == 503
        process.rlimit(psutil.RLIMIT_FSIZE, limit)
        seat.wait(lambda: not seat.room["notice"])
        server.stop(signal.SIGKILL)
        server.start()
        assert [game["id"] for game in visitor.history()] == [replay]

        psutil.Process(server.process.pid).rlimit(psutil.RLIMIT_FSIZE, (1000, limit[1]))
        play_out(visitor.play("tictactoe", opponent="person"))
        assert server.stop() == 1
        assert "1 game could not be saved in the data folder, nor in the temporary folder" in server.log


def test_a_locked_database_holds_up_no_game(tmp_path):
    with Server(tmp_path) as server, closing(sqlite3.connect(server.data / FILE_NAME)) as other:
        other.execute("BEGIN EXCLUSIVE")
        seat = server.visitor().play("2048")
        move(seat, 5)
        assert "locked" in seat.wait(lambda: seat.room["notice"])
        other.rollback()
        wait_for(lambda: stored_moves(server) == 5)


@pytest.mark.parametrize(
    ("file_system", "options", "journal"),
    [("ext4", "rw", "wal"), ("nfs4", "rw", "delete"), ("NTFS", "rw,remote", "delete")],
)
def test_a_network_folder_gets_no_write_ahead_log(tmp_path, monkeypatch, file_system, options, journal):
    mounts = [
        SimpleNamespace(mountpoint="/", fstype="ext4", opts="rw"),
        SimpleNamespace(mountpoint=str(tmp_path), fstype=file_system, opts=options),
    ]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: mounts)
    with closing(Database(tmp_path)) as database:
        assert database.run(lambda each: each.exec_driver_sql("PRAGMA journal_mode").scalar()) == journal
