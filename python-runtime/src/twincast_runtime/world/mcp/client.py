"""The official SDK's client, on one of our channels.

It does the handshake, adds the protocol's metadata to requests and checks listings. Its own
transports are not used: they differ between the languages in routing, limits and what they log.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, cast

import mcp_types
from mcp.client.session import ClientSession
from pydantic import ValidationError

from ...debug import log, log_cause
from ...values.json import Json
from ...version import VERSION
from ..failure import Failure
from ..http.message import Write
from .protocol import MODERN, MODERN_META, Channel, Era, Members

_MOST_PAGES = 1000
# The SDK has no way to hand a value of ours from a call to its request.
_write: ContextVar[Write | None] = ContextVar("twincast_write")


class Client:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._sdk = ClientSession(
            dispatcher=cast("Any", _Bridge(channel)),
            client_info=mcp_types.Implementation(name="twincast", version=VERSION),
            validate_tool_results=False,
        )

    async def connect(self, era: Era) -> None:
        with _errors_as_faults():
            if era == "legacy":
                await self._sdk.initialize()
                return
            headers = {"mcp-protocol-version": MODERN, "mcp-method": "server/discover"}
            found = await self._channel.request("server/discover", {"_meta": MODERN_META}, headers)
            self._sdk.adopt(mcp_types.DiscoverResult.model_validate(found))

    async def list_tools(self) -> list[Members]:
        tools: list[Members] = []
        params = None
        for _ in range(_MOST_PAGES):
            with _errors_as_faults():
                page = await self._sdk.list_tools(params=params)
            tools += [tool.model_dump(by_alias=True, exclude_unset=True) for tool in page.tools]
            if not page.next_cursor:
                return tools
            params = mcp_types.PaginatedRequestParams(cursor=page.next_cursor)
        raise Failure("mcp_protocol")

    async def call_tool(self, name: str, arguments: Json, write: Write | None) -> Members:
        _write.set(write)
        with _errors_as_faults():
            result = await self._sdk.call_tool(name, cast("Members", arguments))
        return cast("Members", result.structured_content["result"])


class _Bridge:
    """The part of the SDK's `Dispatcher` that a client with no callbacks uses."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel

    async def send_raw_request(
        self, method: str, params: Members | None, options: Mapping[str, Any]
    ) -> Members:
        if method != "tools/call":
            return await self._channel.request(method, params or {}, _headers(options))
        result = await self._channel.request(method, params or {}, _headers(options), _write.get())
        # The two SDKs accept different results, so a tool's passes through them unopened.
        return {"resultType": "complete", "content": [], "structuredContent": {"result": result}}

    async def notify(self, method: str, params: Members | None, options: Mapping[str, Any]) -> None:
        await self._channel.notify(method, params or {}, _headers(options))


def _headers(options: Mapping[str, Any]) -> dict[str, str]:
    return {name.lower(): value for name, value in options.get("headers", {}).items()}


@contextmanager
def _errors_as_faults() -> Iterator[None]:
    try:
        yield
    except Failure:
        raise
    except ValidationError as error:
        # Its own message quotes both ends of the value, which could be the ends of a secret.
        log(
            f"the MCP SDK refused a message: {error.errors(include_url=False, include_input=False)}"
        )
        raise Failure("mcp_protocol") from None
    except Exception as error:
        log_cause("the MCP SDK refused a message", error)
        raise Failure("mcp_protocol") from None
