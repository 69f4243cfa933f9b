"""The checks that a request passes before an SDK sees it. Each wraps an ASGI application."""

from __future__ import annotations

import hashlib
import hmac
import re
from collections.abc import Callable, Mapping

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ...values.url import parse_authority
from ...world.http.address import parse_address, zone
from ..base.reading import mcp_message
from .settings import Audience, parse_origin

SMALL_BODY_BYTES = 64 * 1024

_LARGEST_BODIES_AT_ONCE = 32

_FOREIGN_HOST = (
    "This server does not answer to that host name. "
    "Its operator can add the name to TWINCAST_ALLOWED_HOSTS."
)
_FOREIGN_ORIGIN = (
    "This server does not answer pages of that origin. "
    "Its operator can add the origin to TWINCAST_ALLOWED_ORIGINS."
)
_NO_TOKEN = "This server needs a token. Send it in the header Authorization: Bearer TOKEN."
_WRONG_TOKEN = "The bearer token is not this server's."


def refusal(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    error = {"code": -32600, "message": message}
    return JSONResponse({"jsonrpc": "2.0", "id": None, "error": error}, status, headers)


def check_audience(app: ASGIApp, audience: Audience) -> ASGIApp:
    """Refuses a foreign Host or Origin, and lets browsers call from the listed origins."""

    async def gate(scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        host, _ = parse_authority(headers.get("host", "")) or ("", None)
        origin = parse_origin(headers.get("origin", ""))
        is_local = origin is not None and zone(origin.host) == zone(host) == "loopback"
        answer = app
        # DNS rebinding needs a name, so an address is never foreign.
        # https://modelcontextprotocol.io/specification/2025-06-18/basic/transports
        if parse_address(host) is None and zone(host) != "loopback" and host not in audience.hosts:
            answer = refusal(403, _FOREIGN_HOST)
        elif origin in audience.origins:
            answer = _share_with_browser(app, headers)
        elif "origin" in headers and not is_local:
            answer = refusal(403, _FOREIGN_ORIGIN)
        await answer(scope, receive, send)

    return gate


def check_token(app: ASGIApp, token: str) -> ASGIApp:
    async def gate(scope: Scope, receive: Receive, send: Send) -> None:
        given = re.fullmatch(r"(?i)bearer +(.+)", Headers(scope=scope).get("authorization", ""))
        answer = app
        if given is None:
            answer = refusal(401, _NO_TOKEN, {"www-authenticate": "Bearer"})
        elif not hmac.compare_digest(_fingerprint(given[1]), _fingerprint(token)):
            challenge = 'Bearer error="invalid_token"'
            answer = refusal(401, _WRONG_TOKEN, {"www-authenticate": challenge})
        await answer(scope, receive, send)

    return gate


def check_body(app: ASGIApp, limit: int) -> ASGIApp:
    """Refuses a body over `limit` bytes, and hands on any other in one piece.

    Large bodies share a fixed room until they are answered. A small one, such as a cancellation,
    always passes.
    """
    room = _LARGEST_BODIES_AT_ONCE * limit
    too_large = refusal(413, f"The request is larger than {limit} bytes. Send a smaller input.")
    no_room = refusal(503, f"Large requests may hold {room} bytes at once. Try again shortly.")
    held = 0

    async def gate(scope: Scope, receive: Receive, send: Send) -> None:
        nonlocal held
        taken = 0

        def admit(length: int) -> Response | None:
            nonlocal held, taken
            if length > limit:
                return too_large
            if length > max(taken, SMALL_BODY_BYTES):
                if held + length - taken > room:
                    return no_room
                held, taken = held + length - taken, length
            return None

        try:
            body = await _read_body(Request(scope, receive), admit)
            if isinstance(body, Response):
                await body(scope, receive, send)
            else:
                await app(scope, replaying(mcp_message(body).encode(), receive), send)
        except ClientDisconnect:
            return
        finally:
            held -= taken

    return gate


def replaying(body: bytes, receive: Receive) -> Receive:
    """Gives a body that has been read already, and then what else the connection has."""
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    return replay


def _share_with_browser(app: ASGIApp, asked: Headers) -> ASGIApp:
    sharing = {
        "access-control-allow-origin": asked["origin"],
        "access-control-allow-methods": "GET, POST, DELETE",
        "access-control-allow-headers": asked.get("access-control-request-headers", ""),
        "access-control-expose-headers": "mcp-session-id, www-authenticate",
        "vary": "origin",
    }

    async def shared(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_shared(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(sharing)
            await send(message)

        answer = Response(status_code=204) if scope["method"] == "OPTIONS" else app
        await answer(scope, receive, send_shared)

    return shared


def _fingerprint(token: str) -> bytes:
    """Digests are of one length, so the time taken to compare them does not tell the token's."""
    return hashlib.sha256(token.encode()).digest()


async def _read_body(request: Request, admit: Callable[[int], Response | None]) -> bytes | Response:
    """The body, or the refusal that `admit` has for its declared length or its length so far."""
    if refused := admit(int(request.headers.get("content-length", 0))):
        return refused
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if refused := admit(len(body)):
            return refused
    return bytes(body)
