"""The lab's runs as they are stored, each with its curve, its checkpoint and its newest weights."""

import secrets
import time
from typing import NamedTuple

from msgspec import Struct, convert, field
from msgspec.structs import asdict
from sqlalchemy import ColumnElement, Connection, delete, func, select, update

from ai.training.request import Request
from server.errors import NotFound
from server.storage.schema import lab_runs
from server.storage.upserts import upsert

MAX_LISTED = 100
MAX_BYTES = 2**30

Points = list[tuple[int, float]]


class LabRun(Struct, kw_only=True):
    id: str = field(default_factory=lambda: secrets.token_hex(10))
    visitor: str
    request: Request
    updated: float = field(default_factory=time.time)
    running: bool = False
    steps: int = 0
    seconds: float = 0
    curve: Points = []


class RunFiles(NamedTuple):
    """Two weights files."""

    weights: bytes
    checkpoint: bytes


def runs_of(connection: Connection, visitor: str) -> list[LabRun]:
    """Returns a visitor's runs, the one last trained first."""
    return _select(connection, lab_runs.c.visitor == visitor)


def runs_of_others(connection: Connection, visitor: str) -> list[LabRun]:
    return _select(connection, lab_runs.c.visitor != visitor)


def load_run(connection: Connection, key: str) -> LabRun:
    if not (found := _select(connection, lab_runs.c.id == key)):
        raise _missing()
    return found[0]


def load_files(connection: Connection, key: str) -> RunFiles:
    query = select(lab_runs.c.weights, lab_runs.c.checkpoint).where(lab_runs.c.id == key)
    if not (row := connection.execute(query).first()):
        raise _missing()
    return RunFiles(*row)


def save_run(connection: Connection, run: LabRun, files: RunFiles) -> None:
    row = asdict(run) | files._asdict() | {"request": list(run.request), "size": sum(map(len, files))}
    upsert(connection, lab_runs, [row])


def mark_stopped(connection: Connection, key: str) -> None:
    connection.execute(update(lab_runs).where(lab_runs.c.id == key).values(running=False))


def delete_run(connection: Connection, key: str) -> None:
    connection.execute(delete(lab_runs).where(lab_runs.c.id == key))


def make_room(connection: Connection) -> None:
    """Past the limit, forgets the runs that trained for the least time, which a flood of new ones are."""
    surplus = (connection.scalar(select(func.sum(lab_runs.c.size))) or 0) - MAX_BYTES
    if surplus > 0:
        stopped = select(lab_runs.c.id, lab_runs.c.size).where(~lab_runs.c.running)
        for key, size in connection.execute(stopped.order_by(lab_runs.c.seconds)).all():
            if surplus > 0:
                delete_run(connection, key)
                surplus -= size


def _select(connection: Connection, condition: ColumnElement[bool]) -> list[LabRun]:
    query = select(*(lab_runs.c[name] for name in LabRun.__struct_fields__)).where(condition)
    rows = connection.execute(query.order_by(lab_runs.c.updated.desc()).limit(MAX_LISTED))
    return [convert(dict(zip(LabRun.__struct_fields__, row, strict=True)), LabRun) for row in rows]


def _missing() -> NotFound:
    return NotFound("that run is not in the lab; it may have been deleted")
