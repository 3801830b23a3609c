"""Two servers' leases and writers in one process, whose heartbeats the tests make by hand."""

from contextlib import closing

import psycopg
import pytest
from sqlalchemy import select

from games.errors import InputError
from games.registry import rules
from server import runtime
from server.errors import HeldElsewhere, Unavailable
from server.storage import schema
from server.storage.database import Database
from server.storage.leases import MISSED_BEATS, LeaseLost
from tests.support.postgresql import new_database
from tests.support.store import Store, played_on
from tests.support.variants import random_match

MATCH = random_match(rules("2048"), 0, 5)


@pytest.fixture
def pair(postgresql_url):
    with closing(Store(postgresql_url)) as first, closing(Store(postgresql_url)) as second:
        yield first, second


def outlive(store):
    for _ in range(MISSED_BEATS + 1):
        store.leases.beat()


def test_a_lease_has_one_holder_until_it_is_released_or_its_server_falls_silent(pair):
    first, second = pair
    lease = first.leases.take("job")
    for _ in range(2 * MISSED_BEATS):
        first.leases.beat()
        second.leases.beat()
    with pytest.raises(HeldElsewhere) as refusal:
        second.leases.take("job")
    assert refusal.value.holder.id == first.leases.server
    first.leases.release(lease)
    lease, untouched = second.leases.take("job"), second.leases.take("other")

    outlive(first)
    first.leases.take("job")
    second.leases.beat()
    assert (lease.is_lost, untouched.is_lost) == (True, False)
    with pytest.raises(HeldElsewhere):
        first.leases.take("other")


@pytest.mark.parametrize("is_free_again", [False, True])
def test_a_server_that_wakes_cannot_overwrite_a_game_and_saves_its_others(pair, is_free_again):
    frozen, other = pair
    for key in ("game", "untouched"):
        frozen.save(MATCH, key)
    frozen.writer.flush()
    outlive(other)
    lease = other.leases.take("game:game")
    other.save(truth := played_on(other.reopen(), 1))
    other.writer.flush()
    if is_free_again:
        other.leases.release(lease)

    for _ in range(2):  # Before it knows of the loss, and after.
        for key in ("game", "untouched"):
            frozen.save(stale := played_on(MATCH, 3), key)
        frozen.writer.flush()
        assert (other.load().actions, other.load("untouched").actions) == (truth.actions, stale.actions)
    assert (frozen.writer.problem, frozen.writer.unsaved_games()) == (None, [])


def test_a_server_that_freezes_in_a_transaction_is_cut_off(pair):
    frozen, other = pair
    lease, steps = frozen.leases.take("job"), []

    def work(connection):
        connection.execute(schema.visitors.insert().values(id="late", nickname="Late"))
        steps.append("frozen")
        connection.exec_driver_sql("SELECT pg_sleep(600)")

    def write():
        with pytest.raises(Unavailable):
            frozen.leases.write(lease, work)
        steps.append("failed")

    runtime.spawn(write)
    while not steps:
        runtime.sleep(0.01)
    outlive(other)
    other.leases.take("job")
    while "failed" not in steps:
        runtime.sleep(0.01)
    with pytest.raises(LeaseLost):
        frozen.leases.write(lease, work)
    assert other.count(schema.visitors) == 0


def test_a_restart_of_the_database_loses_no_move_and_no_lease(pair, postgresql):
    first, second = pair
    first.save(MATCH)
    first.writer.flush()
    for _ in range(MISSED_BEATS - 1):
        second.leases.beat()
    postgresql.stop()
    try:
        first.save(later := played_on(MATCH, 4))
        first.writer.flush()
        assert "the database failed (no connection)" in first.writer.problem
        with pytest.raises(Unavailable):
            second.leases.beat()
    finally:
        postgresql.start()
    for _ in range(MISSED_BEATS):
        second.leases.beat()
    with pytest.raises(HeldElsewhere):
        second.leases.take("game:game")
    first.writer.flush()
    assert (second.load().actions, first.writer.problem) == (later.actions, None)


def test_text_that_it_cannot_hold_is_the_askers_fault(postgresql_url):
    query = select(schema.games).where(schema.games.c.id == "a\0")
    with closing(Database(postgresql_url)) as database, pytest.raises(InputError, match="NUL") as refusal:
        database.browse(lambda connection: connection.execute(query).all())
    assert not isinstance(refusal.value, Unavailable)


def test_a_database_that_cannot_be_used_is_refused_without_its_password(postgresql):
    foreign = new_database(postgresql, "template0")
    with psycopg.connect(foreign) as connection:
        connection.execute("CREATE TABLE marks (mark int)")
    for url, cause in [
        (foreign, "belongs to another program"),
        (postgresql.url("missing").replace("@", ":secret@"), "does not exist"),
        ("mysql://ada:secret@localhost/arcade", "takes a URL such as"),
        ("secret", "takes a URL such as"),
    ]:
        with pytest.raises(InputError, match=cause) as refusal:
            Database(url)
        assert "secret" not in str(refusal.value)
