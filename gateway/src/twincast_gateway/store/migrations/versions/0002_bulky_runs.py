"""Marks the runs whose content is large."""

import sqlalchemy as sql
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    column = sql.Column("is_bulky", sql.Boolean, nullable=False, server_default=sql.false())
    op.add_column("runs", column)
