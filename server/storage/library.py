"""Finds stored games, rooms and positions, and takes in new positions and uploaded replays."""

import hashlib
import time
from collections.abc import Callable

from msgspec import convert, json
from msgspec.structs import replace
from sqlalchemy import ColumnElement, Connection, delete, exists, or_, select

from ai.registry import showcase_of
from games.engine.credit import credit_of
from games.errors import quoted
from games.registry import MODULES
from games.replay import write_replay
from games.rules import A, AnyRules, Rules, S, State
from server import runtime
from server.agents.pool import Pool
from server.config import Limits
from server.errors import Forbidden, NotFound, Unavailable
from server.storage.database import Database
from server.storage.leases import Leases
from server.storage.lists import in_history_of, nicknames
from server.storage.record import RoomSetup, SavedGame, SavedRoom
from server.storage.replays import check_replay
from server.storage.rows import game_from_rows, select_rows
from server.storage.schema import games, positions, rooms
from server.storage.upserts import insert_new
from server.storage.writer import Writer

ROOM_DAYS = 30
"""How long a room is kept unused, unless a game is under way in it. Its games stay in History."""
_SHOWCASE = "best-"
_RESUMABLE_GAMES = 20
_OPEN_REPLAY_FILES = 16


def showcase_id(game: str) -> str | None:
    return _SHOWCASE + game if showcase_of(game) else None


class Library:
    def __init__(self, database: Database, leases: Leases, pool: Pool, limits: Limits) -> None:
        self._database, self._pool, self._limits = database, pool, limits
        self._from_files: dict[str, SavedGame] = {}
        """The one last used comes last."""
        self.replay_files: dict[str, Callable[[str], bytes | None]] = {_SHOWCASE: _read_showcase}
        """Where else games are kept. The id `prefix + rest` is of the file that `[prefix](rest)` returns."""
        self._checkers = runtime.new_lock(2)
        self.writer = Writer(database, leases)

    def game(self, key: str) -> SavedGame:
        """Raises NotFound."""
        if saved := self._from_file(key) or self.writer.unsaved_game(key):
            return saved
        if rows := self._database.browse(lambda connection: select_rows(connection, key)):
            return game_from_rows(rows)
        raise _unknown(key)

    def replay(self, key: str, visitor: str | None = None) -> SavedGame:
        """Returns a game that has ended, or is this visitor's own. Any other would give away its seed."""
        saved = self.game(key)
        if visitor and visitor in (saved.record.visitor, saved.record.guest):
            return saved
        if saved.record.is_sealed:
            raise Forbidden(
                "a daily game's replay would give away its seed, so it opens when the day is over"
            )
        if saved.record.finished:
            return saved
        raise _unknown(key)

    def replay_file(self, saved: SavedGame) -> bytes:
        match = saved.match
        main = match.lines[match.main_id]
        people = [next(iter(credit_of(main, seat).people), "") for seat in range(len(match.rules.seats))]
        names = {
            **self._database.browse(lambda connection: nicknames(connection, people)),
            **saved.record.nicknames,
        }
        by_seat = [names.get(person) for person in people]
        return runtime.off_hub(write_replay, match, by_seat if any(by_seat) else [])

    def add_replay(self, data: bytes) -> str:
        return self.add_game(self._checked(data))

    def add_game(self, saved: SavedGame) -> str:
        """Stores a game that is in no room, and returns its id. Raises Unavailable."""
        self.writer.save_game(saved, None)
        self.writer.flush(saved.record.id)
        if self.writer.unsaved_game(saved.record.id):
            self.writer.delete_game(saved.record.id)
            raise Unavailable("the game cannot be stored just now, because the database is failing")
        return saved.record.id

    def add_position(self, rules: AnyRules, state: State) -> str:
        text = json.encode(rules.position(state)).decode()
        key = hashlib.sha256(f"{rules.name} {text}".encode()).hexdigest()[:16]
        row = {"id": key, "game": rules.name, "position": text}
        self._database.run(lambda connection: insert_new(connection, positions, [row]))
        return key

    def position(self, rules: Rules[S, A], key: str) -> S:
        query = select(positions.c.position).where(positions.c.id == key, positions.c.game == rules.name)
        text = self._database.browse(lambda connection: connection.scalar(query))
        if text is None:
            raise NotFound(f"there is no stored position {quoted(key)} of {rules.name}")
        return rules.parse(json.decode(text))

    def room(self, key: str) -> SavedRoom | None:
        return self.writer.unsaved_room(key) or self._latest_room(rooms.c.id == key)

    def room_inviting(self, code: str) -> SavedRoom | None:
        self.writer.flush()
        return self._latest_room(rooms.c.invite == code)

    def room_playing(self, game_id: str) -> SavedRoom | None:
        self.writer.flush()
        return self._latest_room(rooms.c.game_id == game_id)

    def resumable_games(self, visitor: str, game: str) -> list[str]:
        """Returns the ids of the unfinished games that are still in a room, the likeliest to be wanted first.

        That is one played by hand, and begun in the usual way rather than from someone's link.
        """
        query = (
            select(games.c.id, games.c.origin, games.c.credits)
            .join(rooms, rooms.c.game_id == games.c.id)
            .where(in_history_of(visitor), games.c.game == game, games.c.contest.is_(None))
            .where(games.c.finished.is_(None), or_(games.c.length > 0, games.c.guest.is_not(None)))
            .order_by(games.c.updated.desc())
            .limit(_RESUMABLE_GAMES)
        )
        self.writer.flush()
        rows = self._database.browse(lambda connection: list(connection.execute(query)))
        rows.sort(
            key=lambda row: (all(visitor not in seat["people"] for seat in row.credits), row.origin != "new")
        )
        return [row.id for row in rows]

    def forget_old_rooms(self) -> None:
        """Deletes rooms that have long been idle, and their games if those have no moves."""
        old = rooms.c.updated < time.time() - ROOM_DAYS * 24 * 3600
        under_way = exists().where(
            games.c.id == rooms.c.game_id, games.c.finished.is_(None), games.c.length > 0
        )
        empty = select(games.c.id).join(rooms, rooms.c.game_id == games.c.id)
        empty = empty.where(old, games.c.length == 0, games.c.finished.is_(None))

        def forget(connection: Connection) -> list[str]:
            keys = list(connection.scalars(empty))
            connection.execute(delete(rooms).where(old, ~under_way))
            return keys

        for key in self._database.run(forget):
            self.writer.delete_game(key)

    def _latest_room(self, condition: ColumnElement[bool]) -> SavedRoom | None:
        query = select(rooms).where(condition).order_by(rooms.c.updated.desc())
        row = self._database.browse(lambda connection: connection.execute(query).first())
        return SavedRoom(row.id, row.game_id, row.invite, convert(row.setup, RoomSetup)) if row else None

    def _from_file(self, key: str) -> SavedGame | None:
        prefix = next(filter(key.startswith, self.replay_files), None)
        if not (data := prefix and self.replay_files[prefix](key.removeprefix(prefix))):
            return None
        saved = self._from_files.pop(key, None) or self._checked(data)
        saved = self._from_files[key] = replace(saved, record=replace(saved.record, id=key))
        if len(self._from_files) > _OPEN_REPLAY_FILES:
            del self._from_files[next(iter(self._from_files))]
        return saved

    def _checked(self, data: bytes) -> SavedGame:
        with self._checkers:
            return check_replay(self._pool, data, self._limits.game_moves)


def _read_showcase(game: str) -> bytes | None:
    path = showcase_of(game) if game in MODULES else None
    return runtime.off_hub(path.read_bytes) if path else None


def _unknown(key: str) -> NotFound:
    return NotFound(f"there is no stored game {quoted(key)}")
