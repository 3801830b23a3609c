"""Games go through the writer into a real database, and come back the same."""

import time
from contextlib import closing
from random import Random
from types import SimpleNamespace

import pytest

from games import line as line_module
from games.engine.snapshot import Snapshot
from games.errors import InputError
from games.match import Match, Mover
from games.registry import MODULES, rules
from games.replay import write_replay
from server import runtime
from server.storage import schema, writer
from server.storage.record import Member, RoomSetup, SavedRoom
from tests.support.store import Store, played_on
from tests.support.variants import edited_at_random, random_match


@pytest.fixture
def store(database_place):
    with closing(Store(database_place)) as store:
        yield store


@pytest.mark.parametrize("game", MODULES)
def test_any_tree_of_lines_comes_back_whole(store, monkeypatch, game):
    monkeypatch.setattr(type(rules(game)), "keyframe_interval", 3)
    rng, match = Random(0), random_match(rules(game), 0, 2)
    for _ in range(40):
        for _ in range(rng.randint(1, 4)):
            match = edited_at_random(match, rng, moves=8)
            store.save(match)
        if rng.random() < 0.2:
            store.refuse_writes(True)
            store.writer.flush()
            assert "not being saved" in store.writer.problem
            assert store.writer.unsaved_game("game").match is match
            store.refuse_writes(False)
            continue
        store.writer.flush()
        assert store.writer.problem is None
        assert write_replay(store.load()) == write_replay(match)
        line_id = rng.choice(list(match.lines))
        index = rng.randint(0, match.lines[line_id].length)
        assert store.load().seek(index, line_id).state == match.seek(index, line_id).state
        match = store.reopen() if rng.random() < 0.3 else match


def test_a_line_that_grows_and_stops_being_the_main_one_between_flushes_has_no_gap(store, monkeypatch):
    monkeypatch.setattr(type(rules("2048")), "keyframe_interval", 3)
    store.save(match := random_match(rules("2048"), 0, 4))
    store.writer.flush()
    match = played_on(played_on(match, 10).seek(13), 1).with_main_line(1)
    store.save(match)
    store.writer.flush()
    assert store.load().seek(line_id=0).actions == match.seek(line_id=0).actions


def test_one_game_can_be_flushed_ahead_of_the_others(store):
    store.writer.close()  # Which stops its own flushes.
    for key in ("ended", "other"):
        store.save(random_match(rules("2048"), 0, 5), key)
        setup = RoomSetup((Member("seat 0"),), 0, (), Snapshot((), 0))
        store.writer.save_room(SavedRoom(f"{key} room", key, None, setup))
    store.writer.flush("ended")
    assert (store.load("ended").index, store.load("other"), store.count(schema.rooms)) == (5, None, 1)
    store.writer.flush()
    assert (store.load("other").index, store.count(schema.rooms)) == (5, 2)


def test_deleting_a_line_or_a_game_leaves_none_of_its_rows(store):
    match = random_match(rules("snake"), 0, 10_000)
    store.save(match := played_on(match.seek(0), 1))
    store.writer.flush()
    assert (store.count(schema.lines), store.count(schema.scores)) == (2, 1)
    store.save(match.without_line(0))
    store.writer.flush()
    assert [store.count(table) for table in (schema.lines, schema.segments, schema.scores)] == [1, 1, 0]
    store.writer.delete_game("game")
    store.writer.flush()
    assert not any(store.count(table) for table in schema.game_columns())


@pytest.mark.parametrize("fault", [{"nicknames": {"seat 0": "\ud800"}}, {"updated": None}, {"seat": 2**70}])
def test_a_game_that_cannot_be_saved_holds_up_no_other_and_is_tried_again(store, caplog, fault):
    match = random_match(rules("2048"), 0, 5)
    store.save(match, "bad", **fault)
    store.save(match, "good")
    while store.writer.unsaved_game("good"):  # By the writer's own loop.
        runtime.sleep(0.01)
    store.writer.flush()
    assert (store.load("good").state, store.load("bad")) == (match.state, None)
    assert "could not be saved" in store.writer.problem
    assert caplog.text.count("Saving failed") == 1
    store.save(match, "bad")
    while store.writer.problem:
        runtime.sleep(0.01)
    assert store.load("bad").state == match.state


def test_opening_a_long_game_plays_no_move_and_seeking_plays_one_segment(store, monkeypatch):
    pacman = rules("pacman")
    match = Match.begin(pacman, pacman.parse({"maze": ["%%%%%%", "%P  .%", "%%%%%%"]}), 0)
    for _ in range(2000):
        match = match.play("stop", Mover("random"))
    store.save(match)
    store.writer.flush()
    played, advance = [], line_module.advance
    monkeypatch.setattr(line_module, "advance", lambda *move: played.append(move) or advance(*move))
    opened = store.load()
    assert (opened.state, played) == (match.state, [])
    assert opened.seek(1234).state == match.seek(1234).state
    assert len(played) == pacman.keyframe_interval


def test_a_stored_game_of_other_rules_is_refused_by_name(store, monkeypatch):
    snake = rules("snake")
    store.save(random_match(snake, 0, 2))
    store.writer.flush()
    monkeypatch.setattr(type(snake), "version", 2)
    with pytest.raises(InputError, match="needs version 1 of the rules of snake"):
        store.load()


def test_games_are_saved_unasked_and_not_all_at_once(store, monkeypatch):
    keys, batches = [f"game {number}" for number in range(60)], []
    write = store.writer._write
    monkeypatch.setattr(
        store.writer, "_write", lambda batch: (write(batch), batches.append(set(batch.games)))
    )
    monkeypatch.setattr(writer, "time", SimpleNamespace(time=time.time, monotonic=lambda: clock))
    clock = time.monotonic()
    runtime.sleep(writer.SAVE_SECONDS / 4)
    for key in keys:
        store.save(random_match(rules("2048"), 0, 2), key)
    for _ in range(50):
        clock += writer.SAVE_SECONDS / 8
        runtime.sleep(writer.SAVE_SECONDS / 8)
        if sum(map(len, batches)) == len(keys):
            break
    assert sorted(key for batch in batches for key in batch) == sorted(keys)
    assert len(batches) > 1
