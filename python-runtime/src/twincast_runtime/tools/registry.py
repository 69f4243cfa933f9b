"""Calls a tool according to its `call_kind`."""

from __future__ import annotations

from ..harness.frame import Frame
from ..spec import Tool
from ..values.json import Json
from .http import call_http
from .outcome import Outcome


async def call_tool(frame: Frame, step: str, tool: Tool, arguments: Json) -> Outcome:
    scope = {"$": arguments, "run": frame.run.facts}
    match tool["call_kind"]:
        case "http":
            return await call_http(frame, step, tool["call_spec"], scope, not tool["read_only"])
