"""The tables as they are today. Changing one takes a migration."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Float, Index, Integer, MetaData, Table, Text

REVISION = "1"

metadata = MetaData()

visitors = Table(
    "visitors",
    metadata,
    Column("id", Text, primary_key=True),
    Column("nickname", Text, nullable=False),
)

games = Table(
    "games",
    metadata,
    Column("id", Text, primary_key=True),
    Column("game", Text, nullable=False),
    Column("rules_version", Integer, nullable=False),
    Column("seed", BigInteger, nullable=False),
    Column("start", Text, nullable=False),
    Column("settings", Text, nullable=False),
    Column("visitor", Text),
    Column("guest", Text),
    Column("seat", Integer, nullable=False),
    Column("opponent", Text),
    Column("conduct", JSON, nullable=False),
    Column("kind", Text, nullable=False),
    Column("ranked", Boolean, nullable=False),
    Column("nickname", Text),
    Column("score", BigInteger, nullable=False),
    Column("moves", BigInteger, nullable=False),
    Column("outcome", Text),
    Column("finished", Float),
    Index("games_by_visitor", "visitor", "finished"),
    Index("games_by_guest", "guest", "finished"),
    Index("games_by_score", "game", "ranked", "score"),
)

chunks = Table(
    "chunks",
    metadata,
    Column("game_id", Text, primary_key=True),
    Column("first", Integer, primary_key=True),
    Column("size", Integer, nullable=False),
    Column("actions", Text, nullable=False),
    Column("movers", Text, nullable=False),
)

rooms = Table(
    "rooms",
    metadata,
    Column("id", Text, primary_key=True),
    Column("game_id", Text, nullable=False),
    Column("visitor", Text, nullable=False),
    Column("invite", Text),
    Column("setup", JSON, nullable=False),
    Column("updated", Float, nullable=False),
    Index("rooms_by_visitor", "visitor", "updated"),
    Index("rooms_by_invite", "invite"),
)

positions = Table(
    "positions",
    metadata,
    Column("id", Text, primary_key=True),
    Column("game", Text, nullable=False),
    Column("position", Text, nullable=False),
)
