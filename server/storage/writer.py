"""Saves games and rooms in batches, and holds on to what cannot be saved yet."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import ClauseElement, Connection, bindparam, delete, insert, select, update
from sqlalchemy.dialects import sqlite

from server import runtime
from server.errors import Unavailable
from server.quick_json import encode
from server.storage.database import Database
from server.storage.record import Record
from server.storage.schema import chunks, games, rooms, visitors

MAX_UNSAVED = 2000
"""Games and rooms that wait for a disk to come back. Past this, the oldest are given up."""


def _sql(statement: ClauseElement) -> str:
    """SQLAlchemy would take longer over each row than SQLite does, so these go straight to the driver."""
    return str(statement.compile(dialect=sqlite.dialect(paramstyle="named")))


_KEY = bindparam("key", type_=games.c.id.type)
_NICKNAME = select(visitors.c.nickname).where(visitors.c.id == games.c.visitor).scalar_subquery()
_SAVE_GAMES = _sql(insert(games).prefix_with("OR REPLACE"))
_SAVE_ROOMS = _sql(insert(rooms).prefix_with("OR REPLACE"))
_ADD_CHUNKS = _sql(insert(chunks))
_CUT_CHUNKS = _sql(delete(chunks).where(chunks.c.game_id == _KEY, chunks.c.first >= bindparam("cut")))
_DROP_GAMES = _sql(delete(games).where(games.c.id == _KEY))
_NAME_GAMES = _sql(update(games).where(games.c.id == _KEY).values(nickname=_NICKNAME))


@dataclass
class _Batch:
    games: dict[str, tuple[Record | None, int]] = field(default_factory=dict)
    """Each record, or None to delete it, with the move from which its stored chunks are out of date."""
    rooms: dict[str, dict[str, Any]] = field(default_factory=dict)

    def add_game(self, key: str, record: Record | None, cut: int) -> None:
        self.games[key] = record, min(cut, self.games.get(key, (None, cut))[1])


class Writer:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._batch = _Batch()
        self._writing = _Batch()
        self._lock = runtime.new_lock()
        self.problem = database.problem
        """Why games are not being saved, if so."""
        self.listeners: list[Callable[[], None]] = []
        """Each is called when `problem` changes."""

    def save_game(self, record: Record, cut: int) -> None:
        self._batch.add_game(record.id, record, cut)

    def drop_game(self, record: Record) -> None:
        self._batch.add_game(record.id, None, 0)

    def save_room(self, row: dict[str, Any]) -> None:
        self._batch.rooms[row["id"]] = row

    def unsaved_game(self, key: str) -> Record | None:
        return (self._batch.games.get(key) or self._writing.games.get(key) or (None,))[0]

    def unsaved_room(self, key: str) -> dict[str, Any] | None:
        return self._batch.rooms.get(key) or self._writing.rooms.get(key)

    def flush(self) -> None:
        """Returns once all that was given so far is committed, or has failed to be."""
        with self._lock:
            if not self._batch.games and not self._batch.rooms:
                return
            self._writing, self._batch = self._batch, _Batch()
            problem = self._database.problem
            try:
                self._database.run(_statements(self._writing))
            except Unavailable as error:
                problem = f"Games are not being saved for now: {error}. You can play on."
                self._put_back()
            self._writing = _Batch()
        if problem != self.problem:
            self.problem = problem
            runtime.log.warning("%s", problem or "Games are being saved again.")
            for listener in self.listeners:
                listener()

    def _put_back(self) -> None:
        newer, self._batch = self._batch, self._writing
        for key, (record, cut) in newer.games.items():
            self._batch.add_game(key, record, cut)
        self._batch.rooms |= newer.rooms
        for waiting in (self._batch.games, self._batch.rooms):
            for key in list(waiting)[:-MAX_UNSAVED]:
                del waiting[key]


def _statements(batch: _Batch) -> Callable[[Connection], None]:
    """Rows are made here and now, since records go on changing while another thread writes."""
    kept = [(record, cut) for record, cut in batch.games.values() if record]
    new_chunks = [
        {"game_id": record.id, **chunk._asdict()} for record, cut in kept for chunk in record.chunks_from(cut)
    ]
    steps: list[tuple[str, list[dict[str, Any]]]] = [
        (_CUT_CHUNKS, [{"key": key, "cut": cut} for key, (_, cut) in batch.games.items()]),
        (_DROP_GAMES, [{"key": key} for key, (record, _) in batch.games.items() if record is None]),
        (_SAVE_GAMES, [record.to_row() for record, _ in kept]),
        (_NAME_GAMES, [{"key": record.id} for record, _ in kept if record.finished]),
        (_ADD_CHUNKS, new_chunks),
        (_SAVE_ROOMS, [{**row, "setup": encode(row["setup"])} for row in batch.rooms.values()]),
    ]

    def write(connection: Connection) -> None:
        for statement, rows in steps:
            if rows:
                connection.exec_driver_sql(statement, rows)

    return write
