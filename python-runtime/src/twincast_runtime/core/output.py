"""Checks an answer against the output guards and the output schema."""

from __future__ import annotations

from ..protocol.files import files_in
from ..values.fields import json_in
from ..values.json import Json
from ..values.schema import validating
from ..values.template import ABSENT, Absent, as_text, writing_text
from ..values.text import trim
from ..values.work import Work
from .compute import compute
from .endings import Answer, Ending, Stop
from .frame import Frame
from .guards import denying_guard, redacted
from .messages import Message, screened_message

_FENCE = "```"
_QUOTING = ("model_error", "judge_error", "tool_error", "invalid_output")


def read_answer(frame: Frame, text: str) -> Work[Ending | str]:
    """The answer's value, or what is wrong with it."""
    value = text if frame.workflow["output_kind"] == "text" else (yield from parse_written(text))
    if value is ABSENT:
        return frame.wording.say("output.not_json")
    return (yield from _checked(frame, value))


def accept_value(frame: Frame, value: Json) -> Work[Ending]:
    """Checks an output that no model wrote, and that so cannot be asked for again."""
    if frame.depth == 0:
        frame.artifacts += yield from files_in(value, frame.run.contents)
    if frame.workflow["output_kind"] == "text":
        value = yield from writing_text(value)
    answer = yield from _checked(frame, value)
    if not isinstance(answer, str):
        return answer
    return frame.stop("invalid_output", "output_schema", errors=answer)


async def screened_stop(frame: Frame, stop: Stop) -> Stop:
    """Applies the output guards to a message that may quote a service or a model."""
    is_revision_1 = frame.run.snapshot.revision < 2
    # A sub-workflow's message reaches a model, whose requests must stay as they were.
    if stop.reason not in _QUOTING or (frame.depth > 0 and is_revision_1):
        return stop
    given = Message(stop.message, stop.uncut)
    message = await compute(frame, screened_message(frame, "output", given))
    if isinstance(message, Stop):
        return message
    withheld = frame.wording.say("guard.withheld_name" if is_revision_1 else "stop.withheld")
    text, uncut = message or (withheld, None)
    return stop._replace(message=text, uncut=uncut)


def screened_text(frame: Frame, text: str) -> Work[str | None]:
    """The text after the output guards of this workflow and all above. None if one denies it."""
    for holder in frame.lineage:
        if (yield from denying_guard(holder, "output", text)):
            return None
        text = as_text((yield from redacted(holder, "output", text)))
    return text


def parse_written(written: str) -> Work[Json | Absent]:
    """Reads JSON as models write it: bare, or alone in a Markdown code fence."""
    text = trim(written)
    if text.startswith(_FENCE) and text.endswith(_FENCE) and "\n" in text:
        text = text[text.index("\n") : -len(_FENCE)]
    return (yield from json_in(text))


def _checked(frame: Frame, value: Json) -> Work[Ending | str]:
    if guard := (yield from denying_guard(frame, "output", value)):
        return frame.stop("policy_blocked", "output_denied", guard=guard)
    value = yield from redacted(frame, "output", value)
    errors = yield from validating(frame.workflow["output_schema"], value)
    return frame.wording.schema_errors(errors) if errors else Answer(value)
