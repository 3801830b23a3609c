"""Arena runs as they are stored: a row for each, and the choice of which to forget."""

import secrets
import time
from collections import Counter
from collections.abc import Iterable
from typing import Any

from msgspec import Struct, convert, field, to_builtins
from sqlalchemy import Connection, delete, select
from sqlalchemy.dialects.sqlite import insert

from server.storage.schema import arena_runs

MAX_RUNS = 300
MAX_BYTES = 2**30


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
    """The bytes in its folder, once it has ended."""


def load_runs(connection: Connection) -> list[Run]:
    """Returns every run, oldest first."""
    rows = connection.execute(select(arena_runs).order_by(arena_runs.c.started)).mappings()
    return [convert({str(name): value for name, value in row.items()}, Run) for row in rows]


def save_run(connection: Connection, run: Run) -> None:
    row = to_builtins(run)
    connection.execute(insert(arena_runs).values(row).on_conflict_do_update(index_elements=["id"], set_=row))


def delete_run(connection: Connection, key: str) -> None:
    connection.execute(delete(arena_runs).where(arena_runs.c.id == key))


def run_to_forget(runs: Iterable[Run]) -> Run | None:
    """Returns an ended run that must go, if there are too many or they are too large.

    It is the oldest of the visitor who holds the most, so that one busy visitor does not push out the rest.
    """
    ended = [run for run in runs if not run.running]
    is_too_large = sum(run.size for run in ended) > MAX_BYTES and len(ended) > 1
    if not is_too_large and len(ended) <= MAX_RUNS:
        return None
    held: Counter[str] = Counter()
    for run in ended:
        held[run.visitor] += run.size if is_too_large else 1
    return min(ended, key=lambda run: (-held[run.visitor], run.started))
