"""The first tables."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "visitors", sa.Column("id", sa.Text, primary_key=True), sa.Column("nickname", sa.Text, nullable=False)
    )
    op.create_table(
        "games",
        sa.Column("id", sa.Text, primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("game", "start", "settings", "kind")),
        *(sa.Column(name, sa.Text) for name in ("visitor", "guest", "opponent", "nickname", "outcome")),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("rules_version", "seat")),
        *(sa.Column(name, sa.BigInteger, nullable=False) for name in ("seed", "score", "moves")),
        sa.Column("conduct", sa.JSON, nullable=False),
        sa.Column("ranked", sa.Boolean, nullable=False),
        sa.Column("finished", sa.Float),
    )
    op.create_index("games_by_visitor", "games", ["visitor", "finished"])
    op.create_index("games_by_guest", "games", ["guest", "finished"])
    op.create_index("games_by_score", "games", ["game", "ranked", "score"])
    op.create_table(
        "chunks",
        sa.Column("game_id", sa.Text, primary_key=True),
        sa.Column("first", sa.Integer, primary_key=True),
        sa.Column("size", sa.Integer, nullable=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("actions", "movers")),
    )
    op.create_table(
        "rooms",
        sa.Column("id", sa.Text, primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("game_id", "visitor")),
        sa.Column("invite", sa.Text),
        sa.Column("setup", sa.JSON, nullable=False),
        sa.Column("updated", sa.Float, nullable=False),
    )
    op.create_index("rooms_by_visitor", "rooms", ["visitor", "updated"])
    op.create_index("rooms_by_invite", "rooms", ["invite"])
    op.create_table(
        "positions",
        sa.Column("id", sa.Text, primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("game", "position")),
    )
