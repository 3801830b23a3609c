"""Opens SQLite or PostgreSQL, with the settings that each needs, and migrates it."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

import psutil
from msgspec import json
from sqlalchemy import URL, Engine, StaticPool, create_engine, event, func, make_url, select
from sqlalchemy.exc import ArgumentError

from games.errors import InputError
from server.storage.migrate import Unusable, migrate

FILE_NAME = "pentacade.sqlite3"
READERS = 3
"""The connections on which a server reads while it writes."""

_LOCK_SECONDS = 3
_MAX_CHECKED_BYTES = 32 * 2**20
"""Reading a larger file through would hold up the start. Damage in one shows when it is met."""
_LOCAL_FILE_SYSTEMS = (
    "ext3",
    "ext4",
    "xfs",
    "btrfs",
    "zfs",
    "f2fs",
    "tmpfs",
    "overlay",
    "apfs",
    "hfs",
    "ntfs",
)
_MIGRATION_LOCK = int.from_bytes(b"penta")
_POSTGRESQL_DEFAULTS = {
    "connect_timeout": "3",
    "options": f"-c lock_timeout={_LOCK_SECONDS}s",
    # Without these, a machine that vanishes is waited for during many minutes.
    "tcp_user_timeout": "5000",
    "keepalives_idle": "2",
    "keepalives_interval": "1",
}

_create_engine = partial(
    create_engine, json_serializer=lambda value: json.encode(value).decode(), json_deserializer=json.decode
)


class Engines(NamedTuple):
    writing: Engine
    reading: Engine | None = None
    """Its transactions see one moment, and hold up no write. None where the database cannot do that."""

    def close(self) -> None:
        for engine in filter(None, reversed(self)):
            engine.dispose()


def open_sqlite(folder: Path | None) -> Engines:
    """Without a folder, opens a new database in memory. Raises OSError, SQLAlchemyError or Unusable."""
    path = folder and folder / FILE_NAME
    if path:
        path.parent.mkdir(parents=True, exist_ok=True)
    url = URL.create("sqlite", database=str(path or ":memory:"))
    options = {"check_same_thread": False, "timeout": _LOCK_SECONDS}
    writing = _create_engine(url, poolclass=StaticPool, connect_args=options)
    # With a write-ahead log, a commit survives the death of the process without waiting for the disk.
    # But that needs shared memory, which is not safe on a network folder.
    is_local = path is not None and _is_on_local_disk(path)
    try:
        with writing.connect() as connection:
            is_small = path and path.stat().st_size <= _MAX_CHECKED_BYTES
            if is_small and connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() != "ok":
                raise Unusable("it is damaged")
            migrate(connection, folder)
            connection.commit()
            connection.exec_driver_sql(f"PRAGMA journal_mode={'WAL' if is_local else 'DELETE'}").close()
            connection.exec_driver_sql(f"PRAGMA synchronous={'NORMAL' if is_local else 'FULL'}")
    except BaseException:
        writing.dispose()
        raise
    if not is_local:
        return Engines(writing)
    reading = _create_engine(url, pool_size=READERS, connect_args=options)
    event.listen(reading, "connect", lambda driver, _: driver.execute("PRAGMA query_only=ON"))
    event.listen(reading, "begin", lambda connection: connection.exec_driver_sql("BEGIN"))
    return Engines(writing, reading)


def postgresql_url(text: str) -> URL:
    """Raises InputError, which never repeats the text, since that may hold a password."""
    try:
        url = make_url(text.strip())
    except (ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name().lower() not in ("postgresql", "postgres"):
        raise InputError("--database takes a URL such as postgresql://user:password@host/name")
    return url


def open_postgresql(url: URL, client_name: str) -> Engines:
    """Raises InputError, SQLAlchemyError or Unusable."""
    query = {**_POSTGRESQL_DEFAULTS, **url.query, "application_name": client_name, "client_encoding": "utf8"}
    url = url.set(drivername="postgresql+psycopg", query=query)
    try:
        # Trying a connection before it is used hides a restart of the database that is over.
        writing = _create_engine(url, pool_size=2, pool_pre_ping=True)
    except ImportError:
        raise InputError('--database needs psycopg: pip install "psycopg[binary]"') from None
    try:
        with writing.begin() as connection:
            # Servers that start together take turns, however long a migration lasts.
            connection.exec_driver_sql("SET LOCAL lock_timeout = 0")
            connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            migrate(connection, None)
    except BaseException:
        writing.dispose()
        raise
    snapshot = {"isolation_level": "REPEATABLE READ", "postgresql_readonly": True}
    return Engines(
        writing, _create_engine(url, pool_size=READERS, pool_pre_ping=True, execution_options=snapshot)
    )


def _is_on_local_disk(path: Path) -> bool:
    mounts = [
        each for each in psutil.disk_partitions(all=True) if path.resolve().is_relative_to(each.mountpoint)
    ]
    mount = max(reversed(mounts), key=lambda each: len(each.mountpoint), default=None)
    return mount is not None and mount.fstype.lower() in _LOCAL_FILE_SYSTEMS and "remote" not in mount.opts
