"""The `mcp` subcommand over Streamable HTTP. It ends on a signal."""

from __future__ import annotations

import asyncio
import logging
import os
from typing import Any

from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from ...errors import UsageError
from ...pipeline import Pipeline
from ...values.url import Origin, host_and_port
from ...world.http.address import zone
from ..base.caller import process_caller
from ..base.console import write_stderr
from ..base.reading import text_limit
from ..base.status import COMPLETED
from ..http.gates import SMALL_BODY_BYTES, check_audience, check_body, check_token, refusal
from ..http.listener import listen, resolve, serve
from ..http.settings import read_address, read_audience, read_grace, read_token
from .server import build_server
from .session_table import NoRoomError, SessionTable

_SESSIONS = 10_000
_SESSION_IDLE_SECONDS = 30 * 60


async def serve_http(pipeline: Pipeline[Any, Any], place: str, stop: asyncio.Event) -> int:
    host, port = read_address(place)
    token = read_token(os.environ)
    audience = read_audience(os.environ)
    grace = read_grace(os.environ)
    address = resolve(host)
    if token is None and zone(address) != "loopback":
        raise UsageError(
            f"On {host} other machines could run this workflow with your credentials. "
            "Set TWINCAST_TOKEN to a long random secret, or listen on 127.0.0.1."
        )

    # The SDK warns of each client that has gone, which is nothing for an operator to act on.
    logging.getLogger("mcp").setLevel(logging.ERROR)
    body_bytes = text_limit(pipeline.spec)
    sessions = StreamableHTTPSessionManager(
        build_server(pipeline, process_caller(pipeline.spec)),
        max_sessions=None,
        session_idle_timeout=_SESSION_IDLE_SECONDS,
        max_request_body_size=body_bytes,
    )

    # A session keeps the request that opened it.
    opening = check_body(sessions.handle_request, SMALL_BODY_BYTES)
    table = SessionTable(sessions.handle_request, _SESSIONS, opening)

    async def mcp(scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await table.handle(scope, receive, send)
        except NoRoomError as error:
            await refusal(503, str(error))(scope, receive, send)

    app = check_body(mcp, body_bytes)
    if token is not None:
        app = check_token(app, token)
    app = check_audience(app, audience._replace(hosts=[*audience.hosts, host]))

    listener = listen(address, port)
    bound = host_and_port(Origin("http", host, listener.getsockname()[1]))
    access = "with no token" if token is None else "to holders of TWINCAST_TOKEN"
    write_stderr(f"Serving {pipeline.spec['name']} at http://{bound}/mcp {access}.\n")
    async with sessions.run():
        await serve(_route(app), listener, stop, grace)
    return COMPLETED


def _route(mcp: ASGIApp) -> ASGIApp:
    """A health probe has no token, and calls the server by whatever name it likes."""
    health = JSONResponse({"status": "ok"})
    routes: dict[str, ASGIApp] = {"/mcp": mcp, "/mcp/": mcp, "/health": health}
    nothing = refusal(404, "There is nothing at this path. The MCP endpoint is /mcp.")

    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        await routes.get(scope["path"], nothing)(scope, receive, send)

    return route
