"""Measures the games that may be deleted for space, and chooses which of them to give up.

They are the games in which no person moved, and the copies that links to analysis boards lead to.
"""

from collections import Counter

from msgspec import convert, json
from sqlalchemy import Connection, bindparam, func, select, update

from games.line import PERSON, Run
from server.storage.schema import games, lines, segments

GAMES_AT_ONCE = 200
_ROW_BYTES = 1500
"""About what a game's other rows and their indexes take, beside its moves and its last positions."""


def measure(connection: Connection, after: str) -> list[dict[str, object]]:
    """Returns the sizes of the next games, by id, that have changed since they were measured."""
    query = select(games.c.id, games.c.updated, games.c.origin, games.c.visitor, games.c.guest)
    query = query.where(games.c.agent_bytes.is_(None), games.c.id > after).order_by(games.c.id)
    found = connection.execute(query.limit(GAMES_AT_ONCE)).all()
    # An analysis is a person's work whoever moved in it, and so is an upload, which has no visitor.
    played = {row.id for row in found if row.visitor and not row.guest and row.origin != "analysis"}
    link_copies = {row.id for row in found if row.origin == "analysis" and not row.visitor}
    sizes = dict.fromkeys(played | link_copies, _ROW_BYTES)
    for line in connection.execute(select(lines).where(lines.c.game_id.in_(list(sizes)))):
        runs = convert(line.runs, list[Run])
        if line.game_id in played and any(run.mover.name == PERSON for run in runs):
            sizes.pop(line.game_id, None)
        elif line.game_id in sizes:
            sizes[line.game_id] += len(json.encode([line.runs, line.end]))
    moves = select(segments.c.game_id, func.sum(func.length(segments.c.data))).group_by(segments.c.game_id)
    for key, size in connection.execute(moves.where(segments.c.game_id.in_(list(sizes)))):
        sizes[key] += size
    return [{"key": row.id, "seen": row.updated, "agent_bytes": sizes.get(row.id, 0)} for row in found]


def save_sizes(connection: Connection, sizes: list[dict[str, object]]) -> None:
    """Leaves out any game that has been played on since it was measured."""
    is_unchanged = (games.c.id == bindparam("key")) & (games.c.updated == bindparam("seen"))
    connection.execute(update(games).where(is_unchanged), sizes)


def is_agents_game(connection: Connection, key: str) -> bool:
    return bool(connection.scalar(select(games.c.agent_bytes).where(games.c.id == key)))


def surplus(connection: Connection, max_bytes: int) -> list[str]:
    """Returns the games that must go for the rest to fit.

    Each is the oldest of the visitor who then holds the most, so a busy visitor pushes out nobody else.
    The copies for links count as one visitor's.
    """
    is_counted = games.c.agent_bytes > 0
    excess = int(connection.scalar(select(func.sum(games.c.agent_bytes)).where(is_counted)) or 0) - max_bytes
    if excess <= 0:
        return []
    query = select(games.c.id, games.c.visitor, games.c.agent_bytes).where(is_counted)
    held: Counter[str] = Counter()
    candidates = []
    for key, visitor, size in connection.execute(query.order_by(games.c.updated.desc())):
        held[visitor] += size
        candidates.append((held[visitor], size, key))
    keys = []
    for _, size, key in sorted(candidates, reverse=True):
        keys.append(key)
        if (excess := excess - size) <= 0:
            break
    return keys
