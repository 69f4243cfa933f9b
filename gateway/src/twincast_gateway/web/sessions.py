"""The official SDK's HTTP transport, for many callers and many replicas.

A client that opens with `initialize` gets a session, which lives in one replica's memory. Its id
says in which. Any other replica answers that client without a session, and so without the two
things that need one: questions to the user, and `notifications/cancelled`.
"""

from __future__ import annotations

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any

from mcp.server.auth.middleware.bearer_auth import AuthenticatedUser
from mcp.server.auth.provider import AccessToken
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from twincast_runtime.host import Snapshot
from twincast_runtime.host.mcp_server import SESSION_HEADER, NoRoomError, SessionTable

from ..access.bodies import BODY_BYTES
from ..access.caller import Caller
from ..access.holdings import Hold
from ..refusal import Refusal
from ..settings import SettingsFile
from .large_replies import LargeReply

_SESSIONS_OF_ALL = 10_000


@dataclass
class McpRequest:
    """One authenticated HTTP request to a workflow's MCP endpoint.

    `large_arguments` has the JSON of the input and files that were taken out of the message.
    `is_disconnected` is set once nothing more can be sent in answer to it.
    """

    caller: Caller
    snapshot: Snapshot
    hold: Hold
    large_arguments: dict[str, str]
    large_reply: LargeReply = field(default_factory=LargeReply)
    has_session: bool = False
    is_disconnected: bool = False


@asynccontextmanager
async def serving_sessions(
    server: Server[Any], settings: SettingsFile, has_peers: bool
) -> AsyncIterator[ASGIApp]:
    """The app, which needs `scope["mcp_request"]` and raises any `Refusal` before it sends."""
    own = StreamableHTTPSessionManager(server, max_request_body_size=BODY_BYTES, max_sessions=None)
    table = SessionTable(own.handle_request, _SESSIONS_OF_ALL)
    foreign = StreamableHTTPSessionManager(server, stateless=True, max_request_body_size=BODY_BYTES)
    mark = f"{secrets.token_hex(6)}."
    admission = asyncio.Lock()

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        # Calls are let in one at a time. A burst that came in together would advance together, and
        # none would reach its model before the last was ready.
        async with admission:
            await asyncio.sleep(0)
        mcp_request: McpRequest = scope["mcp_request"]
        session = Headers(scope=scope).get(SESSION_HEADER)
        # The SDK serves a session only to the user who opened it.
        identity = AccessToken(token="", client_id=mcp_request.caller.name, scopes=[])
        scope["user"] = AuthenticatedUser(identity)

        async def send_marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if SESSION_HEADER in headers:
                    headers[SESSION_HEADER] = mark + headers[SESSION_HEADER]
            await mcp_request.large_reply.send(message, send)

        if session is not None and session.startswith(mark):
            MutableHeaders(scope=scope)[SESSION_HEADER] = session.removeprefix(mark)
            mcp_request.has_session = True
        name = mcp_request.caller.name
        most = settings.current.limits.of(name).sessions
        try:
            if session is not None and has_peers and not mcp_request.has_session:
                del MutableHeaders(scope=scope)[SESSION_HEADER]
                await foreign.handle_request(scope, receive, send_marked)
            else:
                await table.handle(scope, receive, send_marked, name, most)
        except NoRoomError as error:
            raise _no_room(error, most) from None
        finally:
            mcp_request.is_disconnected = True

    async with own.run(), foreign.run():
        yield app


def _no_room(error: NoRoomError, most: int) -> Refusal:
    if not error.is_own:
        return Refusal("unavailable", str(error), retry_after=1)
    return Refusal(
        "too_many_sessions",
        f"You may have {most} sessions, and each has a call under way. Use one of them, try again "
        "when a call has ended, or ask the operator to raise `limits.sessions`.",
        retry_after=1,
    )
