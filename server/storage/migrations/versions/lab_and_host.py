"""The lab's runs and saved weights are stored, and so are the keys of the servers that share a database."""

import sqlalchemy as sa
from alembic import op

revision = "5"
down_revision = "4"


def upgrade() -> None:
    op.create_table(
        "lab_runs",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("visitor", sa.Text, nullable=False),
        *(sa.Column(name, sa.JSON, nullable=False) for name in ("request", "curve")),
        *(sa.Column(name, sa.Float, nullable=False) for name in ("updated", "seconds")),
        sa.Column("running", sa.Boolean, nullable=False),
        *(sa.Column(name, sa.BigInteger, nullable=False) for name in ("steps", "size")),
        *(sa.Column(name, sa.LargeBinary, nullable=False) for name in ("weights", "checkpoint")),
    )
    op.create_index("lab_runs_by_visitor", "lab_runs", ["visitor", "updated"])
    op.create_table(
        "saved_weights",
        sa.Column("id", sa.Text, primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("game", "agent", "name")),
        *(sa.Column(name, sa.Text) for name in ("folded_name", "visitor")),
        sa.Column("settings", sa.JSON, nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    op.create_index("saved_weights_by_name", "saved_weights", ["game", "agent", "folded_name"], unique=True)
    op.create_table("host_keys", sa.Column("digest", sa.Text, primary_key=True))
