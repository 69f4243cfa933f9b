"""Reads runs. A run's record holds no content, and stays after the content is erased."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

from sqlalchemy import Connection, and_, select

from ..logs import timestamp
from ..outcome import Outcome, warning
from .database import expect_bulk
from .tables import content, runs

State: TypeAlias = Literal["queued", "running", "paused", "finished"]


class Run(NamedTuple):
    """A run as the database has it.

    A `leg` lasts from the start or an approval to the next pause or the end.

    Each time that a process takes the run up is an `attempt`, and only the latest may write.
    `crashes` counts the attempts of this leg that neither settled it nor put it back.
    `outcome` is content. A run `is_bulky` once it has had much content.

    A run that the console started `has_exchange`. `decisions` says, by the number of the leg that
    paused, whether its call was approved.
    """

    id: str
    workflow: str
    version: str
    caller: str
    keeps_content: bool
    started_at: float
    changed_at: float
    state: State = "queued"
    leg: int = 1
    attempt: int = 0
    crashes: int = 0
    replica: str | None = None
    cancelled_at: float | None = None
    summary: dict[str, Any] | None = None
    is_bulky: bool = False
    has_exchange: bool = False
    decisions: dict[str, bool] | None = None
    outcome: Outcome | None = None

    @property
    def is_settled(self) -> bool:
        return self.state in ("paused", "finished")

    def record(self) -> dict[str, Any]:
        """What callers, the operator and the log may see of it, with no content."""
        summary = self.summary if self.summary and self.is_settled else {}
        said = warning(summary.get("tools_used", []))
        return {
            "run_id": self.id,
            "workflow": self.workflow,
            "version": self.version,
            "caller": self.caller,
            "state": self.state,
            "started_at": timestamp(self.started_at),
            "finished_at": timestamp(self.changed_at) if self.state == "finished" else None,
            "stop_reason": None,
            **summary,
            **({"warning": said} if said else {}),
        }


COLUMNS = runs.c[Run._fields[:-1]]

# One statement, so that a state and its outcome are of the same moment.
_WITH_OUTCOME = select(*COLUMNS, content.c.text).outerjoin_from(
    runs, content, and_(content.c.run_id == runs.c.id, content.c.kind == "outcome")
)


def check_bulk(connection: Connection, ids: Sequence[str]) -> None:
    """Comes before any use of the content of runs that are known only by their ids."""
    if connection.dialect.name == "sqlite":
        bulky = select(runs.c.id).where(runs.c.id.in_(ids), runs.c.is_bulky).limit(1)
        expect_bulk(connection, connection.scalar(bulky) is not None)


def exists(connection: Connection, run_id: str) -> bool:
    return connection.scalar(select(runs.c.id).where(runs.c.id == run_id)) is not None


def read_runs(connection: Connection, ids: Sequence[str]) -> list[Run]:
    check_bulk(connection, ids)
    rows = connection.execute(_WITH_OUTCOME.where(runs.c.id.in_(ids)))
    return [_with_outcome(row) for row in rows]


def list_runs(
    connection: Connection,
    limit: int,
    *,
    caller: str | None = None,
    workflows: Sequence[str] | None = None,
    state: str | None = None,
    before: float | None = None,
) -> list[Run]:
    """The runs that match, the newest first and without their content."""
    query = select(*COLUMNS).order_by(runs.c.started_at.desc()).limit(limit)
    if caller is not None:
        query = query.where(runs.c.caller == caller)
    if workflows is not None:
        query = query.where(runs.c.workflow.in_(workflows))
    if state is not None:
        query = query.where(runs.c.state == state)
    if before is not None:
        query = query.where(runs.c.started_at < before)
    return [Run(*row) for row in connection.execute(query)]


def queued_before(connection: Connection, moment: float, limit: int) -> list[Run]:
    query = select(*COLUMNS).where(runs.c.state == "queued", runs.c.changed_at < moment)
    return [Run(*row) for row in connection.execute(query.order_by(runs.c.changed_at).limit(limit))]


def being_cancelled(connection: Connection) -> list[str]:
    query = select(runs.c.id).where(runs.c.state == "running", runs.c.cancelled_at.is_not(None))
    return list(connection.scalars(query))


def _with_outcome(row: Sequence[Any]) -> Run:
    return Run(*row[:-1])._replace(outcome=None if row[-1] is None else Outcome(row[-1]))
