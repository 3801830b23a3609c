"""The tables as they are today. Changing one takes a migration."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Float,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)

REVISION = "6"

metadata = MetaData()


def game_columns() -> dict[Table, Column[str]]:
    """Returns each table whose rows belong to a game, with the column that names the game."""
    parts = {table: table.c.game_id for table in metadata.tables.values() if "game_id" in table.c}
    return parts | {games: games.c.id}


# The servers that are running on this database, and where each reaches the others. Empty with SQLite.
servers = Table(
    "servers",
    metadata,
    Column("id", Text, primary_key=True),
    Column("host", Text, nullable=False),
    Column("port", Integer, nullable=False),
    Column("beats", BigInteger, nullable=False),
)

leases = Table(
    "leases",
    metadata,
    Column("name", Text, primary_key=True),
    Column("server", Text, nullable=False),
    Column("epoch", BigInteger, nullable=False),
    Index("leases_by_server", "server", "epoch"),
)

visitors = Table(
    "visitors",
    metadata,
    Column("id", Text, primary_key=True),
    Column("nickname", Text, nullable=False),
)

# The fields of a Record, and what History shows of its main line.
games = Table(
    "games",
    metadata,
    Column("id", Text, primary_key=True),
    Column("game", Text, nullable=False),
    Column("rules_version", Integer, nullable=False),
    Column("seed", BigInteger, nullable=False),
    Column("settings", Text, nullable=False),
    Column("origin", Text, nullable=False),
    Column("visitor", Text),
    Column("guest", Text),
    Column("deleted_by", Text),
    Column("seat", Integer, nullable=False),
    Column("nicknames", JSON, nullable=False),
    Column("finished", Float),
    Column("updated", Float, nullable=False),
    Column("snapshot", JSON),
    Column("credits", JSON, nullable=False),
    Column("line_count", Integer, nullable=False),
    Column("length", Integer, nullable=False),
    Column("score", BigInteger, nullable=False),
    Column("moves", BigInteger, nullable=False),
    Column("outcome", Text),
    Column("agent_bytes", BigInteger),  # Its size if only agents moved, or else 0. Null until it is measured.
    Index("games_by_agent_bytes", "agent_bytes", "id"),
    Column("contest", Text),
    Column("sealed_until", Float),
    Index("games_by_visitor", "visitor", "updated"),
    Index("games_by_guest", "guest", "updated"),
)

lines = Table(
    "lines",
    metadata,
    Column("game_id", Text, primary_key=True),
    Column("line", Integer, primary_key=True),
    Column("parent", Integer),
    Column("fork", Integer, nullable=False),
    Column("length", Integer, nullable=False),
    Column("runs", JSON, nullable=False),
    Column("end", JSON),  # The last position. Without it, the last segment is played again.
)

# A line has rows from the segment that holds its fork onwards. The earlier ones are its parent's.
segments = Table(
    "segments",
    metadata,
    Column("game_id", Text, primary_key=True),
    Column("line", Integer, primary_key=True),
    Column("first", Integer, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)

# A row for each finished line that is ranked. Its outcome is that of the visitor's own seat.
scores = Table(
    "scores",
    metadata,
    Column("game_id", Text, primary_key=True),
    Column("line", Integer, primary_key=True),
    Column("game", Text, nullable=False),
    Column("settings", Text, nullable=False),
    Column("opponent", Text),
    Column("visitor", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("agents", JSON, nullable=False),
    Column("score", BigInteger, nullable=False),
    Column("moves", BigInteger, nullable=False),
    Column("outcome", Text, nullable=False),
    Column("finished", Float, nullable=False),
    Index("scores_by_visitor", "visitor", "game"),
)
Index(
    "scores_by_list",
    *scores.c["game", "settings", "opponent", "kind", "outcome"],
    scores.c.score.desc(),
    scores.c.moves,
    scores.c.finished,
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
    Index("rooms_by_game", "game_id"),
)

positions = Table(
    "positions",
    metadata,
    Column("id", Text, primary_key=True),
    Column("game", Text, nullable=False),
    Column("position", Text, nullable=False),
)

arena_runs = Table(
    "arena_runs",
    metadata,
    Column("id", Text, primary_key=True),
    Column("visitor", Text, nullable=False),
    Column("request", JSON, nullable=False),
    Column("started", Float, nullable=False),
    Column("running", Boolean, nullable=False),
    Column("finished", Integer, nullable=False),
    Column("total", Integer, nullable=False),
    Column("edition", Integer, nullable=False),
    Column("notice", Text),
    Column("size", BigInteger, nullable=False),
)

# A run's reports and replays.
arena_files = Table(
    "arena_files",
    metadata,
    Column("run", Text, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)

# Who is on each ladder now, as the server that plays it last said.
ladders = Table(
    "ladders", metadata, Column("game", Text, primary_key=True), Column("state", JSON, nullable=False)
)

# The weights and the checkpoint are weights files, and `size` is their bytes together.
lab_runs = Table(
    "lab_runs",
    metadata,
    Column("id", Text, primary_key=True),
    Column("visitor", Text, nullable=False),
    Column("request", JSON, nullable=False),
    Column("curve", JSON, nullable=False),
    Column("updated", Float, nullable=False),
    Column("seconds", Float, nullable=False),
    Column("running", Boolean, nullable=False),
    Column("steps", BigInteger, nullable=False),
    Column("size", BigInteger, nullable=False),
    Column("weights", LargeBinary, nullable=False),
    Column("checkpoint", LargeBinary, nullable=False),
    Index("lab_runs_by_visitor", "visitor", "updated"),
)

# Weights that were deleted keep their row, with no folded name and no data.
saved_weights = Table(
    "saved_weights",
    metadata,
    Column("id", Text, primary_key=True),
    Column("game", Text, nullable=False),
    Column("agent", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("folded_name", Text),
    Column("visitor", Text),
    Column("settings", JSON, nullable=False),
    Column("data", LargeBinary, nullable=False),
    Index("saved_weights_by_name", "game", "agent", "folded_name", unique=True),
)

host_keys = Table("host_keys", metadata, Column("digest", Text, primary_key=True))

# One content of one agent, with its latest standing.
ladder_versions = Table(
    "ladder_versions",
    metadata,
    Column("id", Text, primary_key=True),
    Column("game", Text, nullable=False),
    Column("agent", Text, nullable=False),
    Column("entered", Float, nullable=False),
    Column("standing", JSON),
    Index("ladder_versions_by_game", "game"),
)

# The outcome and the score are those of `version`. The replay is a replay file, deflated.
ladder_games = Table(
    "ladder_games",
    metadata,
    Column("id", Text, primary_key=True),
    Column("game", Text, nullable=False),
    Column("version", Text, nullable=False),
    Column("opponent", Text),
    Column("played", Float, nullable=False),
    Column("seconds", Float, nullable=False),
    Column("outcome", Text, nullable=False),
    Column("forfeit", Boolean, nullable=False),
    Column("score", Float, nullable=False),
    Column("moves", Integer, nullable=False),
    Column("replay", LargeBinary, nullable=False),
    Index("ladder_games_by_game", "game", "played"),
    Index("ladder_games_by_version", "version"),
    Index("ladder_games_by_opponent", "opponent"),
)

# The report is JSON, deflated. The fingerprint tells whether the line is still the one that was reviewed.
reviews = Table(
    "reviews",
    metadata,
    Column("game_id", Text, primary_key=True),
    Column("line", Integer, primary_key=True),
    Column("fingerprint", Text, nullable=False),
    Column("accuracies", JSON, nullable=False),
    Column("report", LargeBinary, nullable=False),
)

puzzles = Table(
    "puzzles",
    metadata,
    Column("visitor", Text, primary_key=True),
    Column("id", Text, primary_key=True),
    Column("game", Text, nullable=False),
    Column("game_id", Text),
    Column("puzzle", JSON, nullable=False),
    Column("due", Float),
    Column("solves_left", Integer, nullable=False),
    Index("puzzles_by_game", "game_id"),
)

# Daily games and challenges.
contests = Table(
    "contests",
    metadata,
    Column("id", Text, primary_key=True),
    Column("game", Text, nullable=False),
    Column("seed", BigInteger, nullable=False),
    Column("settings", JSON, nullable=False),
    Column("start", JSON, nullable=False),
    Column("ends", Float),
    Column("champion_score", BigInteger),
)

# A row outlasts its game, whose id is `replay`.
contest_results = Table(
    "contest_results",
    metadata,
    Column("contest", Text, primary_key=True),
    Column("visitor", Text, primary_key=True),
    Column("replay", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("score", BigInteger, nullable=False),
    Column("moves", BigInteger, nullable=False),
    Column("finished", Float, nullable=False),
)

identity_codes = Table(
    "identity_codes",
    metadata,
    Column("visitor", Text, primary_key=True),
    Column("digest", Text, nullable=False),
    Column("made", Float, nullable=False),
    Index("identity_codes_by_digest", "digest"),
)

identity_links = Table(
    "identity_links",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("visitor", Text, nullable=False),
    Index("identity_links_by_visitor", "visitor"),
)
