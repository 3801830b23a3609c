"""The connection to SQLite, which is used only off the hub, and what happens when it fails."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from msgspec import json
from sqlalchemy import URL, Connection, create_engine, inspect
from sqlalchemy.exc import DBAPIError, IntegrityError, ResourceClosedError, SQLAlchemyError
from sqlalchemy.pool import NullPool

from server import runtime
from server.errors import Unavailable
from server.storage.schema import REVISION

T = TypeVar("T")

FILE_NAME = "pentacade.sqlite3"
_LOCK_SECONDS = 3
_MIGRATIONS = Path(__file__).with_name("migrations")


class _Unusable(Exception):
    pass


class Database:
    """A file that cannot be used is left as it is, and a database in memory stands in for it."""

    def __init__(self, folder: Path) -> None:
        self._lock = runtime.new_lock()
        self._browsing = runtime.new_lock()
        self.problem: str | None = None
        """Why nothing outlasts this run, if so."""
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._connection = _open(str(folder / FILE_NAME))
        except (OSError, SQLAlchemyError, _Unusable) as error:
            reason = _reason(error)
            self.problem = (
                f"Games are kept only until the server stops: its database cannot be used ({reason})."
            )
            runtime.log.warning("%s %s is left as it is.", self.problem, folder / FILE_NAME)
            self._connection = _open(":memory:")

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


def _open(name: str) -> Connection:
    engine = create_engine(
        URL.create("sqlite", database=name),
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
        # A commit then survives the death of the process without waiting for the disk.
        connection.exec_driver_sql("PRAGMA journal_mode=WAL")
        connection.exec_driver_sql("PRAGMA synchronous=NORMAL")
        connection.commit()
    except BaseException:
        connection.close()
        raise
    return connection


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
