"""The workflow as a server of the official SDK, for any transport and either protocol era."""

from __future__ import annotations

import asyncio
from typing import Any

import anyio
import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.shared.exceptions import MCPError

from ...pipeline import Pipeline
from ..base.caller import Caller
from .approval import QUESTION, Form, Person
from .call import call_tool
from .listing import TOOL_NAME, list_tool
from .progress import SendProgress

_FIRST_STATELESS_REVISION = "2026-07-28"


def build_server(pipeline: Pipeline[Any, Any], caller: Caller) -> Server[Any]:
    spec = pipeline.spec

    async def on_list_tools(
        context: ServerRequestContext[Any], params: types.PaginatedRequestParams | None
    ) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[types.Tool.model_validate(list_tool(spec))])

    async def on_call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        if params.name != TOOL_NAME:
            raise MCPError(types.INVALID_PARAMS, f"Unknown tool. The one tool is {TOOL_NAME}.")

        cancel = asyncio.Event()
        person = person_behind(context, params)
        call = asyncio.create_task(
            call_tool(pipeline, params.arguments, caller, person, progress_to(context), cancel)
        )
        try:
            return as_sdk_result(await asyncio.shield(call))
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


def progress_to(context: ServerRequestContext[Any]) -> SendProgress:
    """The SDK's own `report_progress` cannot carry `_meta`."""
    token = (context.meta or {}).get("progress_token")

    async def report(told: dict[str, Any]) -> None:
        if token is not None:
            params = types.ProgressNotificationParams.model_validate(
                told | {"progressToken": token}
            )
            notification = types.ProgressNotification(params=params)
            await context.session.send_notification(notification, context.request_id)

    return report


def person_behind(
    context: ServerRequestContext[Any], params: types.CallToolRequestParams
) -> Person:
    """Finds out from the client's capabilities how its user can be asked."""
    capabilities = context.session.client_capabilities
    modes = capabilities.elicitation if capabilities else None
    if modes is None or (modes.url is not None and modes.form is None):
        return Person(ticket=params.request_state)
    if context.protocol_version >= _FIRST_STATELESS_REVISION:
        response = (params.input_responses or {}).get(QUESTION)
        return Person(None, True, params.request_state, getattr(response, "action", None))

    async def elicit(form: Form) -> str:
        """A client that fails to ask has not answered."""
        try:
            reply = await context.session.elicit_form(
                form["message"], form["requestedSchema"], context.request_id
            )
        except MCPError:
            return "cancel"
        return reply.action

    return Person(elicit)


def as_sdk_result(result: dict[str, Any]) -> types.CallToolResult | types.InputRequiredResult:
    if "inputRequests" in result:
        return types.InputRequiredResult.model_validate(result)
    return types.CallToolResult.model_validate(result)
