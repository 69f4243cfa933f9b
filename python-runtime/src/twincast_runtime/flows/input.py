"""The input stage: checks the input's size, guards and schema."""

from __future__ import annotations

from ..core.endings import Answer, Ending
from ..core.frame import Frame
from ..core.guards import denying_guard, redacted
from ..values.json import MAX_DEPTH, Json, adopt
from ..values.schema import validating
from ..values.template import writing_text
from ..values.work import Work


def take_input(given: object, limit: int) -> Json:
    """The input as JSON. If it is plainly too large, a text that is just too long stands for it.

    Copying it, removing secrets and storing it would hold up other runs before the refusal.
    """
    level, size = [given], 0
    for _ in range(MAX_DEPTH):
        below: list[object] = []
        for value in level:
            if isinstance(value, str):
                size += len(value)
            elif isinstance(value, (dict, list, tuple)):
                size += 2 * len(value)
                below += [*value, *value.values()] if isinstance(value, dict) else value
            if size > limit:
                return " " * (limit + 1)
        level = below
    return adopt(given)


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
