"""History, high scores and nicknames. Each function takes the connection of a transaction."""

import json
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Any, TypedDict

from msgspec import convert
from sqlalchemy import ColumnElement, Connection, Row, bindparam, delete, func, or_, select

from games.engine.credit import KINDS, Credit, Kind
from games.registry import rules
from games.rules import Outcome, Position, Settings
from server.storage.record import Record, outcome_for
from server.storage.schema import games, lines, scores, visitors
from server.storage.upserts import upsert

PAGE_LENGTH = 50
TABLE_LENGTH = 10
MAX_TABLES = 40

# In the order of the index `scores_by_list`, so that only the rows that are shown are read.
_BEST = (
    select(scores, visitors.c.nickname)
    .outerjoin(visitors, visitors.c.id == scores.c.visitor)
    .where(*(scores.c[name] == bindparam(name) for name in ("game", "settings", "kind", "outcome")))
    .order_by(
        scores.c.opponent,
        scores.c.kind,
        scores.c.outcome,
        scores.c.score.desc(),
        scores.c.moves,
        scores.c.finished,
    )
    .limit(TABLE_LENGTH)
)
_BEST_ALONE = _BEST.where(scores.c.opponent.is_(None))
_BEST_AGAINST = _BEST.where(scores.c.opponent == bindparam("opponent"))
_OWN_BEST = (
    select(scores.c.kind, func.max(scores.c.score))
    .where(*(scores.c[name] == bindparam(name) for name in ("visitor", "game", "settings")))
    .group_by(scores.c.kind)
)
_NICKNAMES = select(visitors).where(visitors.c.id.in_(bindparam("people", expanding=True)))


class Player(TypedDict):
    """Who moved in a seat, as one visitor is told it. Nobody's id is given away."""

    you: bool
    people: list[str | None]
    """The nickname of each other person, if they have one."""
    agents: list[str]
    kind: Kind


class ScoreEntry(TypedDict):
    id: str
    line: int
    score: int
    moves: int
    outcome: Outcome
    nickname: str | None
    agents: list[str]
    ticks: int | None
    finished: str


class HistoryEntry(TypedDict):
    id: str
    game: str
    origin: str
    score: int
    moves: int
    settings: Settings
    ticks: int | None
    seat: int
    players: list[Player]
    outcome: str | None
    lines: int
    replay: bool
    sealed: bool
    played: str


class HistoryPage(TypedDict):
    games: list[HistoryEntry]
    next: str | None


class BestRun(TypedDict):
    ticks: int
    end: Position


def describe_player(credit: Credit, visitor: str | None, names: Mapping[str, str]) -> Player:
    others = [names.get(person) for person in credit.people if person != visitor]
    return Player(you=visitor in credit.people, people=others, agents=list(credit.agents), kind=credit.kind)


def in_history_of(visitor: str) -> ColumnElement[bool]:
    return (
        (games.c.origin != "puzzle")
        & or_(games.c.visitor == visitor, games.c.guest == visitor)
        & games.c.deleted_by.is_distinct_from(visitor)
    )


def history(connection: Connection, visitor: str, game: str | None, before: float | None) -> HistoryPage:
    """Returns a page of a visitor's games, finished or not, the one last played first."""
    query = select(games).where(in_history_of(visitor), games.c.length > 0)
    if before:
        query = query.where(games.c.updated < before)
    if game:
        query = query.where(games.c.game == game)
    rows = connection.execute(query.order_by(games.c.updated.desc()).limit(PAGE_LENGTH + 1)).all()
    people = {person for row in rows for credit in row.credits for person in credit["people"]}
    names = nicknames(connection, people)
    return {
        "games": [_history_entry(row, visitor, names) for row in rows[:PAGE_LENGTH]],
        "next": repr(rows[PAGE_LENGTH - 1].updated) if len(rows) > PAGE_LENGTH else None,
    }


def score_tables(connection: Connection, game: str) -> list[dict[str, object]]:
    """Returns a table for each of the most played settings. An opponent counts as a setting."""
    played: Counter[tuple[str, str | None]] = Counter()
    parts = defaultdict(list)
    part = scores.c.settings, scores.c.opponent, scores.c.kind, scores.c.outcome
    for settings, opponent, kind, outcome, count in connection.execute(
        select(*part, func.count()).where(scores.c.game == game).group_by(*part).order_by(*part)
    ):
        played[settings, opponent] += count
        parts[settings, opponent, kind].append(outcome)

    def best(settings: str, opponent: str | None, kind: Kind) -> list[ScoreEntry]:
        key = {"game": game, "settings": settings, "opponent": opponent, "kind": kind}
        query = _BEST_AGAINST if opponent else _BEST_ALONE
        outcomes = parts[settings, opponent, kind]
        rows = [row for outcome in outcomes for row in connection.execute(query, key | {"outcome": outcome})]
        rows.sort(key=lambda row: (row.outcome == "draw", -row.score, row.moves, row.finished))
        return [_score_entry(row) for row in rows[:TABLE_LENGTH]]

    return [
        {"settings": json.loads(settings) | ({"opponent": opponent} if opponent else {})}
        | {kind: best(settings, opponent, kind) for kind in KINDS}
        for (settings, opponent), _ in played.most_common(MAX_TABLES)
    ]


def best_scores(connection: Connection, visitor: str, game: str, record: Record) -> dict[Kind, int]:
    """Returns the best of each kind that a visitor has made with this record's settings."""
    key = {"visitor": visitor, "game": game, "settings": record.settings_key}
    return dict(connection.execute(_OWN_BEST, key).all())


def best_run(connection: Connection, visitor: str, game: str, record: Record) -> BestRun | None:
    """Returns a visitor's quickest other game with this record's settings. One without help comes first."""
    if not rules(game).is_ranked_by_time(record.settings):
        return None
    query = (
        select(scores.c.score, lines.c.end)
        .join(lines, (lines.c.game_id == scores.c.game_id) & (lines.c.line == scores.c.line))
        .where(scores.c.visitor == visitor, scores.c.game == game, scores.c.settings == record.settings_key)
        .where(scores.c.game_id != record.id, scores.c.kind != "ai")
        .order_by(scores.c.kind != "human", scores.c.score.desc())
    )
    row = connection.execute(query.limit(1)).first()
    return BestRun(ticks=-row.score, end=row.end) if row else None


def nicknames(connection: Connection, people: Iterable[str]) -> dict[str, str]:
    return dict(connection.execute(_NICKNAMES, {"people": list(people)}).all())


def set_nickname(connection: Connection, visitor: str, name: str | None) -> None:
    if name:
        upsert(connection, visitors, [{"id": visitor, "nickname": name}])
    else:
        connection.execute(delete(visitors).where(visitors.c.id == visitor))


def _score_entry(row: Row[Any]) -> ScoreEntry:
    return {
        "id": row.game_id,
        "line": row.line,
        "score": row.score,
        "moves": row.moves,
        "outcome": row.outcome,
        "nickname": row.nickname,
        "agents": row.agents,
        "ticks": _ticks(row),
        "finished": _date(row.finished),
    }


def _history_entry(row: Row[Any], visitor: str, names: Mapping[str, str]) -> HistoryEntry:
    seat = row.seat if row.visitor == visitor else 1 - row.seat
    credits = convert(row.credits, list[Credit])
    return {
        "id": row.id,
        "game": row.game,
        "origin": row.origin,
        "score": row.score,
        "moves": row.moves,
        "settings": json.loads(row.settings),
        "ticks": _ticks(row),
        "seat": seat,
        "players": [describe_player(credit, visitor, {**names, **row.nicknames}) for credit in credits],
        "outcome": outcome_for(seat, row.outcome),
        "lines": row.line_count,
        "replay": row.finished is not None,
        "sealed": time.time() < (row.sealed_until or 0),
        "played": _date(row.updated),
    }


def _ticks(row: Row[Any]) -> int | None:
    """Returns the time of a win against the clock, which is stored as minus its score."""
    is_timed = row.score < 0 and rules(row.game).is_ranked_by_time(json.loads(row.settings))
    return -row.score if is_timed else None


def _date(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")
