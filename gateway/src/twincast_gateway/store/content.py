"""What a run was asked, saw and answered. There are four kinds of row.

A `journal` row is a line of the run's journal. An `events` row tells other processes what has just
happened, and a `text` row how the answer has grown. The `outcome` row replaces both kinds when the
run pauses or ends.
"""

import json
import time
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

from sqlalchemy import Connection, Text, bindparam, delete, func, insert, select, update

from .database import BULKY_BYTES, change_each, expect_bulk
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
_FIRST_LINES = select(content.c.run_id, content.c.text).where(
    content.c.run_id.in_(bindparam("runs")), content.c.kind == "journal"
)
_IS_OWN = (
    (runs.c.id == bindparam("run"))
    & (runs.c.attempt == bindparam("attempt"))
    & (runs.c.state == "running")
)
_ERASE_OLD_TEXTS = delete(content).where(
    _TEXTS,
    content.c.id < select(func.max(content.c.id)).where(_TEXTS).scalar_subquery(),
    select(runs.c.id).where(_IS_OWN).exists(),
)

# The run's row stays locked until the line is in, so the next attempt cannot miss the line.
_APPEND = (
    insert(content)
    .from_select(
        ["run_id", "kind", "text"],
        select(runs.c.id, bindparam("row_kind", type_=Text), bindparam("line", type_=Text))
        .where(_IS_OWN)
        .with_for_update(read=True),
    )
    .execution_options(preserve_rowcount=True)
)


class Addition(NamedTuple):
    """A row of a run's content."""

    run: Run
    kind: Kind
    text: str
    expires_at: float | None = None


def add(connection: Connection, additions: Sequence[Addition]) -> None:
    rows = [
        {"run_id": run.id, "kind": kind, "text": text, "expires_at": expires_at}
        for run, kind, text, expires_at in additions
    ]
    connection.execute(_ADD, rows)


def append(connection: Connection, additions: Sequence[Addition]) -> list[bool]:
    """Adds each row, or gives False for one whose run a later attempt has taken over.

    That check is what keeps a tool's write from being sent twice.
    """
    expect_bulk(connection, sum(len(each.text) for each in additions) > BULKY_BYTES)
    return [change_each(connection, _APPEND, _rows_of(additions))] * len(additions)


def publish(connection: Connection, additions: Sequence[Addition], renewed: Sequence[Run]) -> None:
    """Adds the `events` and `text` rows of attempts that are still their runs' latest.

    The new `text` row of a `renewed` run holds its whole text, and replaces those before it.
    """
    connection.execute(_APPEND, sorted(_rows_of(additions), key=lambda row: row["run"]))
    if renewed:
        connection.execute(
            _ERASE_OLD_TEXTS, [{"run": each.id, "attempt": each.attempt} for each in renewed]
        )


def mark_bulky(connection: Connection, run_id: str) -> None:
    connection.execute(update(runs).where(runs.c.id == run_id).values(is_bulky=True))


def read_journal(connection: Connection, run_id: str) -> list[str]:
    return list(connection.scalars(_JOURNAL, {"run": run_id}))


def read_first_lines(connection: Connection, run_ids: Sequence[str]) -> dict[str, str]:
    """The journal of each run that has only just been accepted."""
    return {row.run_id: row.text for row in connection.execute(_FIRST_LINES, {"runs": run_ids})}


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


def erase(connection: Connection, run_ids: Sequence[str], *, but_journal: bool) -> None:
    if run_ids:
        change = _ERASE_ALL_BUT_JOURNAL if but_journal else _ERASE
        connection.execute(change, [{"run": run_id} for run_id in run_ids])


def erase_collected(connection: Connection, collected: Sequence[Run]) -> Sequence[Run]:
    """Erases the runs' content, but for what the operator asked to keep, which has no expiry."""
    expect_bulk(connection, any(run.is_bulky for run in collected))
    if collected:
        connection.execute(_ERASE_EXPIRING, [{"run": run.id} for run in collected])
    return collected


def erase_expired(connection: Connection) -> None:
    connection.execute(delete(content).where(content.c.expires_at < time.time()))


def _rows_of(additions: Sequence[Addition]) -> list[dict[str, Any]]:
    return [
        {"run": run.id, "attempt": run.attempt, "row_kind": kind, "line": text}
        for run, kind, text, _ in additions
    ]
