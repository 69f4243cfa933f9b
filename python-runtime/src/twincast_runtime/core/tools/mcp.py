"""The `mcp` kind of tool."""

from __future__ import annotations

from typing import cast

from ...protocol.effects import Fault, McpEffect, McpReply, McpRequest, fault
from ...protocol.result import ToolStatus
from ...spec import McpCall
from ...values.fields import json_in, list_at, members_at, text_at
from ...values.json import Json, equal, has_big_integer, stringify_big_integers
from ...values.large_json import copying
from ...values.template import ABSENT, writing_text
from ...values.text import trim
from ...values.work import Work, collecting
from ..compute import compute
from ..endings import Stop
from ..frame import Frame
from .outcome import Outcome, failure, stopped

_NOTES = ("link", "described_link", "resource", "file", "named_file")


async def call_mcp(
    frame: Frame, step: str, call: McpCall, arguments: Json, writes: bool
) -> Outcome:
    if has_big_integer(arguments):
        return failure(frame, fault("big_integer"))
    request: McpRequest = {"tool": call["tool"], "arguments": arguments}
    effect = McpEffect(step, frame.deadline, request, call, writes)
    reply = cast("McpReply | Fault", await frame.run.world.perform(effect))
    if "fault" in reply:
        return failure(frame, reply)
    if frame.run.snapshot.revision >= 2:
        outcome = await compute(frame, _read_result(frame, reply))
        status: ToolStatus = "error" if reply["is_error"] else "ok"
        return stopped(status, outcome) if isinstance(outcome, Stop) else outcome
    if reply["is_error"]:
        return failure(frame, fault("tool_reported", message=reply["text"]))
    value = reply["text"] if reply["structured"] is None else reply["structured"]
    return Outcome("ok", _with_files(value, reply))


def _read_result(frame: Frame, reply: McpReply) -> Work[Outcome]:
    """The value is the structure, and a model is shown the text. Either stands in for the other."""
    parts = list_at(reply, "parts") or [reply["text"]]
    said = "\n".join((yield from collecting(_worded(frame, part) for part in parts)))
    structured = reply["structured"]
    shown: Json = said
    if structured is not None and (yield from _adds_nothing(reply["text"], structured)):
        noted = [part for part in parts if isinstance(part, dict)]
        notes = yield from collecting(_worded(frame, each) for each in noted)
        shown = [structured, *notes] if notes else None
    if reply["is_error"]:
        message = yield from writing_text(structured if shown is None else shown)
        if structured is not None and isinstance(shown, str):
            message += "\n" + (yield from writing_text(structured))
        cause = {} if trim(message) else {"cause": "silent"}
        return failure(frame, fault("tool_reported", message=message, **cause))
    value = structured
    if value is None:
        # A graph may parse the text or pass it on, so it gets notes only in place of any text.
        value = reply["text"] if trim(reply["text"]) else said
        shown = None if said == value else said
    shown = None if shown is None else _with_files(shown, reply)
    return Outcome("ok", _with_files(value, reply), shown=shown)


def _worded(frame: Frame, part: Json) -> Work[str]:
    yield
    if isinstance(part, str):
        return part
    kind = text_at(part, "note") if text_at(part, "note") in _NOTES else "unreadable"
    return frame.wording.say(f"content.{kind}", **members_at(part))


def _adds_nothing(text: str, structured: Json) -> Work[bool]:
    """Most servers repeat the structure as JSON, whose escapes would hide words from the guards."""
    value = yield from json_in(text)
    if value is ABSENT:
        return not trim(text)
    return equal((yield from copying(value, stringify_big_integers)), structured)


def _with_files(value: Json, reply: McpReply) -> Json:
    return {"result": value, "files": reply["files"]} if "files" in reply else value
