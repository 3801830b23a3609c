"""Arena runs as they are stored: a row for each, their files, and the choice of which to forget."""

import secrets
import time
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from msgspec import Struct, convert, field, to_builtins
from sqlalchemy import Connection, delete, func, select

from server.storage.schema import arena_files, arena_runs
from server.storage.upserts import upsert

MAX_RUNS = 300
MAX_BYTES = 2**30
_FILES_AT_ONCE = 50


class Run(Struct, kw_only=True):
    id: str = field(default_factory=lambda: secrets.token_hex(10))
    visitor: str
    request: dict[str, Any]
    """A RunRequest, from which the run is planned again after a restart."""
    started: float = field(default_factory=time.time)
    running: bool = True
    finished: int = 0
    total: int
    edition: int = 0
    """Counts the times that its files have been written."""
    notice: str | None = None
    """Why it stopped early."""
    size: int = 0
    """The bytes in its files, once it has ended."""


def load_runs(connection: Connection, **fields: object) -> list[Run]:
    """Returns the runs that have these fields, oldest first."""
    rows = connection.execute(
        select(arena_runs).filter_by(**fields).order_by(arena_runs.c.started)
    ).mappings()
    return [convert({str(name): value for name, value in row.items()}, Run) for row in rows]


def save_run(connection: Connection, run: Run, folder: Path) -> None:
    """Stores a run with the files that lie in `folder`, which replace any of the same names."""
    paths = list(folder.glob("*/*"))
    for first in range(0, len(paths), _FILES_AT_ONCE):
        rows = [
            {"run": run.id, "name": path.relative_to(folder).as_posix(), "data": path.read_bytes()}
            for path in paths[first : first + _FILES_AT_ONCE]
        ]
        upsert(connection, arena_files, rows)
    sizes = select(func.length(arena_files.c.data)).where(arena_files.c.run == run.id)
    size = 0 if run.running else sum(connection.scalars(sizes))
    upsert(connection, arena_runs, [to_builtins(run) | {"size": size}])


def load_file(connection: Connection, run: str, name: str) -> bytes | None:
    data: bytes | None = connection.scalar(select(arena_files.c.data).filter_by(run=run, name=name))
    return data


def delete_run(connection: Connection, key: str) -> None:
    connection.execute(delete(arena_files).where(arena_files.c.run == key))
    connection.execute(delete(arena_runs).where(arena_runs.c.id == key))


def run_to_forget(runs: Iterable[Run]) -> Run | None:
    """Returns an ended run that must go, if there are too many or they are too large.

    It is the oldest of the visitor who holds the most, so that one busy visitor does not push out the rest.
    Those that finished no game go before any.
    """
    ended = [run for run in runs if not run.running]
    is_too_large = sum(run.size for run in ended) > MAX_BYTES and len(ended) > 1
    if not is_too_large and len(ended) <= MAX_RUNS:
        return None
    held: Counter[str] = Counter()
    for run in ended:
        held[run.visitor] += run.size if is_too_large else 1
    return min(ended, key=lambda run: (run.finished > 0, -held[run.visitor], run.started))
