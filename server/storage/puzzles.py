"""Each visitor's puzzles, and when each is due. Each function takes the connection of a transaction."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import convert, to_builtins
from sqlalchemy import Connection, select

from ai.review.puzzle import Puzzle
from server.storage.schema import games, puzzles
from server.storage.upserts import insert_new, upsert

WAIT_SECONDS = (10 * 60, 24 * 3600)
"""Until a failed puzzle returns, and until it returns once more after it has then been solved."""


class Standing(NamedTuple):
    id: str
    game: str
    due: float | None
    """None once it is learnt."""


class Stored(NamedTuple):
    puzzle: Puzzle
    game_id: str | None = None
    """The game in which the visitor went wrong. A starter puzzle has none."""
    due: float | None = 0
    solves_left: int = 1


def add(connection: Connection, visitor: str, game_id: str, found: Sequence[Puzzle]) -> None:
    if found:
        insert_new(connection, puzzles, [_row(visitor, Stored(each, game_id, time.time())) for each in found])


def load(connection: Connection, visitor: str, key: str) -> Stored | None:
    row = connection.execute(select(puzzles).filter_by(visitor=visitor, id=key)).first()
    return Stored(convert(row.puzzle, Puzzle), row.game_id, row.due, row.solves_left) if row else None


def standings(connection: Connection, visitor: str) -> list[Standing]:
    query = select(puzzles.c.id, puzzles.c.game, puzzles.c.due).filter_by(visitor=visitor)
    return [Standing(*row) for row in connection.execute(query)]


def record_answer(connection: Connection, visitor: str, stored: Stored, is_solved: bool) -> float | None:
    """Returns when the puzzle comes back, if it does. An answer to one that is not due is only practice."""
    now = time.time()
    if stored.due is None or stored.due > now:
        return stored.due
    left = stored.solves_left - 1 if is_solved else len(WAIT_SECONDS)
    due = now + WAIT_SECONDS[-left] if left else None
    upsert(connection, puzzles, [_row(visitor, stored._replace(due=due, solves_left=left))])
    return due


def boards_of(connection: Connection, visitor: str) -> list[str]:
    """Returns the ids of the games on which the visitor has tried puzzles."""
    return list(connection.scalars(select(games.c.id).filter_by(visitor=visitor, origin="puzzle")))


def _row(visitor: str, stored: Stored) -> dict[str, object]:
    puzzle = stored.puzzle
    return {
        **stored._asdict(),
        "visitor": visitor,
        "id": puzzle.id,
        "game": puzzle.game,
        "puzzle": to_builtins(puzzle),
    }
