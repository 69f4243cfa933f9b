"""Records who deployed what, and lets a version be retired."""

import sqlalchemy as sql
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("releases", sql.Column("retired_at", sql.Double))
    op.create_table(
        "release_changes",
        sql.Column("id", sql.BigInteger().with_variant(sql.Integer, "sqlite"), primary_key=True),
        sql.Column("at", sql.Double, nullable=False),
        sql.Column("action", sql.Text, nullable=False),
        sql.Column("workflow", sql.Text, nullable=False),
        sql.Column("version", sql.Text, nullable=False),
        sql.Column("digest", sql.Text, nullable=False),
        sql.Column("operator", sql.Text),
        sql.Column("signer", sql.Text),
        sql.Column("is_verified", sql.Boolean),
    )
    op.execute(
        "INSERT INTO release_changes (at, action, workflow, version, digest) "
        "SELECT deployed_at, 'deploy', workflow, version, digest FROM releases ORDER BY deployed_at"
    )
