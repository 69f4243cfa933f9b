"""MCP's messages, whichever way they travel."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal, Protocol, TypeAlias

from ...debug import log
from ...spec import McpCall
from ...values.fields import json_in, list_at, members_at, value_at
from ...values.json import Json, canonical, equal
from ...values.work import Work
from ...version import VERSION
from ..failure import Failure
from ..http.message import Write

Era: TypeAlias = Literal["legacy", "modern"]
"""`legacy` MCP opens a session with `initialize`. `modern` MCP, from 2026-07-28, has none."""
Members: TypeAlias = dict[str, Json]

LONG_MESSAGE = 65_536
"""A message of more characters is read in turns."""

MODERN = "2026-07-28"
CLIENT_INFO: Members = {"name": "twincast", "version": VERSION}
MODERN_META: Members = {
    "io.modelcontextprotocol/protocolVersion": MODERN,
    "io.modelcontextprotocol/clientInfo": CLIENT_INFO,
    "io.modelcontextprotocol/clientCapabilities": {},
}


class UnsupportedVersion(Failure):
    """A server's refusal of a request's version, with the versions that it offers."""

    CODE = -32022

    def __init__(self, error: Json, code: str, **detail: Json) -> None:
        super().__init__(code, **detail)
        self.supported = list_at(error, "data", "supported")


class Channel(Protocol):
    """A connection to one server. Once it has `ended`, only a new channel can reach that server."""

    ended: bool

    async def request(
        self, method: str, params: Members, headers: Mapping[str, str], write: Write | None = None
    ) -> Members:
        """Gives the result or raises `Failure`. Cancelling it tells the server to stop."""

    def request_unawaited(self, method: str, params: Members, headers: Mapping[str, str]) -> None:
        """Sends a request whose answer does not matter. Closing the channel lets it go out."""

    async def notify(self, method: str, params: Members, headers: Mapping[str, str]) -> None: ...

    async def close(self) -> None: ...


def write_message(members: Members) -> bytes:
    return canonical({"jsonrpc": "2.0", **members}).encode()


def read_message(text: str) -> Work[Members | None]:
    message = yield from json_in(text)
    return message if isinstance(message, dict) and message.get("jsonrpc") == "2.0" else None


def result_of(response: Members) -> Members:
    error, result = response.get("error"), response.get("result")
    if isinstance(error, dict):
        detail = {"number": error.get("code"), "message": error.get("message")}
        if detail["number"] == UnsupportedVersion.CODE:
            raise UnsupportedVersion(error, "mcp_rejected", **detail)
        raise Failure("mcp_rejected", **detail)
    if not isinstance(result, dict):
        raise Failure("mcp_protocol")
    return result


def response_to(message: Members) -> Members | None:
    """The answer to a server's own request, which it may be waiting for. None to anything else."""
    number = message.get("id")
    if "method" not in message or number is None:
        return None
    if message["method"] == "ping":
        return {"id": number, "result": {}}
    return {"id": number, "error": {"code": -32601, "message": "Method not found"}}


def lost(failure: Failure) -> Failure:
    """The failure of a later request for a call that the server has begun.

    A refusal of that request says nothing of the call, and must not lead to a second one.
    """
    if failure.fault["fault"] not in ("status", "mcp_rejected", "mcp_session_lost", "unreachable"):
        return failure
    status = value_at(failure.fault["detail"], "status")
    log(f"the call could not be followed to its end: {status or failure.fault['fault']}")
    return Failure("connection_lost")


def listed_tool(call: McpCall, tools: list[Members]) -> Members | None:
    return next((tool for tool in tools if tool["name"] == call["tool"]), None)


def lock_mismatch(call: McpCall, tools: list[Members]) -> Failure | None:
    """How the server's tool differs from the one that was locked."""
    listed = listed_tool(call, tools)
    if listed is None:
        return Failure("mcp_tool_missing", tool=call["tool"])
    if not equal(members_at(listed, "inputSchema"), call["listed_schema"]):
        return Failure("mcp_schema_changed", tool=call["tool"])
    return None
