"""Saves games and rooms in batches, and holds on to what cannot be saved yet."""

import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from itertools import starmap
from typing import NamedTuple

from msgspec import to_builtins
from sqlalchemy import Connection, Delete, Table, bindparam, delete

from games.match import AnyMatch
from server import runtime
from server.errors import Unavailable
from server.storage import schema
from server.storage.database import Database
from server.storage.leases import Lease, LeaseLost, Leases
from server.storage.record import SavedGame, SavedRoom
from server.storage.rows import Row, changed_rows
from server.storage.upserts import upsert

SAVE_SECONDS = 0.8
_SAVE_GROUPS = 8
"""Games are saved in this many groups by turns, since saving all at once would hold up people's keys."""
ROOM_LEASE, GAME_LEASE = "room:", "game:"
"""How the name of each lease begins. The id follows."""

_LAST_TRY_SECONDS = 10
"""How long a server that is stopping waits for PostgreSQL to come back."""
_DELETE_LINE = [
    delete(table).where(table.c.game_id == bindparam("key"), table.c.line == bindparam("line_id"))
    for table in (schema.lines, schema.segments, schema.scores, schema.reviews)
]
_DELETE_GAME = [
    delete(table).where(column == bindparam("key")) for table, column in schema.game_columns().items()
]


class _GameChange(NamedTuple):
    lease: Lease
    game: SavedGame | None
    """None deletes it."""
    stored: AnyMatch | None = None


class _RoomChange(NamedTuple):
    lease: Lease
    room: SavedRoom


@dataclass
class _Batch:
    games: dict[str, _GameChange] = field(default_factory=dict)
    rooms: dict[str, _RoomChange] = field(default_factory=dict)

    @property
    def leases(self) -> list[Lease]:
        return [each.lease for each in self.games.values()] + [each.lease for each in self.rooms.values()]

    def add(self, key: str, change: _GameChange) -> None:
        earlier = self.games.get(key)
        continues = earlier is not None and earlier.lease is change.lease
        self.games[key] = _GameChange(*change[:2], earlier.stored) if earlier and continues else change

    def take(self, is_wanted: Callable[[str], bool]) -> "_Batch":
        """Removes and returns the games with these ids, and the rooms that they are in."""
        games = [key for key in self.games if is_wanted(key)]
        rooms = [key for key, change in self.rooms.items() if is_wanted(change.room.game_id)]
        return _Batch(
            {key: self.games.pop(key) for key in games}, {key: self.rooms.pop(key) for key in rooms}
        )

    def without_lost(self) -> "_Batch":
        return _Batch(
            {key: change for key, change in self.games.items() if not change.lease.is_lost},
            {key: change for key, change in self.rooms.items() if not change.lease.is_lost},
        )

    def split(self) -> list["_Batch"]:
        rooms = [_Batch(rooms={key: room}) for key, room in self.rooms.items()]
        return rooms + [_Batch(games={key: change}) for key, change in self.games.items()]


class Writer:
    """Takes immutable values, so saving costs a game nothing until the next flush makes rows of them.

    Each room and game is written under its lease. What waits under one that is lost is dropped, since another
    server has gone on from what was stored.
    """

    def __init__(self, database: Database, leases: Leases) -> None:
        self._database, self._leases = database, leases
        self._waiting, self._writing = _Batch(), _Batch()
        self._lock = runtime.new_lock()
        self._closed = False
        self.problem = database.problem
        """Why games are not being saved, if so."""
        self.listeners: list[Callable[[], None]] = []
        """Each is called when `problem` changes."""
        self.flush_seconds = 0.0
        """How long the last regular flush took."""
        runtime.spawn(self._flush_regularly)

    def save_game(self, game: SavedGame, stored: AnyMatch | None) -> None:
        """`stored` is the match as it was last saved or loaded. Only what differs from it is written."""
        self._waiting.add(
            game.record.id, _GameChange(self._leases.claim(GAME_LEASE + game.record.id), game, stored)
        )

    def delete_game(self, key: str) -> None:
        self._waiting.add(key, _GameChange(self._leases.claim(GAME_LEASE + key), None))

    def save_room(self, room: SavedRoom) -> None:
        self._waiting.rooms[room.id] = _RoomChange(self._leases.claim(ROOM_LEASE + room.id), room)

    def unsaved_game(self, key: str) -> SavedGame | None:
        change = self._waiting.games.get(key) or self._writing.games.get(key)
        return change.game if change and not change.lease.is_lost else None

    def unsaved_games(self) -> list[SavedGame]:
        return [change.game for change in self._waiting.without_lost().games.values() if change.game]

    def unsaved_room(self, key: str) -> SavedRoom | None:
        change = self._waiting.rooms.get(key) or self._writing.rooms.get(key)
        return change.room if change and not change.lease.is_lost else None

    def release(self, names: Collection[str]) -> None:
        """Gives up these leases, except any under which something is still to be written."""
        held, needed = self._leases.held, {*self._waiting.leases, *self._writing.leases}
        self._leases.release(*(held[name] for name in names if name in held and held[name] not in needed))

    def flush(self, game_id: str | None = None) -> None:
        """Returns once everything, or just one game and its rooms, is committed or has failed to be."""
        self._flush(lambda key: game_id in (None, key), is_everything=game_id is None)

    def share(self, game_id: str) -> None:
        """Returns once other servers, if there are any, can read a game and its rooms as they are now."""
        if self._database.is_shared:
            self.flush(game_id)

    def close(self) -> None:
        self._closed = True
        self._database.recover()
        self.flush()
        deadline = time.monotonic() + _LAST_TRY_SECONDS
        while self.problem and self._database.is_shared and time.monotonic() < deadline:
            runtime.sleep(SAVE_SECONDS)
            self.flush()

    def _flush(self, is_wanted: Callable[[str], bool], is_everything: bool = False) -> None:
        with self._lock:
            self._writing = self._waiting.take(is_wanted)
            problem = self._database.problem if is_everything else self.problem
            problem = self._write_or_put_back(self._writing) or problem
            self._writing = _Batch()
        if problem != self.problem:
            self.problem = problem
            runtime.log.warning("%s", problem or "Games are being saved again.")
            for listener in self.listeners:
                runtime.spawn(listener)

    def _flush_regularly(self) -> None:
        turn_seconds = SAVE_SECONDS / _SAVE_GROUPS
        turn = int(time.monotonic() / turn_seconds)
        while not self._closed:
            began = time.monotonic()
            last_turn, turn = turn, int(began / turn_seconds)
            if self.problem:
                self._database.recover()
                self.flush()
            else:  # After a slow write, several turns have come.
                self._flush_groups({each % _SAVE_GROUPS for each in range(last_turn, turn)[-_SAVE_GROUPS:]})
            self.flush_seconds = time.monotonic() - began
            runtime.sleep(SAVE_SECONDS if self.problem else turn_seconds - time.monotonic() % turn_seconds)

    def _flush_groups(self, groups: Collection[int]) -> None:
        self._flush(lambda key: hash(key) % _SAVE_GROUPS in groups)

    def _write_or_put_back(self, batch: _Batch) -> str | None:
        """Returns the problem, if any of the batch has to wait for the next flush."""
        if not (batch := batch.without_lost()).leases:
            return None
        try:
            self._write(batch)
        except LeaseLost:
            return self._write_or_put_back(batch)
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
        statements: defaultdict[Table | Delete, list[Row]] = defaultdict(list)
        collected = starmap(lambda statement, row: statements[statement].append(row), _statements(batch))
        runtime.in_slices(collected, urgent=True)

        def execute(connection: Connection) -> None:
            for statement, rows in statements.items():
                if isinstance(statement, Table):
                    upsert(connection, statement, rows)
                else:
                    connection.execute(statement, rows)

        self._leases.write(batch.leases, execute)

    def _put_back(self, batch: _Batch) -> None:
        newer, self._waiting = self._waiting, batch
        for key, change in newer.games.items():
            self._waiting.add(key, change)
        self._waiting.rooms |= newer.rooms


def _statements(batch: _Batch) -> Iterator[tuple[Table | Delete, Row]]:
    """Yields each row with the table that it goes into, or the statement that deletes by it."""
    for _, room in batch.rooms.values():
        setup = to_builtins(room.setup, enc_hook=lambda _rules: None)
        keys = {"id": room.id, "game_id": room.game_id, "invite": room.invite}
        owner = room.setup.members[0].visitor
        yield schema.rooms, {**keys, "visitor": owner, "setup": setup, "updated": time.time()}
    for key, (_, game, stored) in batch.games.items():
        if game is None:
            yield from ((statement, {"key": key}) for statement in _DELETE_GAME)
            continue
        for line_id in stored.lines.keys() - game.match.lines.keys() if stored else ():
            yield from ((statement, {"key": key, "line_id": line_id}) for statement in _DELETE_LINE)
        yield from changed_rows(game, stored)
