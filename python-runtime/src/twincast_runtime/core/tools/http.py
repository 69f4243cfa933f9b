"""The `http` kind of tool."""

from __future__ import annotations

from typing import cast

from ...protocol.effects import Fault, HttpEffect, HttpReply, fault
from ...protocol.requests import build_request
from ...spec import HttpCall
from ...values.json import Json, JsonError, parse
from ...values.template import ABSENT, Scope, evaluate
from ..frame import Frame
from .outcome import Outcome, failure

# With these a proxy says that it passed the request on, and got no usable answer.
_UNANSWERED = (502, 504)


async def call_http(
    frame: Frame, step: str, call: HttpCall, scope: Scope, writes: bool, repeats: str | None = None
) -> Outcome:
    request = build_request(call["request"], scope)
    if "fault" in request:
        return failure(frame, request)
    effect = HttpEffect(step, frame.deadline, request, call["delivery"], writes, repeats)
    reply = cast("HttpReply | Fault", await frame.run.world.perform(effect))
    if "fault" in reply:
        return failure(frame, reply)
    if reply["status"] >= 400:
        sent = writes and reply["status"] in _UNANSWERED
        cause = fault("status", status=reply["status"], body=reply["text"], sent=sent)
        return failure(frame, cause)
    if call["select"] is None:
        return Outcome("ok", _whole_value(reply))
    try:
        selected = evaluate(call["select"], {"$": parse(reply["text"])})
    except JsonError:
        return failure(frame, fault("not_json", sent=writes))
    return Outcome("ok", None if selected is ABSENT else selected)


def _whole_value(reply: HttpReply) -> Json:
    """Services mislabel JSON, so any object or array is read; a scalar only when labelled."""
    try:
        value = parse(reply["text"])
    except JsonError:
        return reply["text"]
    if isinstance(value, dict | list) or reply["media_type"].endswith("json"):
        return value
    return reply["text"]
