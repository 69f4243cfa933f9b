"""An MCP server whose tools are database functions, each run as the bearer token's user.

It decides nothing about rows. It only tells the database who is asking.
"""

import asyncio
import hmac
import json
from collections.abc import Mapping
from typing import Any, Literal

import psycopg
from mcp.server.lowlevel import Server
from mcp_types import CallToolResult, ListToolsResult, TextContent, Tool, ToolAnnotations
from psycopg import sql
from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send


class DeclaredTool(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, extra="forbid")

    name: str
    label: str
    description: str
    argument_name: str
    argument_description: str
    execution_type: Literal["databaseFunction"]
    target_name: str
    target_parameter_name: str


class Configuration(BaseModel):
    tools: list[DeclaredTool]


def facade(configuration: Configuration, database_url: str, tokens: Mapping[str, str]) -> ASGIApp:
    """`tokens` holds each user's bearer token."""
    tools = {tool.name: tool for tool in configuration.tools}

    async def list_tools(context: Any, params: Any) -> ListToolsResult:
        return ListToolsResult(tools=[_listed(tool) for tool in tools.values()])

    async def call_tool(context: Any, params: Any) -> CallToolResult:
        tool = tools.get(params.name)
        if tool is None:
            return _failure(f"There is no tool {params.name}.")
        argument = (params.arguments or {}).get(tool.argument_name)
        if not isinstance(argument, str):
            return _failure(f"{tool.name} needs the text {tool.argument_name}.")
        user = context.request.scope["user"]
        try:
            reply = {"items": await asyncio.to_thread(_call, database_url, user, tool, argument)}
        except psycopg.Error as error:
            return _failure(error.diag.message_primary or "The database did not take the call.")
        text = TextContent(type="text", text=json.dumps(reply, ensure_ascii=False))
        return CallToolResult(content=[text], structured_content=reply)

    server = Server("carrier-facade", on_list_tools=list_tools, on_call_tool=call_tool)
    return _authenticated(server.streamable_http_app(json_response=True), tokens)


def _listed(tool: DeclaredTool) -> Tool:
    argument = {"type": "string", "description": tool.argument_description}
    return Tool(
        name=tool.name,
        title=tool.label,
        description=tool.description,
        input_schema={
            "type": "object",
            "properties": {tool.argument_name: argument},
            "required": [tool.argument_name],
            "additionalProperties": False,
        },
        annotations=ToolAnnotations(read_only_hint=True),
    )


def _call(database_url: str, user: str, tool: DeclaredTool, argument: str) -> list[Any]:
    query = sql.SQL("select to_json(result) from (select * from {}({} => %s)) as result").format(
        sql.Identifier(tool.target_name), sql.Identifier(tool.target_parameter_name)
    )
    with psycopg.connect(database_url) as connection:
        connection.read_only = True
        connection.execute("select set_config('app.user_id', %s, true)", [user])
        return [row for (row,) in connection.execute(query, [argument])]


def _failure(message: str) -> CallToolResult:
    return CallToolResult(content=[TextContent(type="text", text=message)], is_error=True)


def _authenticated(app: ASGIApp, tokens: Mapping[str, str]) -> ASGIApp:
    async def check(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await app(scope, receive, send)
        given = Headers(scope=scope).get("authorization", "").encode()
        for user, token in tokens.items():
            if hmac.compare_digest(given, f"Bearer {token}".encode()):
                return await app({**scope, "user": user}, receive, send)
        refusal = PlainTextResponse("Unknown token.", 401, {"www-authenticate": "Bearer"})
        return await refusal(scope, receive, send)

    return check
