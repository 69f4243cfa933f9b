"""Keeps the interpreters that deployed packages carry, each once."""

import sqlalchemy as sql
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    column = sql.Column("interpreters", sql.JSON, nullable=False, server_default="{}")
    op.add_column("releases", column)
    op.create_table(
        "interpreter_files",
        sql.Column("digest", sql.Text, primary_key=True),
        sql.Column("name", sql.Text, primary_key=True),
        sql.Column("content", sql.LargeBinary, nullable=False),
    )
