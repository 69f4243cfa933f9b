"""The first tables."""

import sqlalchemy as sql
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    serial = sql.BigInteger().with_variant(sql.Integer, "sqlite")
    op.create_table(
        "releases",
        sql.Column("workflow", sql.Text, primary_key=True),
        sql.Column("version", sql.Text, primary_key=True),
        sql.Column("digest", sql.Text, nullable=False),
        sql.Column("deployed_at", sql.Double, nullable=False),
        sql.Column("replaced", sql.Text),
        sql.Column("spec", sql.Text, nullable=False),
    )
    op.create_table(
        "workflows",
        sql.Column("name", sql.Text, primary_key=True),
        sql.Column("version", sql.Text, nullable=False),
    )
    op.create_table(
        "tokens",
        sql.Column("id", sql.Text, primary_key=True),
        sql.Column("hash", sql.Text, nullable=False, unique=True),
        sql.Column("caller", sql.Text, nullable=False),
        sql.Column("workflows", sql.JSON, nullable=False),
        sql.Column("created_at", sql.Double, nullable=False),
        sql.Column("expires_at", sql.Double),
        sql.Column("revoked_at", sql.Double),
    )
    op.create_table(
        "runs",
        sql.Column("id", sql.Text, primary_key=True),
        sql.Column("workflow", sql.Text, nullable=False),
        sql.Column("version", sql.Text, nullable=False),
        sql.Column("caller", sql.Text, nullable=False),
        sql.Column("keeps_content", sql.Boolean, nullable=False),
        sql.Column("state", sql.Text, nullable=False),
        sql.Column("leg", sql.Integer, nullable=False),
        sql.Column("attempt", sql.Integer, nullable=False),
        sql.Column("crashes", sql.Integer, nullable=False),
        sql.Column("replica", sql.Text),
        sql.Column("started_at", sql.Double, nullable=False),
        sql.Column("changed_at", sql.Double, nullable=False),
        sql.Column("cancelled_at", sql.Double),
        sql.Column("summary", sql.JSON),
        sql.Index("runs_by_state", "state", "changed_at"),
        sql.Index("runs_by_caller", "caller", "state"),
        sql.Index("runs_by_caller_and_time", "caller", "started_at"),
    )
    run = sql.ForeignKey("runs.id", ondelete="CASCADE")
    op.create_table(
        "content",
        sql.Column("id", serial, primary_key=True),
        sql.Column("run_id", sql.Text, run, nullable=False),
        sql.Column("kind", sql.Text, nullable=False),
        sql.Column("expires_at", sql.Double),
        sql.Column("text", sql.Text, nullable=False),
        sql.Index("content_by_run", "run_id", "kind"),
        sql.Index("content_by_expiry", "expires_at"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "turns",
        sql.Column("id", serial, primary_key=True),
        sql.Column("conversation", sql.Text, nullable=False),
        sql.Column("run_id", sql.Text, nullable=False, unique=True),
        sql.Column("stored_at", sql.Double, nullable=False),
        sql.Column("turn", sql.JSON, nullable=False),
        sql.Index("turns_by_conversation", "conversation", "id"),
        sql.Index("turns_by_age", "stored_at"),
    )
