"""The workflow as a server of the official SDK, for any transport and either protocol era."""

from __future__ import annotations

import asyncio
from typing import Any

import anyio
import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.shared.exceptions import MCPError

from ..pipeline import Pipeline
from .caller import Caller
from .mcp_call import call_tool
from .mcp_listing import TOOL_NAME, list_tool


def build_server(pipeline: Pipeline[Any, Any], caller: Caller) -> Server[Any]:
    spec = pipeline.spec

    async def on_list_tools(
        context: ServerRequestContext[Any], params: types.PaginatedRequestParams | None
    ) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[types.Tool.model_validate(list_tool(spec))])

    async def on_call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        if params.name != TOOL_NAME:
            raise MCPError(types.INVALID_PARAMS, f"Unknown tool. The one tool is {TOOL_NAME}.")

        async def report(count: int, message: str) -> None:
            await context.session.report_progress(count, message=message)

        cancel = asyncio.Event()
        call = asyncio.create_task(call_tool(pipeline, params.arguments, caller, report, cancel))
        try:
            return types.CallToolResult.model_validate(await asyncio.shield(call))
        finally:
            # The SDK cancels this task. The run is asked to stop instead, so it ends in order.
            cancel.set()
            with anyio.CancelScope(shield=True):
                await asyncio.wait([call])

    return Server(
        spec["name"],
        version=spec["version"],
        on_list_tools=on_list_tools,
        on_call_tool=on_call_tool,
    )
