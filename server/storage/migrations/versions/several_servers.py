"""Servers and leases get tables, arena runs' files and the ladders' state move in, and scores an index."""

import sqlalchemy as sa
from alembic import context, op

revision = "4"
down_revision = "3"


def upgrade() -> None:
    op.create_table(
        "servers",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("host", sa.Text, nullable=False),
        sa.Column("port", sa.Integer, nullable=False),
        sa.Column("beats", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "leases",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("server", sa.Text, nullable=False),
        sa.Column("epoch", sa.BigInteger, nullable=False),
    )
    op.create_index("leases_by_server", "leases", ["server", "epoch"])
    op.create_table(
        "ladders", sa.Column("game", sa.Text, primary_key=True), sa.Column("state", sa.JSON, nullable=False)
    )
    op.add_column("games", sa.Column("agent_bytes", sa.BigInteger))
    op.create_index("games_by_agent_bytes", "games", ["agent_bytes", "id"])
    op.drop_index("scores_by_game")
    lists = ["game", "settings", "opponent", "kind", "outcome"]
    op.create_index("scores_by_list", "scores", [*lists, sa.desc(sa.column("score")), "moves", "finished"])
    _move_arena_files_in()


def _move_arena_files_in() -> None:
    files = op.create_table(
        "arena_files",
        *(sa.Column(name, sa.Text, primary_key=True) for name in ("run", "name")),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    connection, data = op.get_bind(), context.config.attributes["folder"]
    for run in connection.scalars(sa.text("SELECT id FROM arena_runs")).all() if data else ():
        folder = data / "arena" / run
        for path in folder.glob("*/*"):
            name = path.relative_to(folder).as_posix()
            connection.execute(files.insert(), {"run": run, "name": name, "data": path.read_bytes()})
