"""Finds stored games, rooms and positions, and takes in new positions and uploaded replays."""

import hashlib
import json
import time
from base64 import b64encode
from contextlib import closing
from typing import Any

from sqlalchemy import Connection, delete, insert, select

from ai.registry import showcase_of
from games.errors import InputError, quoted
from games.registry import MODULES
from games.registry import rules as rules_of
from games.rules import AnyRules
from server import runtime
from server.agents.pool import AGENT_NICENESS, Pool
from server.agents.process import WorkerError
from server.config import Limits
from server.errors import NotFound
from server.quick_json import encode
from server.storage.chunks import Chunk
from server.storage.database import Database
from server.storage.record import Conduct, Record
from server.storage.schema import chunks, games, positions, rooms
from server.storage.writer import Writer

ROOM_DAYS = 30
"""How long an unfinished game waits for its player."""
CHECK_SECONDS = 120
_SHOWCASE = "best-"
_RESUMABLE_ROOMS = 20


def showcase_id(game: str) -> str | None:
    return _SHOWCASE + game if showcase_of(game) else None


class Library:
    def __init__(self, database: Database, pool: Pool, limits: Limits) -> None:
        self._database = database
        self._pool = pool
        self._limits = limits
        self._showcases: dict[str, Record] = {}
        self._checkers = runtime.new_lock(2)
        self.writer = Writer(database)

    def game(self, key: str) -> Record:
        """Raises NotFound."""
        if key.startswith(_SHOWCASE) and key.removeprefix(_SHOWCASE) in MODULES:
            return self._showcase(key)
        record = self.writer.unsaved_game(key) or self._database.run(
            lambda connection: _read(connection, key)
        )
        if record is None:
            raise NotFound(f"there is no stored game {quoted(key)}")
        return record

    def replay(self, key: str) -> Record:
        """A game that is over. Any other would give away its seed, and so its future."""
        record = self.game(key)
        if record.finished is None:
            raise NotFound(f"there is no stored game {quoted(key)}")
        return record

    def add_replay(self, data: bytes) -> str:
        """Raises InputError for a file that is damaged, or from a newer version."""
        record = self._checked(data)
        self.writer.save_game(record, 0)
        self.writer.flush()
        return record.id

    def add_position(self, rules: AnyRules, state: Any) -> str:
        text = encode(rules.position(state))
        key = hashlib.sha256(f"{rules.name} {text}".encode()).hexdigest()[:16]
        statement = insert(positions).prefix_with("OR IGNORE").values(id=key, game=rules.name, position=text)
        self._database.run(lambda connection: connection.execute(statement).close())
        return key

    def position(self, rules: AnyRules, key: str) -> Any:
        query = select(positions.c.position).where(positions.c.id == key, positions.c.game == rules.name)
        text = self._database.run(lambda connection: connection.scalar(query))
        if text is None:
            raise NotFound(f"there is no stored position {quoted(key)} of {rules.name}")
        return rules.parse(json.loads(text))

    def room(self, key: str) -> dict[str, Any] | None:
        query = select(rooms).where(rooms.c.id == key)
        row = self.writer.unsaved_room(key) or self._database.run(
            lambda connection: connection.execute(query).mappings().first()
        )
        return dict(row) if row else None

    def room_inviting(self, code: str) -> str | None:
        query = select(rooms.c.id).where(rooms.c.invite == code)
        key: str | None = self._database.run(lambda connection: connection.scalar(query))
        return key

    def unfinished_rooms(self, visitor: str, game: str) -> list[str]:
        """Those played by hand first, then the latest first. A game with a friend needs its link."""
        query = (
            select(rooms.c.id)
            .join(games, games.c.id == rooms.c.game_id)
            .where(rooms.c.visitor == visitor, games.c.game == game, games.c.finished.is_(None))
            .where(select(chunks.c.first).where(chunks.c.game_id == games.c.id).exists())
            .where(rooms.c.invite.is_(None))
            .order_by(games.c.conduct["by_person"].as_boolean().desc(), rooms.c.updated.desc())
            .limit(_RESUMABLE_ROOMS)
        )
        return self._database.run(lambda connection: list(connection.scalars(query)))

    def forget_old_rooms(self) -> None:
        old = rooms.c.updated < time.time() - ROOM_DAYS * 24 * 3600
        abandoned = (
            select(games.c.id)
            .join(rooms, rooms.c.game_id == games.c.id)
            .where(old, games.c.finished.is_(None))
        )

        def forget(connection: Connection) -> None:
            connection.execute(delete(chunks).where(chunks.c.game_id.in_(abandoned)))
            connection.execute(delete(games).where(games.c.id.in_(abandoned)))
            connection.execute(delete(rooms).where(old))

        self._database.run(forget)

    def _showcase(self, key: str) -> Record:
        if key not in self._showcases:
            path = showcase_of(key.removeprefix(_SHOWCASE))
            if path is None:
                raise NotFound(f"there is no stored game {quoted(key)}")
            self._showcases[key] = self._checked(path.read_bytes())
            self._showcases[key].id = key
        return self._showcases[key]

    def _checked(self, data: bytes) -> Record:
        with self._checkers, self._pool.dedicated("server.storage.replays", AGENT_NICENESS) as worker:
            try:
                with closing(worker.open()) as channel:
                    text, most = b64encode(data).decode(), self._limits.game_moves
                    found = channel.call("read", CHECK_SECONDS, data=text, most_moves=most)
            except WorkerError as error:
                raise InputError(f"the replay could not be checked: {error}") from None
        rules = rules_of(found["game"])
        return Record(
            rules.name,
            rules.version,
            found["seed"],
            encode(found["start"]),
            rules.settings(rules.parse(found["start"])),
            Conduct(own_start=True),
            finished=time.time(),
            chunks=[Chunk(*chunk) for chunk in found["chunks"]],
            **found["result"],
        )


def _read(connection: Connection, key: str) -> Record | None:
    row = connection.execute(select(games).where(games.c.id == key)).mappings().first()
    query = select(*(chunks.c[name] for name in Chunk._fields)).where(chunks.c.game_id == key)
    parts = [Chunk(*part) for part in connection.execute(query.order_by(chunks.c.first))]
    return Record.from_row(dict(row), parts) if row else None
