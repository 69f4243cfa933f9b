"""The `http` kind of tool."""

from __future__ import annotations

from typing import cast

from ...protocol.effects import UNANSWERED, Fault, HttpEffect, HttpReply, fault
from ...protocol.requests import building_request
from ...spec import HttpCall
from ...values.fields import json_in
from ...values.json import Json, JsonError
from ...values.large_json import parsing
from ...values.template import ABSENT, Scope, evaluating
from ...values.work import Work
from ..compute import compute
from ..endings import Stop
from ..frame import Frame
from .outcome import Outcome, failure, stopped


async def call_http(
    frame: Frame, step: str, call: HttpCall, scope: Scope, writes: bool, repeats: str | None = None
) -> Outcome:
    request = await compute(frame, building_request(call["request"], scope, frame.run.contents))
    if isinstance(request, Stop):
        return stopped("error", request)
    if "fault" in request:
        return failure(frame, request)
    as_file = call.get("as_file") if call["select"] is None else False
    effect = HttpEffect(step, frame.deadline, request, call["delivery"], writes, repeats, as_file)
    reply = cast("HttpReply | Fault", await frame.run.world.perform(effect))
    if "fault" in reply:
        return failure(frame, reply)
    sent = writes and reply["status"] in UNANSWERED
    if reply["status"] >= 400 and (sent or call.get("response") != "any"):
        cause = fault("status", status=reply["status"], body=reply["text"], sent=sent)
        return failure(frame, cause)
    outcome = await compute(frame, _read_reply(frame, call, reply, writes))
    return stopped("ok", outcome) if isinstance(outcome, Stop) else outcome


def _read_reply(frame: Frame, call: HttpCall, reply: HttpReply, writes: bool) -> Work[Outcome]:
    if "response" in call:
        files: Json = list(reply.get("files", []))
        return Outcome("ok", {"status": reply["status"], "body": reply["text"], "files": files})
    if call["select"] is None:
        return Outcome("ok", (yield from _whole_value(reply)))
    try:
        whole = yield from parsing(reply["text"])
        selected = yield from evaluating(call["select"], {"$": whole})
    except JsonError:
        return failure(frame, fault("not_json", sent=writes))
    return Outcome("ok", None if selected is ABSENT else selected)


def _whole_value(reply: HttpReply) -> Work[Json]:
    """Services mislabel JSON, so any object or array is read; a scalar only when labelled."""
    if "files" in reply:
        return reply["files"][0]
    value = yield from json_in(reply["text"])
    is_json = isinstance(value, dict | list) or reply["media_type"].endswith("json")
    return value if is_json and value is not ABSENT else reply["text"]
