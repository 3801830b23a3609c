import json
import os
import re
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import psutil
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import create_engine

from server.storage import schema
from server.storage.database import FILE_NAME
from server.web.visitors import COOKIE
from tests.support.playing import match_of, move, play_out
from tests.support.server import Server, wait_for
from tests.support.variants import movers_of

SAMPLES = Path(__file__).parents[1] / "samples"


def stored_moves(server):
    with closing(sqlite3.connect(server.data / FILE_NAME)) as database:
        return database.execute("SELECT sum(size) FROM chunks").fetchone()[0]


def test_a_killed_server_comes_back_with_every_game(tmp_path):
    with Server(tmp_path) as server:
        visitor = server.visitor()
        rewound, falling = visitor.play("2048", agent="random"), visitor.play("tetris")
        invitation = visitor.play("ultimate", opponent="friend").room["invite"]
        move(rewound, 6)
        wait_for(lambda: stored_moves(server) == 6)
        rewound.do("seek", index=2)
        move(rewound)
        falling.press("drop")
        falling.do("pause", on=True)
        wait_for(lambda: stored_moves(server) == 4)
        finished = visitor.play("tictactoe", opponent="person")
        move(finished, 9)
        server.stop(signal.SIGKILL)

        server.start()
        (entry,) = visitor.get("/app/history").json()["games"]
        assert match_of(visitor, entry["id"]).state.cells == finished.frame["position"]["cells"]
        again = visitor.join(**falling.ticket)
        assert (again.frame["position"], again.frame["status"]) == (falling.frame["position"], "paused")
        resumed = visitor.play("2048", resume=True)
        assert (resumed.frame["position"], resumed.room["kind"]) == (rewound.frame["position"], "assisted")
        assert movers_of(match_of(visitor, resumed.finish()))[:4] == ["person"] * 3 + ["random"]
        assert server.visitor().post(f"/app/invitations/{invitation}").ok

        move(last := visitor.play("2048"), 2)
        server.stop()
        server.start()
        assert visitor.join(**last.ticket).frame["position"] == last.frame["position"]


def test_an_unfinished_game_cannot_be_downloaded_for_its_seed(arcade, visitor):
    seat = visitor.play("2048")
    move(seat)
    with closing(sqlite3.connect(arcade.data / FILE_NAME)) as database:
        query = "SELECT game_id FROM rooms WHERE id = ?", [seat.room["id"]]
        (key,) = wait_for(lambda: database.execute(*query).fetchone())
    assert visitor.get(f"/app/replays/{key}").status_code == 404


def test_the_migrations_lead_to_the_schema(arcade):
    engine = create_engine(f"sqlite:///{arcade.data / FILE_NAME}")
    with engine.connect() as connection:
        context = MigrationContext.configure(connection)
        assert compare_metadata(context, schema.metadata) == []
        assert context.get_current_revision() == schema.REVISION
    engine.dispose()


def test_a_database_of_version_1_still_opens(tmp_path):
    facts = json.loads((SAMPLES / "database-v1.json").read_text())
    (tmp_path / "data").mkdir()
    with closing(sqlite3.connect(tmp_path / "data" / FILE_NAME)) as database:
        database.executescript((SAMPLES / "database-v1.sql").read_text(encoding="utf-8"))
        database.execute("UPDATE rooms SET updated = strftime('%s', 'now')")
        database.commit()
    with Server(tmp_path) as server:
        visitor = server.visitor()
        visitor.cookies[COOKIE] = facts["cookie"]
        history = visitor.get("/app/history").json()["games"]
        assert history == facts["history"]
        assert all(match_of(visitor, game["id"]).state.moves == game["moves"] for game in history)
        assert visitor.get("/app/scores?game=snake").json()["tables"][0]["human"][0]["nickname"] == "Zoë"
        assert visitor.play("2048", resume=True).frame["position"] == facts["unfinished"]
        assert visitor.play("2048", position=facts["link"]).frame["position"] == facts["unfinished"]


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
    assert path.read_bytes() == spoilt


def test_a_folder_that_cannot_be_written_is_no_reason_not_to_play(tmp_path):
    (tmp_path / "data").mkdir(mode=0o500)
    # Permissions do not hold for root, unless it gives up its capabilities.
    powerless = "from ctypes import *\nCDLL(None).capset((c_uint32 * 2)(0x20080522, 0), (c_uint32 * 6)())"
    prelude = powerless if os.geteuid() == 0 else ""
    with Server(tmp_path, prelude=prelude) as server:
        seat = server.visitor().play("tictactoe", opponent="person")
        assert "kept only until the server stops" in seat.room["notice"]
        play_out(seat)
    assert list(server.data.iterdir()) == []


def test_games_that_a_full_disk_refused_are_saved_once_there_is_room(tmp_path):
    with Server(tmp_path) as server:
        visitor, process = server.visitor(), psutil.Process(server.process.pid)
        seat = visitor.play("tictactoe", opponent="person")
        limit = process.rlimit(psutil.RLIMIT_FSIZE)
        process.rlimit(psutil.RLIMIT_FSIZE, (1000, limit[1]))
        replay = play_out(seat)
        assert "not being saved" in seat.wait(lambda: seat.room["notice"])
        assert seat.call("share")["error"].startswith("the database failed")
        match_of(visitor, replay)
        process.rlimit(psutil.RLIMIT_FSIZE, limit)
        seat.wait(lambda: not seat.room["notice"])
        server.stop(signal.SIGKILL)
        server.start()
        assert [game["id"] for game in visitor.get("/app/history").json()["games"]] == [replay]


def test_a_locked_database_holds_up_no_game(tmp_path):
    with Server(tmp_path) as server, closing(sqlite3.connect(server.data / FILE_NAME)) as other:
        other.execute("BEGIN EXCLUSIVE")
        seat = server.visitor().play("2048")
        move(seat, 5)
        assert "locked" in seat.wait(lambda: seat.room["notice"])
        other.rollback()
        wait_for(lambda: stored_moves(server) == 5)
