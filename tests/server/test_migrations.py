"""Each sample is the dump of a database that was really played on, with what its server then said."""

import json
import shutil
import sqlite3
import zlib
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from click.testing import CliRunner
from msgspec import to_builtins

from games.errors import InputError
from games.replay import read_replay
from server.copy_command import copy_data
from server.storage import ladders, schema
from server.storage.database import FILE_NAME, Database
from server.storage.rows import game_from_rows, select_rows
from server.web.visitors import COOKIE
from tests.support.playing import match_of, move, play_out
from tests.support.postgresql import new_database
from tests.support.server import Server

SAMPLES = Path(__file__).parents[1] / "samples"


def facts_of(name):
    return json.loads((SAMPLES / f"{name}.json").read_bytes())


def unpack(name, folder, *changes):
    (data := folder / "data").mkdir()
    with closing(sqlite3.connect(data / FILE_NAME)) as database:
        database.executescript((SAMPLES / f"{name}.sql").read_text(encoding="utf-8"))
        database.executescript(";".join(["UPDATE rooms SET updated = strftime('%s', 'now')", *changes]))
    return data


def returning(server, cookie):
    visitor = server.visitor()
    visitor.cookies[COOKIE] = cookie
    return visitor


def picked(row, names):
    return {name: row[name] for name in names.split()}


@pytest.fixture(
    scope="module", params=["database-v1-class", "database-v2", "database-v1-class copied to postgresql"]
)
def sample(request, tmp_path_factory):
    name, *is_copied = request.param.split()
    folder, facts, flags = tmp_path_factory.mktemp("sample"), facts_of(name), []
    data = unpack(name, folder)
    if is_copied:
        flags = ["--database", new_database(request.getfixturevalue("postgresql"), "template0")]
        assert "Copied. New rows: " in CliRunner().invoke(copy_data, [str(data), *flags]).output
        shutil.rmtree(data)
    with Server(folder, *flags) as server:
        yield facts, {name: returning(server, each["cookie"]) for name, each in facts["visitors"].items()}
    assert "Traceback" not in server.log


def test_the_migrations_lead_to_the_schema(database_place):
    def differences(connection):
        context = MigrationContext.configure(connection)
        return compare_metadata(context, schema.metadata), context.get_current_revision()

    with closing(Database(database_place)) as database:
        assert database.run(differences) == ([], schema.REVISION)


def test_a_small_database_of_version_1_still_opens(tmp_path):
    facts = facts_of("database-v1")
    unpack("database-v1", tmp_path)
    with Server(tmp_path) as server:
        visitor = returning(server, facts["cookie"])
        unfinished, *finished = visitor.history()
        for game, was in zip(finished, facts["history"], strict=True):
            assert picked(game, "id game settings outcome") == picked(was, "id game settings outcome")
            assert (game["played"], game["players"][0]["kind"]) == (was["finished"], was["kind"])
            assert match_of(visitor, game["id"]).state.moves == was["moves"]
        assert visitor.get("/app/scores?game=snake").json()["tables"][0]["human"][0]["nickname"] == "Zoë"
        resumed = visitor.play("2048", resume=True)
        assert (resumed.frame["position"], resumed.room["record"]) == (facts["unfinished"], unfinished["id"])
        assert visitor.play("2048", position=facts["link"]).frame["position"] == facts["unfinished"]


def test_version_3_keeps_its_arena_run_and_its_ladder(tmp_path):
    facts, data = facts_of("database-v3"), unpack("database-v3", tmp_path)
    shutil.unpack_archive(SAMPLES / "database-v3-arena.zip", data / "arena")
    with closing(Database(data)) as database:
        versions = database.run(partial(ladders.load_versions, game="tictactoe"))
        (ada,) = [version for version in versions if version.agent == "ada"]
        assert to_builtins(ada.standing) == facts["ada"]
        game = database.run(partial(ladders.games_of, keys=[ada.id], before=None))[0]
        packed = database.run(partial(ladders.packed_replay, key=game["id"]))
        assert read_replay(zlib.decompress(packed)).index == game["moves"]
    with Server(tmp_path) as server:
        visitor, run = returning(server, facts["cookie"]), f"/app/arena/runs/{facts['run']['id']}"
        assert visitor.get("/app/arena/runs").json()["runs"] == [facts["run"]]
        assert "my.lay" in visitor.get(run).json()["report"]
        (game,) = visitor.get(f"{run}/games/0").json()["games"]
        assert match_of(visitor, game["replay"].removeprefix("/replay/")).index == game["moves"]


def test_version_6_keeps_timed_games_a_review_a_puzzle_a_challenge_a_code_and_the_lab(tmp_path):
    facts = facts_of("database-v6")
    unpack("database-v6", tmp_path)
    with Server(tmp_path) as server:
        ada = server.visitor()
        assert ada.post("/app/identity/link", json={"code": facts["code"]}).ok
        assert [picked(game, "id game score moves outcome ticks") for game in ada.history()] == facts[
            "history"
        ]
        assert [match_of(ada, game["id"]).index for game in facts["history"]] == [3, 28, 7, 9]
        assert ada.get(f"/app/reviews/{facts['reviewed']}/0").json()["report"] == facts["report"]
        assert facts["puzzle"] in ada.get("/puzzles?game=tictactoe").text
        leaders = ada.get(f"/app/contests/{facts['challenge']}").json()["leaders"]
        assert [leader["moves"] for leader in leaders] == facts["leaders"]
        assert [run["steps"] for run in ada.get("/app/lab").json()["runs"]] == [facts["steps"]]
        assert ada.open_room("snake", agent=facts["spec"])


def test_every_history_is_whole(sample):
    facts, visitors = sample
    same = "id game settings score moves outcome"
    for name, visitor in visitors.items():
        history = {game["id"]: game for game in visitor.history()}
        for was in facts["visitors"][name]["history"]:
            game = history[was["id"]]
            assert picked(game, same) == picked(was, same)
            kind = was.get("kind") or was["players"][was["seat"]]["kind"]
            assert game["players"][game["seat"]]["kind"] == kind


def test_every_replay_is_whole(sample):
    facts, visitors = sample
    for key, was in facts["replays"].items():
        replay = visitors["ada"].get(f"/app/replays/{key}").json()
        assert {name: replay[name] for name in was} == was
        assert match_of(visitors["ada"], key).state.moves == was["result"]["moves"]


def test_every_true_score_is_kept_under_its_players_present_nickname(sample):
    def entries(tables):
        return [
            (table["settings"], kind, picked(entry, "id score moves outcome finished"))
            for table in tables
            for kind in ("human", "assisted", "ai")
            for entry in table[kind]
        ]

    facts, visitors = sample
    for game, was in facts["scores"].items():
        tables = visitors["cy"].get(f"/app/scores?game={game}").json()["tables"]
        true = [entry for entry in entries(was) if entry[2]["id"] != facts.get("false_win")]
        assert sorted(entries(tables), key=str) == sorted(true, key=str)
    tables = visitors["cy"].get("/app/scores?game=snake").json()["tables"]
    assert [entry["nickname"] for table in tables for entry in table["human"]] == ["Ada L"]


def test_an_upload_knows_its_seats(sample):
    facts, visitors = sample
    room = visitors["ada"].play("tictactoe", replay=facts["upload"]).room
    assert (room["seat"], room["opponent"]) == (1, "champion")


def test_every_room_is_as_it_was_left_and_can_be_played_on(sample):
    facts, visitors = sample
    seats = {name: visitors[was["visitor"]].join(**was["ticket"]) for name, was in facts["rooms"].items()}
    for name, was in facts["rooms"].items():
        assert picked(seats[name].frame, "position index") == picked(was, "position index"), name
        assert picked(seats[name].room, "seat seats opponent") == picked(was, "seat seats opponent"), name
        if "lines" in was:
            assert (len(seats[name].room["lines"]), seats[name].frame["view"]) == (was["lines"], was["view"])
    for name in ("rematch", "rematch as the guest", "one screen"):
        assert seats[name].room["tally"] == facts["rooms"][name]["tally"]
    assert visitors["ada"].post(f"/app/invitations/{facts['invite']}").ok
    move(seats["rematch"])
    move(seats["looking back"])
    seats["against an agent"].do("speed", speed=16)
    for name in ("one screen", "against an agent"):
        match, was = match_of(seats[name].visitor, play_out(seats[name])), facts["rooms"][name]
        assert match.rules.position(match.seek(was["index"]).state) == was["position"]


def migrated_long_game(folder, *changes):
    replays = facts_of("database-v1-class")["replays"]
    key = max(replays, key=lambda key: replays[key]["result"]["moves"])
    with closing(Database(unpack("database-v1-class", folder, *changes))) as database:
        assert database.problem is None
        return game_from_rows(database.run(lambda connection: select_rows(connection, key))).match


def test_a_long_game_gets_keyframes(tmp_path):
    match = migrated_long_game(tmp_path)
    assert [segment.first for segment in match.line.segments] == [0, 1000, 2000]
    assert match.state == list(match.history())[-1][0]


def test_a_damaged_game_does_not_stop_the_migration_and_says_so_when_it_is_opened(tmp_path):
    with pytest.raises(InputError, match="the stored game is damaged: action 'sideways'"):
        migrated_long_game(tmp_path, "UPDATE chunks SET actions = replace(actions, 'down', 'sideways')")


def test_a_migration_that_fails_leaves_the_database_as_it_was(tmp_path):
    data = unpack("database-v1-class", tmp_path, "UPDATE games SET game = 'chess' WHERE game = 'tetris'")
    before = (data / FILE_NAME).read_bytes()
    with closing(Database(data)) as database:
        assert "could not be updated: unknown game 'chess'" in database.problem
    assert (data / FILE_NAME).read_bytes() == before
