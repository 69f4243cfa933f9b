"""The `workflow` kind of tool: another workflow, with its own tools, context and judge."""

from __future__ import annotations

from ...protocol.result import ToolStatus
from ...spec import WorkflowCall
from ...values.fields import value_at
from ...values.json import Json
from ..endings import Answer, Stop
from ..frame import Frame
from .outcome import Outcome, tells_unknown

_BLOCKING = ("policy_blocked", "approval_required")


async def call_workflow(frame: Frame, name: str, call: WorkflowCall, arguments: Json) -> Outcome:
    child = frame.sub_workflow(name, call["workflow"])
    ending = await frame.run.run_workflow(child, value_at(arguments, "input"))
    frame.ledger.absorb(child.ledger)
    if isinstance(ending, Answer):
        return Outcome("ok", ending.value, artifacts=child.artifacts)
    status = _status(child, ending)
    message = frame.wording.say("tool.workflow_stopped", reason=ending.reason, cause=ending.message)
    if child.ledger.written and frame.run.snapshot.revision >= 2:
        names = ", ".join(child.ledger.written)
        message = frame.wording.say("tool.partly_done", names=names, cause=message)
    if tells_unknown(frame, status):
        message = frame.wording.say("tool.outcome_unknown", cause=message)
    stop = ending if ending.depth < child.depth else None
    return Outcome(status, None, message, stop, uncut=ending.uncut)


def _status(child: Frame, stop: Stop) -> ToolStatus:
    if any(child.ledger.unsettled.values()):
        return "unknown"
    return "blocked" if stop.reason in _BLOCKING else "error"
