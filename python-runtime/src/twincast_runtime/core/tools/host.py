"""The `host` kind of tool: a function of the application."""

from __future__ import annotations

from typing import cast

from ...protocol.effects import CodeReply, Fault, HostEffect, HostRequest
from ...spec import HostCall
from ...values.json import Json
from ..frame import Frame
from .outcome import Outcome, failure


async def call_host(
    frame: Frame, step: str, call: HostCall, arguments: Json, writes: bool
) -> Outcome:
    request: HostRequest = {"function": call["function"], "arguments": arguments}
    effect = HostEffect(step, frame.deadline, request, call, writes)
    reply = cast("CodeReply | Fault", await frame.run.world.perform(effect))
    return failure(frame, reply) if "fault" in reply else Outcome("ok", reply["value"])
