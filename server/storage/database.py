"""Transactions, which run only off the hub, and what happens when the database fails."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import (
    DataError,
    DBAPIError,
    IntegrityError,
    OperationalError,
    ResourceClosedError,
    SQLAlchemyError,
)

from games.errors import InputError
from server import runtime
from server.errors import Unavailable
from server.storage.copying import copy_rows
from server.storage.engines import FILE_NAME, READERS, Engines, open_postgresql, open_sqlite, postgresql_url
from server.storage.migrate import Unusable

__all__ = ["FILE_NAME", "Database"]

T = TypeVar("T")


class Database:
    """SQLite in a data folder, or PostgreSQL at a URL.

    A file that cannot be used is left as it is, and a database in memory stands in for it. Nothing can stand
    in for one that other servers share, so that raises InputError.
    """

    def __init__(self, place: Path | str, *, may_use_memory: bool = True) -> None:
        self.is_shared = isinstance(place, str)
        self.client_name = f"pentacade-{secrets.token_hex(8)}"
        """What this server is called in PostgreSQL's list of connections, and in its leases."""
        self.problem: str | None = None
        """Why games are only in memory, if so."""
        self._lock = runtime.new_lock()
        self._readers, self._browsing = runtime.new_lock(READERS), runtime.new_lock()
        self._folder_to_retry: Path | None = None
        self._may_use_memory, self._is_closed = may_use_memory, False
        self._engines = self._open_shared(place) if isinstance(place, str) else self._open_file(place)

    def recover(self) -> None:
        """Tries the file again, and if it opens, moves there with all that was stored meanwhile."""

        def open_file() -> Engines | None:
            with suppress(OSError, SQLAlchemyError, Unusable):
                return open_sqlite(self._folder_to_retry)
            return None

        def move(file: Engines) -> None:
            with suppress(DBAPIError):
                _copy(self._engines, file)
                self._engines, file = file, self._engines
                self.problem = self._folder_to_retry = None
            file.close()

        if self._folder_to_retry and (file := runtime.off_hub(open_file)):
            with self._lock:
                runtime.off_hub(move if self._folder_to_retry else Engines.close, file)

    def copy_to(self, other: "Database", *, replaces: bool = True) -> dict[str, int]:
        """Does as `copy_rows`, and blocks meanwhile. Raises Unavailable."""
        with self._lock:
            try:
                return _copy(self._engines, other._engines, replaces)
            except DBAPIError as error:
                raise Unavailable(f"the database failed ({_reason(error)})") from None

    def run(self, work: Callable[[Connection], T]) -> T:
        """Runs one transaction, in the order of asking. Raises Unavailable."""
        with self._lock:
            return self._transact(self._engines.writing, work)

    def run_at_once(self, work: Callable[[Connection], T]) -> T:
        """Like `run`, but on PostgreSQL it does not wait its turn."""
        return self._transact(self._engines.writing, work) if self.is_shared else self.run(work)

    def browse(self, work: Callable[[Connection], T]) -> T:
        """Like `run`, but it only reads, sees one moment throughout, and keeps out of the way of saving."""
        if self._engines.reading:
            with self._readers:
                return self._transact(self._engines.reading, work)
        with self._browsing:  # However many are asked for, at most one is ahead of a save.
            return self.run(work)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            self._engines.close()

    def _transact(self, engine: Engine, work: Callable[[Connection], T]) -> T:
        def transact() -> T | InputError:
            try:
                with engine.begin() as connection:
                    return work(connection)
            except InputError as error:
                return error
            except IntegrityError:
                raise  # The fault is in what was asked, and waiting will not mend it.
            except DataError as error:
                return InputError(f"the database cannot hold that ({_reason(error)})")
            except (DBAPIError, ResourceClosedError) as error:
                # What PostgreSQL's driver says of a lost connection names its host and its user.
                is_lost = self.is_shared and not getattr(getattr(error, "orig", None), "sqlstate", None)
                return Unavailable(f"the database failed ({'no connection' if is_lost else _reason(error)})")

        if self._is_closed:
            raise Unavailable("the server is stopping")
        result = runtime.off_hub(transact)
        if isinstance(result, InputError):
            raise result
        return result

    def _open_file(self, folder: Path) -> Engines:
        try:
            return open_sqlite(folder)
        except (OSError, SQLAlchemyError, Unusable) as error:
            if not self._may_use_memory:
                raise InputError(f"cannot use {folder / FILE_NAME}: {_reason(error)}") from None
            # A lock, a full disk or a missing drive may pass. Damage will not.
            self._folder_to_retry = folder if isinstance(error, OSError | OperationalError) else None
            self.problem = f"Games are kept only in memory: the database cannot be used ({_reason(error)})."
            runtime.log.warning("%s %s is left as it is.", self.problem, folder / FILE_NAME)
            return open_sqlite(None)

    def _open_shared(self, text: str) -> Engines:
        url = postgresql_url(text)
        try:
            return open_postgresql(url, self.client_name)
        except (SQLAlchemyError, Unusable) as error:
            raise InputError(f"cannot use the database {url.set(query={})}: {_reason(error)}") from None


def _copy(source: Engines, target: Engines, replaces: bool = True) -> dict[str, int]:
    with source.writing.begin() as reading, target.writing.begin() as writing:
        return copy_rows(reading, writing, replaces)


def _reason(error: Exception) -> str:
    reason = getattr(error, "strerror", None) or getattr(error, "orig", None) or error
    return str(reason).partition("\n")[0]
