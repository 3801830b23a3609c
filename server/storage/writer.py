"""Saves games and rooms in batches, and holds on to what cannot be saved yet."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import starmap
from typing import NamedTuple

from msgspec import to_builtins
from sqlalchemy import Connection, Executable, Table, bindparam, delete
from sqlalchemy.dialects.sqlite import insert

from games.match import AnyMatch
from server import runtime
from server.errors import Unavailable
from server.storage import schema
from server.storage.database import Database
from server.storage.record import SavedGame, SavedRoom
from server.storage.rows import Row, changed_rows

SAVE_SECONDS = 0.8

_LINE_TABLES = (schema.lines, schema.segments, schema.scores)
_DELETE_LINE = [
    delete(table).where(table.c.game_id == bindparam("key"), table.c.line == bindparam("line_id"))
    for table in _LINE_TABLES
]
_DELETE_GAME = [
    *(delete(table).where(table.c.game_id == bindparam("key")) for table in (*_LINE_TABLES, schema.rooms)),
    delete(schema.games).where(schema.games.c.id == bindparam("key")),
]


class _Change(NamedTuple):
    game: SavedGame | None
    """None deletes it."""
    stored: AnyMatch | None = None


@dataclass
class _Batch:
    games: dict[str, _Change] = field(default_factory=dict)
    rooms: dict[str, SavedRoom] = field(default_factory=dict)

    def add(self, key: str, change: _Change) -> None:
        earlier = self.games.get(key)
        self.games[key] = _Change(change.game, earlier.stored) if earlier else change

    def take(self, game_id: str | None) -> "_Batch":
        """Removes and returns one game with the rooms that it is in, or else everything."""
        games = [key for key in self.games if game_id in (None, key)]
        rooms = [key for key, room in self.rooms.items() if game_id in (None, room.game_id)]
        return _Batch(
            {key: self.games.pop(key) for key in games}, {key: self.rooms.pop(key) for key in rooms}
        )

    def split(self) -> list["_Batch"]:
        rooms = [_Batch(rooms={key: room}) for key, room in self.rooms.items()]
        return rooms + [_Batch(games={key: change}) for key, change in self.games.items()]


class Writer:
    """Takes immutable values, so saving costs a game nothing until the next flush makes rows of them."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting, self._writing = _Batch(), _Batch()
        self._lock = runtime.new_lock()
        self._closed = False
        self.problem = database.problem
        """Why games are not being saved, if so."""
        self.listeners: list[Callable[[], None]] = []
        """Each is called when `problem` changes."""
        runtime.spawn(self._flush_regularly)

    def save_game(self, game: SavedGame, stored: AnyMatch | None) -> None:
        """`stored` is the match as it was last saved or loaded. Only what differs from it is written."""
        self._waiting.add(game.record.id, _Change(game, stored))

    def delete_game(self, key: str) -> None:
        self._waiting.add(key, _Change(None))

    def save_room(self, room: SavedRoom) -> None:
        self._waiting.rooms[room.id] = room

    def unsaved_game(self, key: str) -> SavedGame | None:
        change = self._waiting.games.get(key) or self._writing.games.get(key)
        return change.game if change else None

    def unsaved_games(self) -> list[SavedGame]:
        return [change.game for change in self._waiting.games.values() if change.game]

    def unsaved_room(self, key: str) -> SavedRoom | None:
        return self._waiting.rooms.get(key) or self._writing.rooms.get(key)

    def flush(self, game_id: str | None = None) -> None:
        """Returns once everything, or just one game and its rooms, is committed or has failed to be."""
        with self._lock:
            self._writing = self._waiting.take(game_id)
            problem = self.problem if game_id else self._database.problem
            if self._writing.games or self._writing.rooms:
                problem = self._write_or_put_back(self._writing) or problem
            self._writing = _Batch()
        if problem != self.problem:
            self.problem = problem
            runtime.log.warning("%s", problem or "Games are being saved again.")
            for listener in self.listeners:
                runtime.spawn(listener)

    def close(self) -> None:
        self._closed = True
        self._database.recover()
        self.flush()

    def _flush_regularly(self) -> None:
        while not self._closed:
            self._database.recover()
            self.flush()
            runtime.sleep(SAVE_SECONDS)

    def _write_or_put_back(self, batch: _Batch) -> str | None:
        """Returns the problem, if any of the batch has to wait for the next flush."""
        try:
            self._write(batch)
        except Unavailable as error:
            problem = f"Games are not being saved for now: {error}. You can play on."
        except Exception:
            if len(parts := batch.split()) > 1:  # One game that cannot be saved must not hold up the rest.
                problems = [self._write_or_put_back(part) for part in parts]
                return next(filter(None, problems), None)
            problem = "A game could not be saved; the server's terminal has the details."
            if problem != self.problem:
                runtime.log.exception("Saving failed")
        else:
            return None
        self._put_back(batch)
        return problem

    def _write(self, batch: _Batch) -> None:
        statements: defaultdict[Executable, list[Row]] = defaultdict(list)
        collected = starmap(lambda statement, row: statements[statement].append(row), _statements(batch))
        runtime.in_slices(collected, urgent=True)

        def execute(connection: Connection) -> None:
            for statement, rows in statements.items():
                connection.execute(statement, rows)

        self._database.run(execute)

    def _put_back(self, batch: _Batch) -> None:
        newer, self._waiting = self._waiting, batch
        for key, change in newer.games.items():
            self._waiting.add(key, change)
        self._waiting.rooms |= newer.rooms


def _statements(batch: _Batch) -> Iterator[tuple[Executable, Row]]:
    for room in batch.rooms.values():
        setup = to_builtins(room.setup, enc_hook=lambda _rules: None)
        keys = {"id": room.id, "game_id": room.game_id, "invite": room.invite}
        owner = room.setup.members[0].visitor
        yield _upsert(schema.rooms), {**keys, "visitor": owner, "setup": setup, "updated": time.time()}
    for key, (game, stored) in batch.games.items():
        if game is None:
            yield from ((statement, {"key": key}) for statement in _DELETE_GAME)
            continue
        for line_id in stored.lines.keys() - game.match.lines.keys() if stored else ():
            yield from ((statement, {"key": key, "line_id": line_id}) for statement in _DELETE_LINE)
        for table, row in changed_rows(game, stored):
            yield _upsert(table), row


@cache
def _upsert(table: Table) -> Executable:
    statement = insert(table)
    values = {column.name: statement.excluded[column.name] for column in table.c if not column.primary_key}
    return statement.on_conflict_do_update(index_elements=list(table.primary_key), set_=values)
