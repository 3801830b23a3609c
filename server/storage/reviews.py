"""Stored reviews, and a visitor's results over time. Each function takes the connection of a transaction."""

import json
import zlib
from typing import TypedDict

import msgspec
from sqlalchemy import Connection, select

from ai.review.report import Report
from games.engine.credit import Credit
from games.registry import rules
from games.rules import Outcome
from server.storage.lists import in_history_of
from server.storage.record import outcome_for
from server.storage.schema import games, lines, reviews
from server.storage.upserts import upsert

GAMES_PLOTTED = 1000
_FROM_THE_START = ("new", "daily", "challenge")


class Result(TypedDict):
    """The main line of a finished game in which the visitor made moves."""

    id: str
    line: int
    game: str
    seat: int
    settings: dict[str, object]
    finished: float
    score: int
    by_time: bool
    """If so, a win's score is minus its milliseconds."""
    outcome: Outcome | None
    unaided: bool
    reviewed: bool
    accuracy: float | None


def save(connection: Connection, game_id: str, fingerprint: str, report: Report) -> None:
    row = {
        "game_id": game_id,
        "line": report.line,
        "fingerprint": fingerprint,
        "accuracies": [side.accuracy for side in report.sides],
        "report": zlib.compress(msgspec.json.encode(report)),
    }
    upsert(connection, reviews, [row])


def load(connection: Connection, game_id: str, line: int, fingerprint: str) -> bytes | None:
    query = select(reviews.c.report).filter_by(game_id=game_id, line=line, fingerprint=fingerprint)
    packed = connection.scalar(query)
    return zlib.decompress(packed) if packed else None


def results_of(connection: Connection, visitor: str) -> list[Result]:
    """Returns the latest games that were played from the start, oldest first."""
    names = ("id", "game", "settings", "visitor", "seat", "credits", "finished", "score", "outcome")
    query = (
        select(*(games.c[name] for name in names), lines.c.line, reviews.c.accuracies)
        .select_from(games)
        .join(lines, (lines.c.game_id == games.c.id) & lines.c.parent.is_(None))
        .outerjoin(reviews, (reviews.c.game_id == games.c.id) & (reviews.c.line == lines.c.line))
        .where(in_history_of(visitor), games.c.outcome.is_not(None), games.c.origin.in_(_FROM_THE_START))
        .order_by(games.c.finished.desc())
        .limit(GAMES_PLOTTED)
    )
    results = []
    for row in reversed(connection.execute(query).all()):
        seat = row.seat if row.visitor == visitor else 1 - row.seat
        credit = msgspec.convert(row.credits[seat], Credit)
        if visitor in credit.people:
            settings = json.loads(row.settings)
            result = Result(
                id=row.id,
                line=row.line,
                game=row.game,
                seat=seat,
                settings=settings,
                finished=row.finished,
                score=row.score,
                by_time=rules(row.game).is_ranked_by_time(settings),
                outcome=outcome_for(seat, row.outcome),
                unaided=credit.kind == "human",
                reviewed=row.accuracies is not None,
                accuracy=row.accuracies[seat] if row.accuracies else None,
            )
            results.append(result)
    return results
