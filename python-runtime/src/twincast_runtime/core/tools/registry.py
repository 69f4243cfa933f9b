"""Calls a tool according to its `call_kind`."""

from __future__ import annotations

from ..frame import Frame
from .admission import Admitted
from .code import call_code
from .host import call_host
from .http import call_http
from .mcp import call_mcp
from .outcome import Outcome
from .rag import call_rag
from .render import call_render
from .workflow import call_workflow


async def call_tool(frame: Frame, admitted: Admitted) -> Outcome:
    """Makes an admitted call. `frame` is a branch of its own, whose steps lie inside the call's."""
    tool, arguments, step = admitted.call.tool, admitted.arguments, admitted.step
    writes = not tool["read_only"]
    scope = {"$": arguments, "run": frame.run.facts}
    match tool["call_kind"]:
        case "http":
            return await call_http(frame, step, tool["call_spec"], scope, writes, admitted.repeats)
        case "rag":
            return await call_rag(frame, step, tool["call_spec"], scope)
        case "mcp":
            return await call_mcp(frame, step, tool["call_spec"], arguments, writes)
        case "workflow":
            return await call_workflow(frame, tool["call_spec"], admitted)
        case "render":
            return await call_render(frame, tool["call_spec"], arguments)
        case "code":
            return await call_code(frame, step, tool["call_spec"], arguments)
        case "host":
            return await call_host(frame, step, tool["call_spec"], arguments, writes)
