"""The key that makes a browser the host's. It is good on every server, while the one that made it runs."""

import hashlib
import secrets
from contextlib import suppress

from sqlalchemy import Connection, delete, select

from server.errors import Unavailable
from server.storage.database import Database
from server.storage.schema import host_keys
from server.storage.upserts import insert_new


class HostKey:
    def __init__(self, database: Database) -> None:
        self.key = secrets.token_urlsafe(18)
        self._database = database
        if database.is_shared:
            database.run(self._record)

    def accepts(self, key: str) -> bool:
        if _digest(key) == _digest(self.key):
            return True
        if not (key and self._database.is_shared):
            return False
        query = select(host_keys).where(host_keys.c.digest == _digest(key))
        return self._database.browse(lambda connection: connection.scalar(query) is not None)

    def close(self) -> None:
        if self._database.is_shared:
            own = delete(host_keys).where(host_keys.c.digest == _digest(self.key))
            with suppress(Unavailable):
                self._database.run(lambda connection: connection.execute(own))

    def _record(self, connection: Connection) -> None:
        insert_new(connection, host_keys, [{"digest": _digest(self.key)}])


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()
