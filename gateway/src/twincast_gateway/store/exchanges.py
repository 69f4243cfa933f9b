"""What was asked and answered in the console. An exchange outlasts its run's other content.

It is for people to read again. What a model is shown of a conversation is in `conversations`, and
both name a conversation by the same digest.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, Text, case, cast, delete, func, insert, select, union, update

from twincast_runtime.host.storage import Conversation

from ..outcome import Outcome
from .conversations import name_of
from .database import BULKY_BYTES, expect_bulk
from .records import COLUMNS, Run
from .tables import exchanges, runs, turns

# The two databases share no way to search inside JSON, and both keep its text as it was written.
_HAS_UNKNOWN_WRITE = cast(runs.c.summary, Text).contains('"status": "unknown"')


class Question(NamedTuple):
    """A message to a workflow, after its guards. `text` is the JSON of `{input, files}`.

    `key` is the page's own name for the message, by which it knows that it has arrived.
    """

    session: str
    key: str
    preview: str
    text: str


class Exchange(NamedTuple):
    """A question's `text`, and what is kept of the outcome once the run has ended."""

    question: str
    answer: Outcome | None


class Listed(NamedTuple):
    """A conversation: how it starts, what any of its runs leaves open, and its latest run."""

    session: str
    title: str
    is_paused: bool
    has_unknown_write: bool
    latest: Run


class Place(NamedTuple):
    """The conversation of a run. Only the console's exchanges say what its session is."""

    conversation: str
    session: str | None


def add(connection: Connection, run: Run, question: Question) -> None:
    row = {
        "run_id": run.id,
        "conversation": name_of(Conversation(run.workflow, run.caller, question.session)),
        "caller": run.caller,
        "workflow": run.workflow,
        "session": question.session,
        "key": question.key,
        "asked_at": run.started_at,
        "preview": question.preview,
        "question": question.text,
    }
    connection.execute(insert(exchanges), row)


def keep_answer(connection: Connection, run_id: str, answer: Outcome) -> None:
    expect_bulk(connection, answer.size > BULKY_BYTES)
    change = update(exchanges).where(exchanges.c.run_id == run_id)
    connection.execute(change.values(answer=answer.text))


def read(connection: Connection, run: Run) -> Exchange | None:
    """Of another client's run, there is only the turn that its workflow has stored, if any."""
    expect_bulk(connection, run.is_bulky)
    if run.has_exchange:
        query = select(exchanges.c.question, exchanges.c.answer)
        row = connection.execute(query.where(exchanges.c.run_id == run.id)).first()
        return row and Exchange(row.question, row.answer and Outcome(row.answer))
    turn = connection.scalar(select(turns.c.turn).where(turns.c.run_id == run.id))
    if turn is None:
        return None
    result = {"stop_reason": "completed", "final_output": turn["output"], "error": None}
    return Exchange(json.dumps({"input": turn["input"], "files": []}), Outcome.of(result, []))


def place_of(connection: Connection, run_id: str) -> Place | None:
    query = select(exchanges.c.conversation, exchanges.c.session)
    if row := connection.execute(query.where(exchanges.c.run_id == run_id)).first():
        return Place(*row)
    stored = connection.scalar(select(turns.c.conversation).where(turns.c.run_id == run_id))
    return stored and Place(stored, None)


def runs_in(
    connection: Connection, conversation: str, limit: int | None = None
) -> list[tuple[Run, str | None]]:
    """The conversation's runs from every client, the newest first, each with its message's key."""
    ids = union(
        select(exchanges.c.run_id).where(exchanges.c.conversation == conversation),
        select(turns.c.run_id).where(turns.c.conversation == conversation),
    )
    query = select(*COLUMNS, exchanges.c.key).outerjoin_from(runs, exchanges)
    query = query.where(runs.c.id.in_(ids)).order_by(runs.c.started_at.desc()).limit(limit)
    return [(Run(*row[:-1]), row[-1]) for row in connection.execute(query)]


def list_conversations(
    connection: Connection, caller: str, workflows: Sequence[str], limit: int, before: float | None
) -> list[Listed]:
    """The caller's conversations, the one with the latest message first."""
    ends = (
        select(
            func.min(exchanges.c.id).label("first"),
            func.max(exchanges.c.id).label("last"),
            func.count(case((runs.c.state == "paused", 1))).label("paused"),
            func.count(case((_HAS_UNKNOWN_WRITE, 1))).label("unknown"),
        )
        .join_from(exchanges, runs)
        .where(exchanges.c.caller == caller, exchanges.c.workflow.in_(workflows))
        .group_by(exchanges.c.conversation)
        .subquery()
    )
    first, last = exchanges.alias(), exchanges.alias()
    query = (
        select(first.c.session, first.c.preview, ends.c.paused, ends.c.unknown, *COLUMNS)
        .join_from(ends, first, first.c.id == ends.c.first)
        .join(last, last.c.id == ends.c.last)
        .join(runs, runs.c.id == last.c.run_id)
    )
    if before is not None:
        query = query.where(runs.c.started_at < before)
    rows = connection.execute(query.order_by(runs.c.started_at.desc()).limit(limit))
    return [Listed(row[0], row[1], row[2] > 0, row[3] > 0, Run(*row[4:])) for row in rows]


def previews(connection: Connection, run_ids: Sequence[str]) -> dict[str, str]:
    query = select(exchanges.c.run_id, exchanges.c.preview).where(exchanges.c.run_id.in_(run_ids))
    return {row.run_id: row.preview for row in connection.execute(query)}


def forget(connection: Connection, conversation: str) -> None:
    connection.execute(delete(exchanges).where(exchanges.c.conversation == conversation))


def forget_before(connection: Connection, moment: float) -> None:
    connection.execute(delete(exchanges).where(exchanges.c.asked_at < moment))
