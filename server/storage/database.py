"""The connection to SQLite, which is used only off the hub, and what happens when it fails."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import psutil
from msgspec import json
from sqlalchemy import URL, Connection, create_engine, insert, inspect, select
from sqlalchemy.exc import DBAPIError, IntegrityError, OperationalError, ResourceClosedError, SQLAlchemyError
from sqlalchemy.pool import NullPool

from server import runtime
from server.errors import Unavailable
from server.storage.schema import REVISION, metadata

T = TypeVar("T")

FILE_NAME = "pentacade.sqlite3"
_LOCK_SECONDS = 3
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
_MIGRATIONS = Path(__file__).with_name("migrations")


class _Unusable(Exception):
    pass


class Database:
    """A file that cannot be used is left as it is, and a database in memory stands in for it."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE_NAME
        self._lock = runtime.new_lock()
        self._browsing = runtime.new_lock()
        self._may_recover = False
        self.problem: str | None = None
        """Why games are only in memory, if so."""
        try:
            self._connection = _open(self._path)
        except (OSError, SQLAlchemyError, _Unusable) as error:
            # A lock, a full disk or a missing drive may pass. Damage will not.
            self._may_recover = isinstance(error, OSError | OperationalError)
            self.problem = f"Games are kept only in memory: the database cannot be used ({_reason(error)})."
            runtime.log.warning("%s %s is left as it is.", self.problem, self._path)
            self._connection = _open(None)

    def recover(self) -> None:
        """Tries the file again, and if it opens, moves there with all that was stored meanwhile."""

        def open_file() -> Connection | None:
            with suppress(OSError, SQLAlchemyError, _Unusable):
                return _open(self._path)
            return None

        def move(file: Connection) -> None:
            with suppress(DBAPIError):
                _copy(self._connection, file)
                self._connection, file = file, self._connection
                self.problem, self._may_recover = None, False
            file.close()

        if self._may_recover and (file := runtime.off_hub(open_file)):
            with self._lock:
                runtime.off_hub(move if self._may_recover else Connection.close, file)

    def copy_to(self, other: "Database") -> None:
        """Raises Unavailable."""
        with self._lock:
            try:
                _copy(self._connection, other._connection)
            except DBAPIError as error:
                raise Unavailable(_reason(error)) from None

    def run(self, work: Callable[[Connection], T]) -> T:
        """Runs one transaction, in the order of asking. Raises Unavailable."""

        def transact() -> T | Unavailable:
            try:
                with self._connection.begin():
                    return work(self._connection)
            except IntegrityError:
                raise  # The fault is in what was asked, and waiting will not mend it.
            except (DBAPIError, ResourceClosedError) as error:
                return Unavailable(f"the database failed ({_reason(error)})")

        with self._lock:
            result = runtime.off_hub(transact)
        if isinstance(result, Unavailable):
            raise result
        return result

    def browse(self, work: Callable[[Connection], T]) -> T:
        """Like `run`, but however many are asked for, at most one is ever ahead of a save."""
        with self._browsing:
            return self.run(work)

    def close(self) -> None:
        with self._lock:
            self._connection.close()


def _open(path: Path | None) -> Connection:
    """Without a path, opens a new database in memory."""
    if path:
        path.parent.mkdir(parents=True, exist_ok=True)
    engine = create_engine(
        URL.create("sqlite", database=str(path or ":memory:")),
        poolclass=NullPool,
        json_serializer=lambda value: json.encode(value).decode(),
        json_deserializer=json.decode,
        connect_args={"check_same_thread": False, "timeout": _LOCK_SECONDS},
    )
    connection = engine.connect()
    try:
        if connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() != "ok":
            raise _Unusable("it is damaged")
        _migrate(connection)
        # With a write-ahead log, a commit survives the death of the process without waiting for the disk.
        # But that needs shared memory, which is not safe on a network folder.
        is_local = path is not None and _is_on_local_disk(path)
        connection.exec_driver_sql(f"PRAGMA journal_mode={'WAL' if is_local else 'DELETE'}")
        connection.exec_driver_sql(f"PRAGMA synchronous={'NORMAL' if is_local else 'FULL'}")
        connection.commit()
    except BaseException:
        connection.close()
        raise
    return connection


def _is_on_local_disk(path: Path) -> bool:
    mounts = [
        each for each in psutil.disk_partitions(all=True) if path.resolve().is_relative_to(each.mountpoint)
    ]
    mount = max(reversed(mounts), key=lambda each: len(each.mountpoint), default=None)
    return mount is not None and mount.fstype.lower() in _LOCAL_FILE_SYSTEMS and "remote" not in mount.opts


def _copy(source: Connection, target: Connection) -> None:
    """Adds every row. Of two with one key, the source's is the newer."""
    with source.begin(), target.begin():
        for table in metadata.sorted_tables:
            if rows := [dict(row) for row in source.execute(select(table)).mappings()]:
                target.execute(insert(table).prefix_with("OR REPLACE"), rows)


def _migrate(connection: Connection) -> None:
    if (revision := _revision(connection)) == REVISION:
        return
    if revision:
        runtime.log.warning("Updating the database. With very long games in it, this can take minutes, once.")
    from alembic import command, config, util  # Slow to import, and seldom needed.

    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    connection.exec_driver_sql("BEGIN IMMEDIATE")  # Python's driver would commit each table by itself.
    try:
        command.upgrade(settings, "head")
    except util.CommandError:
        raise _Unusable("it comes from a newer version of Pentacade") from None
    except ValueError as error:
        raise _Unusable(f"it could not be updated: {error}") from None
    connection.commit()


def _revision(connection: Connection) -> str | None:
    tables = inspect(connection).get_table_names()
    if "alembic_version" in tables:
        return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    if tables:
        raise _Unusable("it belongs to another program")
    return None


def _reason(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or getattr(error, "orig", None) or error)
