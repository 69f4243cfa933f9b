"""The schema as the newest migration leaves it. Times are seconds since 1970."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    false,
)

REVISION = "0005"

schema = MetaData()

# SQLite counts by itself only in a column that is declared INTEGER.
_SERIAL = BigInteger().with_variant(Integer, "sqlite")

releases = Table(
    "releases",
    schema,
    Column("workflow", Text, primary_key=True),
    Column("version", Text, primary_key=True),
    Column("digest", Text, nullable=False),
    Column("deployed_at", Double, nullable=False),
    Column("replaced", Text),
    Column("spec", Text, nullable=False),
    Column("interpreters", JSON, nullable=False, server_default="{}"),
    Column("retired_at", Double),
)

release_changes = Table(
    "release_changes",
    schema,
    Column("id", _SERIAL, primary_key=True),
    Column("at", Double, nullable=False),
    Column("action", Text, nullable=False),
    Column("workflow", Text, nullable=False),
    Column("version", Text, nullable=False),
    Column("digest", Text, nullable=False),
    Column("operator", Text),
    Column("signer", Text),
    Column("is_verified", Boolean),
)

interpreter_files = Table(
    "interpreter_files",
    schema,
    Column("digest", Text, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("content", LargeBinary, nullable=False),
)

workflows = Table(
    "workflows",
    schema,
    Column("name", Text, primary_key=True),
    Column("version", Text, nullable=False),
)

tokens = Table(
    "tokens",
    schema,
    Column("id", Text, primary_key=True),
    Column("hash", Text, nullable=False, unique=True),
    Column("caller", Text, nullable=False),
    Column("workflows", JSON, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("expires_at", Double),
    Column("revoked_at", Double),
)

runs = Table(
    "runs",
    schema,
    Column("id", Text, primary_key=True),
    Column("workflow", Text, nullable=False),
    Column("version", Text, nullable=False),
    Column("caller", Text, nullable=False),
    Column("keeps_content", Boolean, nullable=False),
    Column("state", Text, nullable=False),
    Column("leg", Integer, nullable=False),
    Column("attempt", Integer, nullable=False),
    Column("crashes", Integer, nullable=False),
    Column("replica", Text),
    Column("started_at", Double, nullable=False),
    Column("changed_at", Double, nullable=False),
    Column("cancelled_at", Double),
    Column("summary", JSON(none_as_null=True)),
    Column("is_bulky", Boolean, nullable=False, server_default=false()),
    Column("has_exchange", Boolean, nullable=False, server_default=false()),
    Column("decisions", JSON(none_as_null=True)),
    Index("runs_by_state", "state", "changed_at"),
    Index("runs_by_caller", "caller", "state"),
    Index("runs_by_caller_and_time", "caller", "started_at"),
)

content = Table(
    "content",
    schema,
    Column("id", _SERIAL, primary_key=True),
    Column("run_id", Text, ForeignKey("runs.id", ondelete="CASCADE"), nullable=False),
    Column("kind", Text, nullable=False),
    Column("expires_at", Double),
    Column("text", Text, nullable=False),
    Index("content_by_run", "run_id", "kind"),
    Index("content_by_expiry", "expires_at"),
    sqlite_autoincrement=True,
)

turns = Table(
    "turns",
    schema,
    Column("id", _SERIAL, primary_key=True),
    Column("conversation", Text, nullable=False),
    Column("run_id", Text, nullable=False, unique=True),
    Column("stored_at", Double, nullable=False),
    Column("turn", JSON, nullable=False),
    Index("turns_by_conversation", "conversation", "id"),
    Index("turns_by_age", "stored_at"),
)

exchanges = Table(
    "exchanges",
    schema,
    Column("id", _SERIAL, primary_key=True),
    Column("run_id", Text, ForeignKey("runs.id", ondelete="CASCADE"), nullable=False, unique=True),
    Column("conversation", Text, nullable=False),
    Column("caller", Text, nullable=False),
    Column("workflow", Text, nullable=False),
    Column("session", Text, nullable=False),
    Column("key", Text, nullable=False),
    Column("asked_at", Double, nullable=False),
    Column("preview", Text, nullable=False),
    Column("question", Text, nullable=False),
    Column("answer", Text),
    Index("exchanges_by_conversation", "conversation", "id"),
    Index("exchanges_by_caller", "caller", "conversation"),
    Index("exchanges_by_age", "asked_at"),
)
