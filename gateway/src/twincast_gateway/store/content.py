"""What a run was asked, saw and answered. There are four kinds of row.

A `journal` row is a line of the run's journal. An `events` row tells other processes what has just
happened, and a `text` row how the answer has grown. The `outcome` row replaces both kinds when the
run pauses or ends.
"""

import json
import time
from collections.abc import Mapping
from typing import Any, Literal, TypeAlias

from sqlalchemy import Connection, Text, bindparam, delete, func, insert, select, update

from .database import BULKY_BYTES, expect_bulk
from .records import Run, read_runs
from .tables import content, runs

Kind: TypeAlias = Literal["journal", "events", "text", "outcome"]

_OF_RUN = content.c.run_id == bindparam("run")
_TEXTS = _OF_RUN & (content.c.kind == "text")
_ADD = insert(content)
_ERASE = delete(content).where(_OF_RUN)
_ERASE_ALL_BUT_JOURNAL = _ERASE.where(content.c.kind != "journal")
_ERASE_EXPIRING = _ERASE.where(content.c.expires_at.is_not(None))
_JOURNAL = select(content.c.text).where(_OF_RUN, content.c.kind == "journal").order_by(content.c.id)

# The run's row stays locked until the line is in, so the next attempt cannot miss the line.
_APPEND = (
    insert(content)
    .from_select(
        ["run_id", "kind", "text"],
        select(runs.c.id, bindparam("row_kind", type_=Text), bindparam("line", type_=Text))
        .where(
            runs.c.id == bindparam("run"),
            runs.c.attempt == bindparam("attempt"),
            runs.c.state == "running",
        )
        .with_for_update(read=True),
    )
    .execution_options(preserve_rowcount=True)
)


def add(
    connection: Connection, run_id: str, kind: Kind, text: str, expires_at: float | None = None
) -> None:
    row = {"run_id": run_id, "kind": kind, "text": text, "expires_at": expires_at}
    connection.execute(_ADD, row)


def append(connection: Connection, run: Run, kind: Kind, text: str) -> bool:
    """Adds a row, or returns False if a later attempt has taken the run over.

    That check is what keeps a tool's write from being sent twice.
    """
    expect_bulk(connection, len(text) > BULKY_BYTES)
    row = {"run": run.id, "attempt": run.attempt, "row_kind": kind, "line": text}
    return connection.execute(_APPEND, row).rowcount == 1


def append_text(connection: Connection, run: Run, text: str, *, is_whole: bool) -> None:
    """Adds a `text` row. One that holds the whole text takes the place of those before it."""
    if append(connection, run, "text", text) and is_whole:
        latest = connection.scalar(select(func.max(content.c.id)).where(_TEXTS), {"run": run.id})
        connection.execute(delete(content).where(_TEXTS, content.c.id < latest), {"run": run.id})


def mark_bulky(connection: Connection, run_id: str) -> None:
    connection.execute(update(runs).where(runs.c.id == run_id).values(is_bulky=True))


def read_journal(connection: Connection, run_id: str) -> list[str]:
    return list(connection.scalars(_JOURNAL, {"run": run_id}))


def drop_last_line(connection: Connection, run_id: str) -> None:
    last = select(func.max(content.c.id)).where(_OF_RUN, content.c.kind == "journal")
    connection.execute(
        delete(content).where(content.c.id == last.scalar_subquery()), {"run": run_id}
    )


def read_new_events(
    connection: Connection, cursors: Mapping[str, int]
) -> tuple[list[Run], dict[str, list[tuple[int, Kind, Any]]]]:
    """Each run as it stands, and its rows of events and text past its cursor."""
    listed = select(content.c.id, content.c.run_id).where(
        content.c.run_id.in_(list(cursors)), content.c.kind.in_(["events", "text"])
    )
    unseen = [row.id for row in connection.execute(listed) if row.id > cursors[row.run_id]]
    batches: dict[str, list[tuple[int, Kind, Any]]] = {}
    if unseen:
        query = select(content).where(content.c.id.in_(unseen)).order_by(content.c.id)
        for row in connection.execute(query):
            batches.setdefault(row.run_id, []).append((row.id, row.kind, json.loads(row.text)))
    return read_runs(connection, list(cursors)), batches


def erase(connection: Connection, run_id: str, *, but_journal: bool) -> None:
    connection.execute(_ERASE_ALL_BUT_JOURNAL if but_journal else _ERASE, {"run": run_id})


def erase_collected(connection: Connection, run: Run) -> None:
    """Erases a run's content, but for what the operator asked to keep, which has no expiry."""
    expect_bulk(connection, run.is_bulky)
    connection.execute(_ERASE_EXPIRING, {"run": run.id})


def erase_expired(connection: Connection) -> None:
    connection.execute(delete(content).where(content.c.expires_at < time.time()))
