"""A game becomes lines with keyframes, each move names its seat and its person, and scores get a table."""

import json
import time
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import sqlalchemy as sa
from alembic import op

from games.errors import InputError
from games.line import advance
from games.registry import rules as rules_of

revision = "2"
down_revision = "1"

Row = dict[str, Any]

_SHORT_GAME_MOVES = 500
"""Such a game opens quickly enough from its start, and so is not played again here."""
_HELP = {"chosen_seed": "seed", "advised": "hint", "rewound": "rewind"}


def upgrade() -> None:
    for index in ("games_by_visitor", "games_by_guest", "games_by_score"):
        op.drop_index(index)
    op.rename_table("games", "old_games")
    tables = _create_tables()
    connection = op.get_bind()
    old_games, chunks, rooms = (
        sa.Table(name, sa.MetaData(), autoload_with=connection) for name in ("old_games", "chunks", "rooms")
    )
    for game in connection.execute(sa.select(old_games)).all():
        parts = connection.execute(
            sa.select(chunks).where(chunks.c.game_id == game.id).order_by("first")
        ).all()
        in_rooms = connection.execute(sa.select(rooms).where(rooms.c.game_id == game.id)).all()
        for table, row in _convert(game, parts, in_rooms):
            connection.execute(tables[table].insert(), row)
    for room in connection.execute(sa.select(rooms)).all():
        shown = connection.execute(sa.select(old_games).where(old_games.c.id == room.game_id)).first()
        connection.execute(rooms.update().where(rooms.c.id == room.id).values(setup=_room_setup(room, shown)))
    op.drop_table("chunks")
    op.drop_table("old_games")


def _create_tables() -> dict[str, sa.Table]:
    def required(kind: type[sa.types.TypeEngine[Any]], names: str) -> list[sa.Column[Any]]:
        return [sa.Column(name, kind, nullable=False) for name in names.split()]

    def optional(kind: type[sa.types.TypeEngine[Any]], names: str) -> list[sa.Column[Any]]:
        return [sa.Column(name, kind) for name in names.split()]

    def line_key(*more: str) -> list[sa.Column[Any]]:
        numbers = (sa.Column(name, sa.Integer, primary_key=True) for name in ("line", *more))
        return [sa.Column("game_id", sa.Text, primary_key=True), *numbers]

    columns = {
        "games": [
            sa.Column("id", sa.Text, primary_key=True),
            *required(sa.Text, "game settings origin"),
            *optional(sa.Text, "visitor guest deleted_by outcome"),
            *required(sa.Integer, "rules_version seat line_count length"),
            *required(sa.BigInteger, "seed score moves"),
            *required(sa.JSON, "nicknames credits"),
            *optional(sa.JSON, "snapshot"),
            *required(sa.Float, "updated"),
            *optional(sa.Float, "finished"),
        ],
        "lines": [
            *line_key(),
            *optional(sa.Integer, "parent"),
            *required(sa.Integer, "fork length"),
            *required(sa.JSON, "runs"),
            *optional(sa.JSON, "end"),
        ],
        "segments": [*line_key("first"), *required(sa.LargeBinary, "data")],
        "scores": [
            *line_key(),
            *required(sa.Text, "game settings visitor kind outcome"),
            *optional(sa.Text, "opponent"),
            *required(sa.JSON, "agents"),
            *required(sa.BigInteger, "score moves"),
            *required(sa.Float, "finished"),
        ],
    }
    tables = {name: op.create_table(name, *its_columns) for name, its_columns in columns.items()}
    op.create_index("games_by_visitor", "games", ["visitor", "updated"])
    op.create_index("games_by_guest", "games", ["guest", "updated"])
    op.create_index("scores_by_game", "scores", ["game", "settings"])
    op.create_index("scores_by_visitor", "scores", ["visitor", "game"])
    op.create_index("rooms_by_game", "rooms", ["game_id"])
    return tables


def _convert(game: Any, chunks: Any, rooms: Any) -> Iterator[tuple[str, Row]]:
    actions = [action for chunk in chunks for action in json.loads(f"[{chunk.actions}]")]
    runs, key = _runs(game, chunks), {"game_id": game.id, "line": 0}
    credits = [_credit(runs, seat) for seat in range(len(rules_of(game.game).seats))]
    own_room = next((room for room in rooms if room.visitor == game.visitor), None)
    kept = "id game rules_version seed settings visitor guest seat score moves outcome finished"
    row = {name: getattr(game, name) for name in kept.split()}
    by_hand = [seat for seat, credit in enumerate(credits) if credit["people"]]
    origin = "replay" if game.visitor is None else "position" if game.conduct["own_start"] else "new"
    yield (
        "games",
        {
            **row,
            "origin": origin,
            "seat": min(by_hand, default=0) if game.visitor is None else game.seat,
            "nicknames": {},
            "updated": game.finished or (own_room.updated if own_room else time.time()),
            "snapshot": own_room and _room_setup(own_room, game)["snapshot"],
            "credits": credits,
            "line_count": 1,
            "length": len(actions),
        },
    )
    yield "lines", {**key, "parent": None, "fork": 0, "length": len(actions), "runs": runs, "end": None}
    for first, start, part in _segments(game, actions):
        yield "segments", {**key, "first": first, "data": zlib.compress(json.dumps([start, part]).encode())}

    # A result against an agent stands only if that agent made every move of the other seat.
    opponents = {run[2][0] for run in runs if run[1] != game.seat}
    if game.ranked and game.visitor and len(opponents) <= 1 and "person" not in opponents:
        outcome = "win" if game.seat and game.outcome == "loss" else game.outcome
        listed = {"opponent": next(iter(opponents), None), "agents": credits[game.seat]["agents"]}
        yield "scores", {**row, **key, **listed, "kind": game.kind, "outcome": outcome}


def _runs(game: Any, chunks: Any) -> list[list[Any]]:
    """Returns [first move, seat, [name, person, help]] for each run. Two seats always alternate."""
    rules = rules_of(game.game)
    first_seat, seats = rules.mover(rules.parse(json.loads(game.start))), len(rules.seats)
    other = game.guest or (game.visitor if game.opponent == "person" else None)
    people, given = {game.seat: game.visitor, 1 - game.seat: other}, _help(game)
    runs: list[list[Any]] = []
    index = 0
    for name, count in (run for chunk in chunks for run in json.loads(chunk.movers)):
        for move in range(index, index + (count if seats > 1 else 1)):
            seat = (first_seat + move) % seats
            mover = [name, (people[seat] or f"seat {seat}") if name == "person" else "", given]
            if not runs or runs[-1][1:] != [seat, mover]:
                runs.append([move, seat, mover])
        index += count
    return runs


def _help(game: Any) -> list[str]:
    in_mid_game = game.conduct["own_start"] and json.loads(game.start).get("moves")
    return [given for flag, given in _HELP.items() if game.conduct[flag]] + ["position"] * bool(in_mid_game)


def _credit(runs: list[list[Any]], seat: int) -> Row:
    movers = [mover for _, its_seat, mover in runs if its_seat == seat and mover[0] != "opening"]
    return {
        "people": list(dict.fromkeys(person for _, person, _ in movers if person)),
        "agents": list(dict.fromkeys(name for name, person, _ in movers if not person)),
        "help": movers[0][2] if movers else [],
    }


def _segments(game: Any, actions: list[Any]) -> Iterator[tuple[int, Any, list[Any]]]:
    rules, start, first = rules_of(game.game), json.loads(game.start), 0
    with suppress(InputError):  # A damaged game keeps its moves, and says so when it is opened.
        while len(actions) - first > max(_SHORT_GAME_MOVES, rules.keyframe_interval):
            state, part = rules.parse(start), actions[first : first + rules.keyframe_interval]
            for action in part:
                state = advance(rules, state, rules.legal_action(state, action), game.seed)
            yield first, start, part
            start, first = rules.position(state), first + len(part)
    yield first, start, actions[first:]


def _room_setup(room: Any, game: Any) -> Row:
    seating = room.setup["seating"]
    host, guest, opponent = seating["host"], seating["guest"], seating["opponent"]
    given = _help(game) if game else []

    def seat_of(member: Row) -> Row:
        return {"person": member["visitor"], "agent": member["agent"], "ai": member["ai"], "help": given}

    seats, results = [seat_of(host)], []
    if opponent:
        others = {"person": seat_of(host) | {"ai": False}, "friend": seat_of(guest) if guest else {}}
        seats.insert(1 - host["seat"], others.get(opponent, {"agent": opponent, "ai": True}))
        sides = [seat.get("person") or opponent for seat in seats]
        if opponent == "person":
            sides = [f"{side} {seat}" for seat, side in enumerate(sides)]
        winners = (
            [sides[0]] * seating["wins"][0] + [sides[1]] * seating["wins"][1] + [None] * seating["draws"]
        )
        results = [[winner, *sides] for winner in winners]
    return {
        "members": [{"visitor": each["visitor"], "token": each["token"]} for each in (host, guest) if each],
        "seat": host["seat"],
        "results": results,
        "snapshot": {"seats": seats, "line": 0, "index": room.setup["index"], "speed": room.setup["speed"]},
    }
