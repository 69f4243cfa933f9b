"""Runs tool calls that were asked for together, with outcomes that do not depend on timing."""

from __future__ import annotations

import asyncio
from typing import cast

from ...debug import log
from ...protocol.events import ToolResultEvent
from ...protocol.files import files_in
from ...protocol.result import ToolUse
from ...spec import tool_traits
from ...telemetry import tool_span
from ...values.fields import list_at
from ...values.template import writing_text
from ...values.unescaping import unescaping
from ...values.work import Work
from ..budget import check_merged, spend_tool_calls
from ..compute import compute
from ..endings import Stop, foremost
from ..frame import Call, Evidence, FailedCall, Frame
from ..guards import denying_guard, redacted
from ..messages import Message, screened_message
from .admission import Admission, Admitted, Refusal, admit
from .outcome import Outcome, stopped, withheld
from .registry import call_tool
from .repeats import claim_unsettled, note_unsettled


async def run_batch(frame: Frame, calls: list[Call | Refusal]) -> list[Outcome] | Stop:
    """Runs a model's calls in order: neighbouring read-only ones together, and any other alone."""
    admissions = await admit(frame, calls)
    if isinstance(admissions, Stop):
        return admissions
    outcomes: list[Outcome] = []
    for group in _groups(admissions):
        finished = await _run_group(frame, group)
        if isinstance(finished, Stop):
            return finished
        outcomes += finished
    return outcomes


async def run_together(frame: Frame, calls: list[Call | Refusal]) -> list[Outcome] | Stop:
    """Runs all the calls at once, even those that write."""
    admissions = await admit(frame, calls)
    return admissions if isinstance(admissions, Stop) else await _run_group(frame, admissions)


def _groups(admissions: list[Admission]) -> list[list[Admission]]:
    groups: list[list[Admission]] = []
    after_reader = False
    for admission in admissions:
        reader = isinstance(admission, Refusal) or admission.call.tool["read_only"]
        if reader and after_reader:
            groups[-1].append(admission)
        else:
            groups.append([admission])
        after_reader = reader
    return groups


async def _run_group(frame: Frame, group: list[Admission]) -> list[Outcome] | Stop:
    group = [_begin(frame, each) if isinstance(each, Admitted) else each for each in group]
    steps = [each.step if isinstance(each, Admitted) else "" for each in group]
    is_shared = _shares_budget(frame, group)
    branches = frame.fork(steps, divide_budget=is_shared)
    outcomes = await asyncio.gather(*map(_run_branch, branches, group))
    for branch, admission, outcome in zip(branches, group, outcomes, strict=True):
        _record(branch, admission, outcome)
        frame.merge(branch)
    stops = [outcome.stop for outcome in outcomes if outcome.stop]
    if stops:
        return foremost(stops)
    if frame.run.snapshot.revision < 2:
        return spend_tool_calls(frame, 0) or outcomes
    return (check_merged(frame) if is_shared else None) or outcomes


def _shares_budget(frame: Frame, group: list[Admission]) -> bool:
    """Only sub-workflows spend in a branch. In revision 1, each may spend all that is left."""
    tools = [each.call.tool for each in group if isinstance(each, Admitted)]
    spenders = [tool for tool in tools if tool_traits(tool).workflow is not None]
    return len(spenders) > 1 and frame.run.snapshot.revision >= 2


def _begin(frame: Frame, admitted: Admitted) -> Admitted:
    name = frame.qualified(admitted.call.tool["name"])
    frame.emit({"type": "tool_call", "name": name, "args": admitted.announced})
    return claim_unsettled(frame, admitted)


async def _run_branch(branch: Frame, admission: Admission) -> Outcome:
    outcome = await _perform(branch, admission)
    if branch.share:
        branch.share.turns.leave(branch.share.place, branch.ledger.spent(), outcome.stop)
    return outcome


async def _perform(branch: Frame, admission: Admission) -> Outcome:
    if isinstance(admission, Refusal):
        return admission.outcome
    name = branch.qualified(admission.call.tool["name"])
    outcome = await tool_span(name, call_tool(branch, admission))
    if outcome.stop:
        return outcome
    screened = await compute(branch, _screened(branch, admission.call, outcome))
    return stopped(outcome.status, screened) if isinstance(screened, Stop) else screened


def _screened(frame: Frame, call: Call, outcome: Outcome) -> Work[Outcome]:
    """Applies the `tool_result` guards, also to a failure's message, which quotes the service."""
    if outcome.status != "ok":
        given = Message(outcome.message, outcome.uncut)
        message = yield from screened_message(frame, "tool_result", given, call)
        if message is None:
            return withheld(frame, outcome)
        return outcome._replace(message=message.text, uncut=message.uncut)
    # A page is a template around screened rows. A pattern meant for data would break its code.
    call = call._replace(named_guards_only=frame.is_renderer(call))
    forms = [outcome.value, outcome.shown, (yield from _unescaped(frame, call, outcome))]
    if (yield from denying_guard(frame, "tool_result", forms, call)):
        return withheld(frame, outcome)
    value, shown, unescaped = list_at((yield from redacted(frame, "tool_result", forms, call)))
    if unescaped != forms[-1]:
        shown = unescaped
    files = (yield from files_in(value, frame.run.contents)) if call.tool.get("artifact") else []
    return outcome._replace(
        value=value, shown=shown, artifacts=[*(outcome.artifacts or []), *files]
    )


def _unescaped(frame: Frame, call: Call, outcome: Outcome) -> Work[str | None]:
    """An MCP result as a model reads it through escapes such as \\u0040, for the guards."""
    is_guarded = any(holder.workflow["guards"] for holder in frame.lineage)
    if not (tool_traits(call.tool).mcp and is_guarded and frame.run.snapshot.revision >= 2):
        return None
    text = yield from writing_text(outcome.value if outcome.shown is None else outcome.shown)
    return (yield from unescaping(text)) if "\\u" in text else None


def _record(branch: Frame, admission: Admission, outcome: Outcome) -> None:
    tool = admission.name if isinstance(admission, Refusal) else admission.call.tool["name"]
    name = branch.qualified(tool)
    # A call is listed before the calls that were made inside it.
    branch.ledger.tools_used.insert(0, ToolUse(name=name, status=outcome.status))
    event: ToolResultEvent = {"type": "tool_result", "name": name, "status": outcome.status}
    if branch.run.explains and outcome.status != "ok":
        told = {"message": outcome.message, "uncut": outcome.uncut}
        event = cast(
            "ToolResultEvent", {**event, **told, "stop": outcome.stop and outcome.stop.reason}
        )
    branch.emit(event)
    if isinstance(admission, Admitted):
        note_unsettled(branch, admission, outcome.status)
    if outcome.status != "ok":
        log(f"{name} ({outcome.status}): {outcome.message}")
        was_admitted = isinstance(admission, Admitted)
        branch.failed.append(
            FailedCall(tool, outcome.status, outcome.message, outcome.uncut, was_admitted)
        )
    elif isinstance(admission, Admitted):
        branch.evidence.append(
            Evidence(tool, outcome.value, admission.call.arguments, outcome.shown)
        )
        branch.artifacts += outcome.artifacts or []
        branch.succeeded.add(tool)
        if not admission.call.tool["read_only"] and not tool_traits(admission.call.tool).workflow:
            branch.ledger.written[name] = None
