"""Reviews, puzzles, daily games and challenges are stored, and so are the codes that carry an identity."""

import sqlalchemy as sa
from alembic import op

revision = "6"
down_revision = "5"


def upgrade() -> None:
    op.add_column("games", sa.Column("contest", sa.Text))
    op.add_column("games", sa.Column("sealed_until", sa.Float))
    op.create_table(
        "reviews",
        sa.Column("game_id", sa.Text, primary_key=True),
        sa.Column("line", sa.Integer, primary_key=True),
        sa.Column("fingerprint", sa.Text, nullable=False),
        sa.Column("accuracies", sa.JSON, nullable=False),
        sa.Column("report", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "puzzles",
        *(sa.Column(name, sa.Text, primary_key=True) for name in ("visitor", "id")),
        sa.Column("game", sa.Text, nullable=False),
        sa.Column("game_id", sa.Text),
        sa.Column("puzzle", sa.JSON, nullable=False),
        sa.Column("due", sa.Float),
        sa.Column("solves_left", sa.Integer, nullable=False),
    )
    op.create_index("puzzles_by_game", "puzzles", ["game_id"])
    op.create_table(
        "contests",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("game", sa.Text, nullable=False),
        sa.Column("seed", sa.BigInteger, nullable=False),
        *(sa.Column(name, sa.JSON, nullable=False) for name in ("settings", "start")),
        sa.Column("ends", sa.Float),
        sa.Column("champion_score", sa.BigInteger),
    )
    op.create_table(
        "contest_results",
        *(sa.Column(name, sa.Text, primary_key=True) for name in ("contest", "visitor")),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("replay", "kind")),
        *(sa.Column(name, sa.BigInteger, nullable=False) for name in ("score", "moves")),
        sa.Column("finished", sa.Float, nullable=False),
    )
    op.create_table(
        "identity_codes",
        sa.Column("visitor", sa.Text, primary_key=True),
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("made", sa.Float, nullable=False),
    )
    op.create_index("identity_codes_by_digest", "identity_codes", ["digest"])
    op.create_table(
        "identity_links",
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("visitor", sa.Text, nullable=False),
    )
    op.create_index("identity_links_by_visitor", "identity_links", ["visitor"])
