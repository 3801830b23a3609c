"""A database with its leases and its writer, as one server has them."""

from pathlib import Path

from sqlalchemy import func, select

from games.match import Mover
from server.config import Config, Limits
from server.storage.database import Database
from server.storage.leases import Leases
from server.storage.record import Record, SavedGame
from server.storage.rows import game_from_rows, select_rows
from server.storage.writer import Writer


class Store:
    def __init__(self, place):
        self.database = Database(place)
        self.leases = Leases(self.database, Config(Path(), limits=Limits(lease_seconds=3600)))
        self.writer = Writer(self.database, self.leases)
        self._stored = {}

    def save(self, match, key="game", **fields):
        record = Record(id=key, settings={}, **{"origin": "new", "visitor": "seat 0", **fields})
        self.writer.save_game(SavedGame(record, match), self._stored.get(key))
        self._stored[key] = match

    def load(self, key="game"):
        rows = self.database.run(lambda connection: select_rows(connection, key))
        return rows and game_from_rows(rows).match

    def reopen(self):
        self._stored["game"] = self.load()
        return self._stored["game"]

    def count(self, table):
        return self.database.run(
            lambda connection: connection.scalar(select(func.count()).select_from(table))
        )

    def refuse_writes(self, on):
        setting = "SET default_transaction_read_only" if self.database.is_shared else "PRAGMA query_only"
        self.database.run(lambda connection: connection.exec_driver_sql(f"{setting}={on}").close())

    def close(self):
        for part in (self.writer, self.leases, self.database):
            part.close()


def played_on(match, moves):
    for _ in range(moves):
        match = match.play(match.rules.actions(match.state)[match.index % 2 - 1], Mover("random"))
    return match
