"""The input stage: checks the input's size, guards and schema."""

from __future__ import annotations

from ..core.endings import Answer, Ending
from ..core.frame import Frame
from ..core.guards import denying_guard, redacted
from ..values.json import Json
from ..values.schema import validating
from ..values.template import writing_text
from ..values.work import Work


def accept_input(frame: Frame, value: Json) -> Work[Ending]:
    frame.enter("input")
    limit = frame.run.snapshot.spec["bounds"]["input_bytes"]
    if len((yield from writing_text(value)).encode()) > limit:
        return frame.stop("invalid_input", "input_too_large", bytes=limit)
    if guard := (yield from denying_guard(frame, "input", value)):
        return frame.stop("policy_blocked", "input_denied", guard=guard)
    errors = yield from validating(frame.workflow["input_schema"], value)
    if errors:
        text = frame.wording.schema_errors(errors)
        return frame.stop("invalid_input", "input_schema", errors=text)
    return Answer((yield from redacted(frame, "input", value)))
