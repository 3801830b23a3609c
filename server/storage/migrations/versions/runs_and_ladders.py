"""Arena runs are stored, and so are the ladders' versions and games."""

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"


def upgrade() -> None:
    op.create_table(
        "arena_runs",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("visitor", sa.Text, nullable=False),
        sa.Column("request", sa.JSON, nullable=False),
        sa.Column("started", sa.Float, nullable=False),
        sa.Column("running", sa.Boolean, nullable=False),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("finished", "total", "edition")),
        sa.Column("notice", sa.Text),
        sa.Column("size", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "ladder_versions",
        sa.Column("id", sa.Text, primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("game", "agent")),
        sa.Column("entered", sa.Float, nullable=False),
        sa.Column("standing", sa.JSON),
    )
    op.create_index("ladder_versions_by_game", "ladder_versions", ["game"])
    op.create_table(
        "ladder_games",
        sa.Column("id", sa.Text, primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("game", "version", "outcome")),
        sa.Column("opponent", sa.Text),
        *(sa.Column(name, sa.Float, nullable=False) for name in ("played", "seconds", "score")),
        sa.Column("forfeit", sa.Boolean, nullable=False),
        sa.Column("moves", sa.Integer, nullable=False),
        sa.Column("replay", sa.LargeBinary, nullable=False),
    )
    op.create_index("ladder_games_by_game", "ladder_games", ["game", "played"])
    op.create_index("ladder_games_by_version", "ladder_games", ["version"])
    op.create_index("ladder_games_by_opponent", "ladder_games", ["opponent"])
