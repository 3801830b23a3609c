"""The ladders as they are stored: each version of each agent, and its games with their replays."""

import secrets
import time
from collections.abc import Collection, Mapping, Sequence

from msgspec import Struct, convert, to_builtins
from sqlalchemy import Connection, RowMapping, bindparam, delete, insert, or_, select, update

from ai.ladder.terms import Progress, Result, Standing
from server.storage.schema import ladder_games as games
from server.storage.schema import ladder_versions as versions
from server.storage.schema import ladders
from server.storage.upserts import insert_new, upsert

REPLACED_VERSIONS_KEPT = 120
"""On each ladder, so many of the versions that were replaced keep their games. All keep their standing."""
PAGE_GAMES = 25


class Version(Struct):
    id: str
    agent: str
    entered: float
    """When it last became the agent's present version."""
    standing: Standing | None


class State(Struct, frozen=True):
    """Who is on a ladder now."""

    present: dict[str, bool] = {}
    """For each present version, whether it is a yardstick."""
    broken: list[str] = []
    """The agents that do not load."""
    is_settled: bool = True


def save_state(connection: Connection, game: str, state: State) -> None:
    upsert(connection, ladders, [{"game": game, "state": to_builtins(state)}])


def load_ladder(connection: Connection, game: str) -> tuple[State, list[Version]]:
    state = connection.scalar(select(ladders.c.state).where(ladders.c.game == game))
    return convert(state or {}, State), load_versions(connection, game)


def enter_versions(connection: Connection, game: str, present: Mapping[str, str]) -> list[Version]:
    """Records each agent's present version. Returns all the game's versions, oldest first."""
    latest = {version.agent: version.id for version in load_versions(connection, game)}
    for agent, key in present.items():
        if latest.get(agent) != key:
            insert_new(connection, versions, [{"id": key, "game": game, "agent": agent, "entered": 0}])
            connection.execute(update(versions).where(versions.c.id == key).values(entered=time.time()))
    found = load_versions(connection, game)
    latest = {version.agent: version.id for version in found}
    replaced = [version.id for version in found if latest[version.agent] != version.id]
    if old := replaced[: max(len(replaced) - REPLACED_VERSIONS_KEPT, 0)]:
        connection.execute(delete(games).where(or_(games.c.version.in_(old), games.c.opponent.in_(old))))
    return found


def load_versions(connection: Connection, game: str) -> list[Version]:
    rows = connection.execute(select(versions).where(versions.c.game == game).order_by(versions.c.entered))
    return [Version(row.id, row.agent, row.entered, convert(row.standing, Standing | None)) for row in rows]


def load_results(connection: Connection, game: str) -> list[Result]:
    query = select(*(games.c[name] for name in Result.__struct_fields__)).where(games.c.game == game)
    return [Result(*row) for row in connection.execute(query)]


def save_progress(connection: Connection, progress: Progress) -> None:
    now = time.time()
    rows = [
        # Each has a time of its own, by which the list of games is paged.
        {"id": secrets.token_hex(8), "game": each.game, "played": now + number / 1e6, "replay": each.replay}
        | to_builtins(each.result)
        for number, each in enumerate(progress.finished)
    ]
    if rows:
        connection.execute(insert(games), rows)
    if progress.standings:
        connection.execute(
            update(versions).where(versions.c.id == bindparam("key")),
            [{"key": key, "standing": to_builtins(each)} for key, each in progress.standings.items()],
        )


def games_of(connection: Connection, keys: Collection[str], before: float | None) -> Sequence[RowMapping]:
    """Returns a page of the games of these versions, newest first, and one more if there is another page."""
    query = (
        select(*(column for column in games.c if column.name != "replay"))
        .where(or_(games.c.version.in_(keys), games.c.opponent.in_(keys)))
        .order_by(games.c.played.desc())
        .limit(PAGE_GAMES + 1)
    )
    rows = connection.execute(query if before is None else query.where(games.c.played < before))
    return rows.mappings().all()


def packed_replay(connection: Connection, key: str) -> bytes | None:
    packed: bytes | None = connection.scalar(select(games.c.replay).where(games.c.id == key))
    return packed
