"""History, high scores and nicknames. Each function takes the connection of a transaction."""

import json
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, Row, case, func, insert, or_, select, update

from server.storage.record import KINDS, Kind, Record
from server.storage.schema import games, visitors

PAGE_LENGTH = 50
TABLE_LENGTH = 10
MAX_TABLES = 40

_SUMMARY = [column for column in games.c if column.name not in ("start", "seed")]
_FOR_SECOND_SEAT = {"win": "loss", "loss": "win"}


def history(connection: Connection, visitor: str, game: str | None, before: float | None) -> dict[str, Any]:
    query = select(*_SUMMARY).where(or_(games.c.visitor == visitor, games.c.guest == visitor))
    query = query.where(games.c.finished < before if before else games.c.finished.is_not(None))
    if game:
        query = query.where(games.c.game == game)
    rows = connection.execute(query.order_by(games.c.finished.desc()).limit(PAGE_LENGTH + 1)).all()
    entries = [
        {
            **_entry(row, row.seat if row.visitor == visitor else 1 - row.seat),
            "game": row.game,
            "settings": json.loads(row.settings),
            "opponent": row.opponent,
            "kind": row.kind,
            "player": _agent(row) if row.kind == "ai" else row.nickname if row.visitor == visitor else None,
        }
        for row in rows[:PAGE_LENGTH]
    ]
    return {
        "games": entries,
        "next": repr(rows[PAGE_LENGTH - 1].finished) if len(rows) > PAGE_LENGTH else None,
    }


def scores(connection: Connection, game: str) -> list[dict[str, Any]]:
    """A table for each of the most played settings. In a two-player game, the opponent counts as one."""
    table = games.c.settings, games.c.opponent
    drawn = case((games.c.outcome == "draw", 1), else_=0)
    best_first = drawn, games.c.score.desc(), games.c.moves, games.c.finished
    ranked = (
        select(
            *_SUMMARY,
            func.row_number().over(partition_by=(*table, games.c.kind), order_by=best_first).label("place"),
            func.count().over(partition_by=table).label("played"),
        )
        .where(games.c.game == game, games.c.ranked)
        .subquery()
    )
    query = select(ranked).where(ranked.c.place <= TABLE_LENGTH)
    query = query.order_by(ranked.c.played.desc(), ranked.c.settings, ranked.c.opponent, ranked.c.place)
    tables: dict[object, dict[str, Any]] = {}
    for row in connection.execute(query.limit(MAX_TABLES * len(KINDS) * TABLE_LENGTH)):
        settings = json.loads(row.settings) | ({"opponent": row.opponent} if row.opponent else {})
        lists = tables.setdefault(
            (row.settings, row.opponent), {"settings": settings} | {kind: [] for kind in KINDS}
        )
        lists[row.kind].append({**_entry(row, row.seat), "nickname": row.nickname, "agent": _agent(row)})
    return list(tables.values())[:MAX_TABLES]


def best_scores(connection: Connection, record: Record) -> dict[Kind, int]:
    """The best of each kind that this game's player has made with its settings."""
    query = select(games.c.kind, func.max(games.c.score)).group_by(games.c.kind)
    query = query.where(games.c.visitor == record.visitor, games.c.game == record.game, games.c.ranked)
    return dict(connection.execute(query.where(games.c.settings == record.settings_key)).all())


def nickname(connection: Connection, visitor: str) -> str | None:
    name: str | None = connection.scalar(select(visitors.c.nickname).where(visitors.c.id == visitor))
    return name


def set_nickname(connection: Connection, visitor: str, name: str) -> None:
    connection.execute(insert(visitors).prefix_with("OR REPLACE").values(id=visitor, nickname=name))
    unnamed = games.c.visitor == visitor, games.c.nickname.is_(None)
    connection.execute(update(games).where(*unnamed).values(nickname=name))


def _entry(row: Row[Any], seat: int) -> dict[str, Any]:
    return {
        "id": row.id,
        "score": row.score,
        "moves": row.moves,
        "outcome": _FOR_SECOND_SEAT.get(row.outcome, row.outcome) if seat else row.outcome,
        "finished": datetime.fromtimestamp(row.finished, UTC).isoformat(timespec="seconds"),
    }


def _agent(row: Row[Any]) -> str | None:
    return " + ".join(row.conduct["agents"]) or None
