"""Keeps what is asked and answered in the console, and how each paused call was answered."""

import sqlalchemy as sql
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column(
        "runs", sql.Column("has_exchange", sql.Boolean, nullable=False, server_default=sql.false())
    )
    op.add_column("runs", sql.Column("decisions", sql.JSON))
    of_run = sql.ForeignKey("runs.id", ondelete="CASCADE")
    op.create_table(
        "exchanges",
        sql.Column("id", sql.BigInteger().with_variant(sql.Integer, "sqlite"), primary_key=True),
        sql.Column("run_id", sql.Text, of_run, nullable=False, unique=True),
        sql.Column("conversation", sql.Text, nullable=False),
        sql.Column("caller", sql.Text, nullable=False),
        sql.Column("workflow", sql.Text, nullable=False),
        sql.Column("session", sql.Text, nullable=False),
        sql.Column("key", sql.Text, nullable=False),
        sql.Column("asked_at", sql.Double, nullable=False),
        sql.Column("preview", sql.Text, nullable=False),
        sql.Column("question", sql.Text, nullable=False),
        sql.Column("answer", sql.Text),
    )
    op.create_index("exchanges_by_conversation", "exchanges", ["conversation", "id"])
    op.create_index("exchanges_by_caller", "exchanges", ["caller", "conversation"])
    op.create_index("exchanges_by_age", "exchanges", ["asked_at"])
