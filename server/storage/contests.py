"""Contests, which are daily games and challenges: one seed, and one try for each visitor.

Each function takes the connection of a transaction.
"""

import hashlib
from typing import Any, Literal, NamedTuple

from msgspec import Struct, to_builtins
from sqlalchemy import Connection, Select, func, select, true, update

from games.engine.credit import Kind
from games.rules import Position, Scalar
from server.storage.schema import contest_results as results
from server.storage.schema import contests, visitors
from server.storage.upserts import insert_new

PLACES_LISTED = 10


class Contest(Struct, frozen=True):
    id: str
    game: str
    seed: int
    settings: dict[str, Scalar]
    start: Position
    ends: float | None = None
    """When a daily game's day is over, and its seed stops being a secret. A challenge has no end."""
    champion_score: int | None = None

    @property
    def kind(self) -> Literal["daily", "challenge"]:
        return "challenge" if self.ends is None else "daily"

    def game_id(self, visitor: str) -> str:
        """Returns the id of the visitor's try. It is always the same, so there cannot be two."""
        return hashlib.sha256(f"try {self.id} {visitor}".encode()).hexdigest()[:20]


class Entry(NamedTuple):
    """A finished try. It outlasts its game, so that deleting that gives no second try."""

    visitor: str
    replay: str
    kind: Kind
    score: int
    moves: int
    finished: float
    nickname: str | None = None


def find(connection: Connection, key: str) -> Contest | None:
    row = connection.execute(select(contests).filter_by(id=key)).mappings().first()
    return Contest(**{str(name): value for name, value in row.items()}) if row else None


def add(connection: Connection, contest: Contest, first: Entry | None = None) -> None:
    """Does nothing if there is one with this id, as when another server was first."""
    insert_new(connection, contests, [to_builtins(contest)])
    if first:
        fields = {name: value for name, value in first._asdict().items() if name in results.c}
        insert_new(connection, results, [{"contest": contest.id, **fields}])


def set_champion(connection: Connection, key: str, score: int) -> None:
    connection.execute(update(contests).filter_by(id=key).values(champion_score=score))


def entry_of(connection: Connection, contest: Contest, visitor: str) -> Entry | None:
    row = connection.execute(_entries(contest).where(results.c.visitor == visitor)).first()
    return Entry._make(row) if row else None


def leaders(connection: Connection, contest: Contest) -> list[Entry]:
    query = _ranked(contest).order_by(results.c.score.desc(), results.c.finished).limit(PLACES_LISTED)
    return [Entry._make(row) for row in connection.execute(query)]


def count_ranked(connection: Connection, contest: Contest, above: int | None = None) -> int:
    query = _ranked(contest).where(true() if above is None else results.c.score > above)
    return connection.scalar(select(func.count()).select_from(query.subquery())) or 0


def _entries(contest: Contest) -> Select[Any]:
    columns = [results.c[name] for name in Entry._fields if name in results.c]
    query = select(*columns, visitors.c.nickname).outerjoin(visitors, visitors.c.id == results.c.visitor)
    return query.where(results.c.contest == contest.id)


def _ranked(contest: Contest) -> Select[Any]:
    """A try that ended after its day could have been played with the seed in hand."""
    return _entries(contest).where(true() if contest.ends is None else results.c.finished < contest.ends)
