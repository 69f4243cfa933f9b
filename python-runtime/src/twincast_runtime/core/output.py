"""Checks an answer against the output guards and the output schema."""

from __future__ import annotations

from ..protocol.files import files_in
from ..values.json import Json, JsonError
from ..values.large_json import parsing
from ..values.schema import validating
from ..values.template import ABSENT, Absent, writing_text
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
    has_new_rules = frame.run.snapshot.revision >= 2
    # A sub-workflow's message reaches a model, whose requests must stay as they were.
    if stop.reason not in _QUOTING or (frame.depth > 0 and not has_new_rules):
        return stop
    given = Message(stop.message, stop.uncut)
    message = await compute(frame, screened_message(frame, "output", given))
    if isinstance(message, Stop):
        return message
    withheld = frame.wording.say("stop.withheld" if has_new_rules else "guard.withheld_name")
    text, uncut = message or (withheld, None)
    return stop._replace(message=text, uncut=uncut)


def parse_written(written: str) -> Work[Json | Absent]:
    """Reads JSON as models write it: bare, or alone in a Markdown code fence."""
    text = trim(written)
    if text.startswith(_FENCE) and text.endswith(_FENCE) and "\n" in text:
        text = text[text.index("\n") : -len(_FENCE)]
    try:
        return (yield from parsing(text))
    except JsonError:
        return ABSENT


def _checked(frame: Frame, value: Json) -> Work[Ending | str]:
    if guard := (yield from denying_guard(frame, "output", value)):
        return frame.stop("policy_blocked", "output_denied", guard=guard)
    value = yield from redacted(frame, "output", value)
    errors = yield from validating(frame.workflow["output_schema"], value)
    return frame.wording.schema_errors(errors) if errors else Answer(value)
