"""The `code` kind of tool, and the effect that it shares with criteria."""

from __future__ import annotations

from typing import cast

from ...protocol.effects import CodeEffect, CodeReply, CodeRequest, Fault
from ...spec import Code
from ...values.json import Json
from ..frame import Frame
from .outcome import Outcome, failure


async def call_code(frame: Frame, step: str, code: Code, arguments: Json) -> Outcome:
    reply = await run_code(frame, step, code, arguments)
    return failure(frame, reply) if "fault" in reply else Outcome("ok", reply["value"])


async def run_code(frame: Frame, step: str, code: Code, arguments: Json) -> CodeReply | Fault:
    """Calls `main` with the members of an object by name, or the items of a list by position."""
    request = cast("CodeRequest", {"arguments": arguments, "now": frame.run.facts["now"]})
    effect = CodeEffect(step, frame.deadline, request, code)
    return cast("CodeReply | Fault", await frame.run.world.perform(effect))
