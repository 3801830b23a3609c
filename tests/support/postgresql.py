"""One PostgreSQL for each test process, with a database for each test."""

import tempfile
from itertools import count
from pathlib import Path

import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict

from scripts.postgresql import PostgreSQL
from server.storage.database import Database

_numbers = count()


@pytest.fixture(scope="session")
def postgresql():
    # Not among pytest's folders, which its own user may be unable to enter.
    with tempfile.TemporaryDirectory() as folder, PostgreSQL(Path(folder), fsync="off") as running:
        Database(running.url("template1")).close()
        yield running


def new_database(postgresql, template="template1"):
    """The URL of a database that has the tables, or with template0 of one that has nothing."""
    name = f"test_{next(_numbers)}"
    with psycopg.connect(postgresql.url(), autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
    return postgresql.url(name)


@pytest.fixture
def postgresql_url(postgresql):
    """It is dropped at once, since its hundreds of files are slow to delete once they have reached a disk."""
    url = new_database(postgresql)
    yield url
    with psycopg.connect(postgresql.url(), autocommit=True) as connection:
        connection.execute(f"DROP DATABASE {conninfo_to_dict(url)['dbname']} WITH (FORCE)")


@pytest.fixture(params=["sqlite", "postgresql"])
def database_place(request, tmp_path):
    """What `Database` takes, for each kind of database."""
    return tmp_path / "data" if request.param == "sqlite" else request.getfixturevalue("postgresql_url")
