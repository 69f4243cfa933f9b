"""The `render` kind of tool: puts a payload into a template. It stores and fetches nothing."""

from __future__ import annotations

import re

from ...protocol.effects import fault
from ...spec import RenderCall
from ...values.fields import json_in, text_at
from ...values.json import Json
from ...values.large_json import writing
from ...values.schema import validating
from ...values.template import ABSENT
from ...values.work import Work
from ..compute import compute
from ..endings import Stop
from ..frame import Frame
from .outcome import Outcome, failure, stopped

# JSON has these only inside strings, where their escapes mean nothing to an HTML parser.
_UNSAFE_IN_SCRIPT = re.compile("[<>&'`\u2028\u2029]")


async def call_render(frame: Frame, call: RenderCall, arguments: Json) -> Outcome:
    outcome = await compute(frame, _fill(frame, call, text_at(arguments, call["argument"])))
    return stopped("error", outcome) if isinstance(outcome, Stop) else outcome


def _fill(frame: Frame, call: RenderCall, text: str) -> Work[Outcome]:
    if len(text.encode()) > call["bytes"]:
        return failure(frame, fault("payload_size", bytes=call["bytes"]))
    payload = yield from json_in(text)
    if payload is ABSENT:
        return failure(frame, fault("not_json"))
    if errors := (yield from validating(call["schema"], payload)):
        return failure(frame, fault("payload_shape", errors=frame.wording.schema_errors(errors)))
    written = yield from writing(payload)
    data = _UNSAFE_IN_SCRIPT.sub(lambda match: f"\\u{ord(match[0]):04x}", written)
    return Outcome("ok", {"html": call["before"] + data + call["after"]})
