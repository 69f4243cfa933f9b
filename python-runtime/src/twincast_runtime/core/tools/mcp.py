"""The `mcp` kind of tool."""

from __future__ import annotations

from typing import cast

from ...protocol.effects import Fault, McpEffect, McpReply, McpRequest, fault
from ...spec import McpCall
from ...values.json import Json, has_big_integer
from ..frame import Frame
from .outcome import Outcome, failure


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
    if reply["is_error"]:
        return failure(frame, fault("tool_reported", message=reply["text"]))
    value = reply["text"] if reply["structured"] is None else reply["structured"]
    return Outcome("ok", {"result": value, "files": reply["files"]} if "files" in reply else value)
