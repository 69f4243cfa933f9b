"""Every change of a run's state. Each is one conditional update, so a race has one winner.

    accept ─► queued ─ claim ─► running ─ settle ─► finished
               ▲  ▲── release ──┘  │
               └── answer ── paused ◄┘ settle

`abort` ends a run from any state. `take_back_answer` pauses one again that could not go on.
"""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    bindparam,
    case,
    delete,
    func,
    insert,
    literal,
    select,
    update,
)

from twincast_runtime.host.storage import Entry
from twincast_runtime.values.json import canonical

from ..outcome import Outcome, summarize, with_warning
from ..refusal import Refusal
from . import content, conversations, exchanges, journals
from .content import Addition
from .database import BULKY_BYTES, change_each, expect_bulk, lock
from .records import COLUMNS, Run, exists, read_runs
from .releases import IS_RETIRED, is_retired
from .tables import releases, runs

# How long a caller can read why a run was aborted.
_NOTICE_SECONDS = 86_400

# Not `in_`, for which SQLAlchemy rewrites the statement at each execution.
_IS_ACTIVE = (runs.c.state == "queued") | (runs.c.state == "running")
_IS_UNFINISHED = _IS_ACTIVE | (runs.c.state == "paused")
_COUNT_ACTIVE = select(func.count()).where(runs.c.caller == bindparam("caller"), _IS_ACTIVE)
_GIVEN = (
    "workflow",
    "version",
    "caller",
    "keeps_content",
    "started_at",
    "changed_at",
    "is_bulky",
    "has_exchange",
)
_SETTLED = ("state", "changed_at", "summary", "is_bulky")
_NEW_RUN = {
    "id": bindparam("run", type_=runs.c.id.type),
    **{name: bindparam(name, type_=runs.c[name].type) for name in _GIVEN},
    **{name: literal(Run._field_defaults[name]) for name in ("state", "leg", "attempt", "crashes")},
}
_ADMIT = (
    insert(runs)
    .from_select(
        list(_NEW_RUN),
        select(*_NEW_RUN.values()).where(
            ~IS_RETIRED,
            ~select(runs.c.id).where(runs.c.id == bindparam("run")).exists(),
            _COUNT_ACTIVE.scalar_subquery() < bindparam("most_active"),
        ),
    )
    .execution_options(preserve_rowcount=True)
)
_CHANGE = update(runs).where(runs.c.id == bindparam("run"))
_CHANGE_OWN = _CHANGE.where(runs.c.attempt == bindparam("own"), runs.c.state == "running")
_CLAIM = (
    _CHANGE.where(
        runs.c.leg == bindparam("own"),
        (runs.c.state == "queued") | (runs.c.state == bindparam("also")),
    )
    .values(
        state="running",
        attempt=runs.c.attempt + 1,
        crashes=runs.c.crashes + case((runs.c.state == "running", 1), else_=0),
    )
    .returning(*COLUMNS)
)
_CLAIM_NEW = (
    update(runs)
    .where(runs.c.id.in_(bindparam("ids")), runs.c.state == "queued")
    .where(runs.c.attempt == 0, ~runs.c.is_bulky)
    .values(state="running", attempt=1)
    .returning(*COLUMNS)
)


class Arrival(NamedTuple):
    """A new run, its journal's first line, and how many runs its caller may have under way."""

    run: Run
    first_line: str
    most_active: int
    question: exchanges.Question | None


class Ending(NamedTuple):
    """How an attempt paused or ended. `lasting` is what the run's exchange keeps of the outcome."""

    run: Run
    summary: dict[str, Any]
    outcome: Outcome
    answer_seconds: float
    lasting: Outcome | None = None

    @property
    def is_bulky(self) -> bool:
        return self.run.is_bulky or self.outcome.size > BULKY_BYTES


def accept(connection: Connection, arrivals: Sequence[Arrival]) -> list[bool]:
    """Queues each run, or gives False for one that has been accepted already."""
    expect_bulk(connection, any(each.run.is_bulky for each in arrivals))
    _lock_runs_of(connection, *{each.run.caller for each in arrivals})
    rows = [
        {"run": run.id, "most_active": most, **{name: getattr(run, name) for name in _GIVEN}}
        for run, _, most, _ in arrivals
    ]
    if not change_each(connection, _ADMIT, rows):
        ((run, _, most_active, _),) = arrivals
        if exists(connection, run.id):
            return [False]
        if is_retired(connection, run.workflow, run.version):
            retired = f"{run.workflow} {run.version} is retired, and takes no new runs."
            raise Refusal("retired", f"{retired} Use another version, or ask the operator.")
        raise _too_many_runs(most_active)
    for each in arrivals:
        if each.question is not None:
            exchanges.add(connection, each.run, each.question)
    content.add(connection, [Addition(each.run, "journal", each.first_line) for each in arrivals])
    return [True] * len(arrivals)


def claim_new(
    connection: Connection, claims: Sequence[tuple[str, str | None]]
) -> list[tuple[Run, list[str]] | None]:
    """Like `claim`, for runs' first attempts. Each has the run's id and this process's replica.

    It gives None for a run that is bulky or has had an attempt, which only `claim` can take.
    """
    change = {
        "ids": [run_id for run_id, _ in claims],
        "replica": claims[0][1],
        "changed_at": time.time(),
    }
    claimed = {row.id: Run(*row) for row in connection.execute(_CLAIM_NEW, change)}
    lines = content.read_first_lines(connection, list(claimed))
    # Of two claims to one run, the first has it.
    return [
        (claimed.pop(run_id), [lines[run_id]]) if run_id in claimed else None
        for run_id, _ in claims
    ]


def claim(
    connection: Connection,
    run_id: str,
    leg: int,
    again: bool,
    replica: str | None,
    too_many_crashes: int,
) -> tuple[Run, list[str]] | None:
    """Begins an attempt, and returns the run and its journal.

    Only a retry, `again`, takes a run from another attempt, and that counts as a crash. With too
    many of those, the run is returned as queued.
    """
    change = {
        "run": run_id,
        "own": leg,
        "also": "running" if again else "queued",
        "replica": replica,
        "changed_at": time.time(),
    }
    row = connection.execute(_CLAIM, change).first()
    if row is None:
        return None
    run = Run(*row)
    if run.crashes >= too_many_crashes:
        release(connection, run)
        return run._replace(state="queued"), []
    expect_bulk(connection, run.is_bulky)
    return run, content.read_journal(connection, run_id)


def release(connection: Connection, run: Run) -> None:
    """Puts a run back in the queue, unless a later attempt has taken it over."""
    change = {"run": run.id, "own": run.attempt, "state": "queued", "changed_at": time.time()}
    connection.execute(_CHANGE_OWN, change)


def release_orphans(connection: Connection, replica: str) -> int:
    """Queues again what a starting replica was running when it died, and returns how many."""
    change = update(runs).where(runs.c.state == "running", runs.c.replica == replica)
    return connection.execute(change.values(state="queued", crashes=runs.c.crashes + 1)).rowcount


def settle(connection: Connection, endings: Sequence[Ending]) -> Sequence[Run | None]:
    """Pauses or ends each run. Gives None for one that is no longer that attempt's."""
    expect_bulk(connection, any(each.is_bulky for each in endings))
    now = time.time()
    settled = [_settled(each, now) for each in endings]
    rows = [
        {"run": run.id, "own": run.attempt, **{name: getattr(run, name) for name in _SETTLED}}
        for run in settled
    ]
    if not change_each(connection, _CHANGE_OWN, rows):
        return [None]
    for keeps in (True, False):
        ids = [run.id for run in settled if _keeps_journal(run) == keeps]
        content.erase(connection, ids, but_journal=keeps)
    outcomes = []
    for run, ending in zip(settled, endings, strict=True):
        expiry = None if _keeps_journal(run) else now + ending.answer_seconds
        outcomes.append(Addition(run, "outcome", ending.outcome.text, expiry))
        if ending.lasting is not None:
            exchanges.keep_answer(connection, run.id, ending.lasting)
    content.add(connection, outcomes)
    return settled


def answer(connection: Connection, run: Run, leg: int, approved: bool, most_active: int) -> Run:
    """Queues a paused run with its approval or denial.

    The answer enters the journal here, so that no retry can apply it to a later question.
    """
    expect_bulk(connection, run.is_bulky)
    _lock_runs_of(connection, run.caller)
    earlier = connection.scalar(select(runs.c.decisions).where(runs.c.id == run.id)) or {}
    if str(leg) in earlier:
        decision = "approved" if earlier[str(leg)] else "denied"
        raise Refusal("not_paused", f"That call of run {run.id} was already {decision}.")
    if connection.execute(_COUNT_ACTIVE, {"caller": run.caller}).scalar_one() >= most_active:
        raise _too_many_runs(most_active)
    change = _CHANGE.where(runs.c.state == "paused", runs.c.leg == leg).values(
        state="queued",
        leg=runs.c.leg + 1,
        crashes=0,
        changed_at=time.time(),
        decisions={**earlier, str(leg): approved},
    )
    row = connection.execute(change.returning(*COLUMNS), {"run": run.id}).first()
    if row is None:
        raise Refusal("not_paused", f"Run {run.id} is not waiting for that answer, so it is void.")
    queued = Run(*row)
    question = journals.pending_question(content.read_journal(connection, run.id))
    step, kind, request = question["step"], question["kind"], question["request"]
    entry = Entry(
        type="effect", step=step, kind=kind, request=request, reply={"approved": approved}
    )
    content.erase(connection, [run.id], but_journal=True)
    content.add(connection, [Addition(run, "journal", canonical(entry))])
    return queued


def take_back_answer(connection: Connection, run: Run, cause: str) -> Run | None:
    """Pauses a running run at its last question again, if nothing has happened since the answer."""
    expect_bulk(connection, run.is_bulky)
    decisions = {leg: each for leg, each in (run.decisions or {}).items() if int(leg) < run.leg - 1}
    lines = content.read_journal(connection, run.id)
    if run.summary is None or not lines or not journals.is_answer(lines[-1]):
        return None
    change = _CHANGE_OWN.where(runs.c.cancelled_at.is_(None)).values(decisions=decisions)
    if not connection.execute(change, {"run": run.id, "own": run.attempt}).rowcount:
        return None
    content.drop_last_line(connection, run.id)
    result = {field: value for field, value in run.summary.items() if field != "error_code"}
    pending = {**journals.pending_question(lines[:-1])["request"], "journal": run.id}
    error = {"code": "not_configured", "message": cause}
    outcome = Outcome.of({**result, "final_output": None, "error": error, "pending": pending}, [])
    ending = Ending(run._replace(decisions=decisions), run.summary, outcome, 0)
    return settle(connection, [ending])[0]


def cancel(connection: Connection, run_id: str) -> Run | None:
    """Ends a run that nothing is carrying out, and returns it. A running one is asked to stop."""
    asked = func.coalesce(runs.c.cancelled_at, time.time())
    change = _CHANGE.where(_IS_UNFINISHED).values(cancelled_at=asked).returning(runs.c.state)
    if connection.scalar(change, {"run": run_id}) in (None, "running"):
        return None
    return abort(connection, run_id, "cancelled", "The run was cancelled.")


def abort(
    connection: Connection,
    run_id: str,
    code: str,
    message: str,
    *conditions: ColumnElement[bool],
) -> Run | None:
    """Ends a run without the engine.

    What it used is known only up to its last pause. Each later write has the status `unknown`.
    """
    change = _CHANGE.where(_IS_UNFINISHED, *conditions).returning(*COLUMNS)
    row = connection.execute(change.values(attempt=runs.c.attempt + 1), {"run": run_id}).first()
    if row is None:
        return None
    run = Run(*row)
    expect_bulk(connection, run.is_bulky)
    connection.execute(_CHANGE.values(state="running"), {"run": run_id})
    known: Mapping[str, Any] = run.summary or {}
    tools_used = list(known.get("tools_used", []))
    if run.state != "paused":
        writes = journals.writes_of_last_leg(content.read_journal(connection, run_id))
        tools_used += [{"name": name, "status": "unknown"} for name in writes]
    result = {
        "final_output": None,
        "stop_reason": "cancelled",
        "error": {"code": code, "message": with_warning(message, tools_used)},
        "tools_used": tools_used,
        "criteria_applied": known.get("criteria_applied", []),
        "usage": known.get("usage", {"model_calls": 0, "input_tokens": 0, "output_tokens": 0}),
        "spec_digest": _digest_of(connection, run),
        "trace_digest": known.get("trace_digest"),
    }
    outcome = Outcome.of(result, [])
    lasting = outcome if run.has_exchange else None
    ending = Ending(run, summarize(result), outcome, _NOTICE_SECONDS, lasting)
    return settle(connection, [ending])[0]


def abort_attempt(connection: Connection, run: Run, code: str, message: str) -> Run | None:
    """Like `abort`, unless a later attempt has taken the run over."""
    return abort(connection, run.id, code, message, runs.c.attempt == run.attempt)


def abort_overdue(
    connection: Connection, paused_before: float, cancelled_before: float
) -> list[Run]:
    """Ends the runs that nobody has answered, and cancelled ones that no process has stopped."""
    unanswered = (runs.c.state == "paused") & (runs.c.changed_at < paused_before)
    unstopped = _IS_UNFINISHED & (runs.c.cancelled_at < cancelled_before)
    ended = [
        abort(connection, run_id, code, message, condition)
        for condition, code, message in [
            (unanswered, "approval_expired", "Nobody answered the run's question in time."),
            (unstopped, "cancelled", "The run was cancelled."),
        ]
        for run_id in connection.scalars(select(runs.c.id).where(condition).order_by("id")).all()
    ]
    return [run for run in ended if run is not None]


def forget_conversation(
    connection: Connection, caller: str, conversation: str | None, lone: Run | None
) -> list[Run]:
    """Erases a conversation, or a run that is in none. Returns the paused runs that it cancels."""
    expect_bulk(connection, True)
    _lock_runs_of(connection, caller)
    found = read_runs(connection, [lone.id]) if lone else []
    if conversation is not None:
        found = [run for run, _ in exchanges.runs_in(connection, conversation)]
    if not all(run.is_settled for run in found):
        raise Refusal("still_running", "A run is still under way. Wait for it, or cancel it first.")
    cancelled = [cancel(connection, run.id) for run in found if run.state == "paused"]
    content.erase_collected(connection, found)
    if conversation is not None:
        exchanges.forget(connection, conversation)
        conversations.forget(connection, conversation)
    return [run for run in cancelled if run is not None]


def forget_before(connection: Connection, moment: float) -> None:
    connection.execute(delete(runs).where(runs.c.state == "finished", runs.c.changed_at < moment))


def _lock_runs_of(connection: Connection, *callers: str) -> None:
    """Nothing else queues a run of these callers until the transaction ends."""
    lock(connection, *(f"runs of {caller}" for caller in callers))


def _too_many_runs(most_active: int) -> Refusal:
    return Refusal(
        "too_many_runs",
        f"You have reached your limit of concurrent runs, {most_active}. "
        "Try again when one has ended, cancel one, "
        "or ask the operator to raise `limits.concurrent_runs`.",
        retry_after=1,
    )


def _settled(ending: Ending, now: float) -> Run:
    pauses = ending.summary["stop_reason"] == "approval_required"
    return ending.run._replace(
        state="paused" if pauses else "finished",
        changed_at=now,
        summary=ending.summary,
        outcome=ending.outcome,
        is_bulky=ending.is_bulky,
    )


def _keeps_journal(run: Run) -> bool:
    return run.state == "paused" or run.keeps_content


def _digest_of(connection: Connection, run: Run) -> str:
    release = (releases.c.workflow == run.workflow) & (releases.c.version == run.version)
    return str(connection.scalar(select(releases.c.digest).where(release)))
