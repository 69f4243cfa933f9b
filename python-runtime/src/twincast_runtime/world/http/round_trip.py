"""One request and its response: the exact head that is sent, and the body that is read.

The request goes straight to an httpx transport. An `httpx.AsyncClient` in between would keep
cookies from run to run, and log each URL with the secrets in it.
"""

from __future__ import annotations

from functools import lru_cache
from typing import cast

import httpx

from ...debug import log_cause
from ...values.url import Origin, host_and_port, host_header
from ..failure import Failure
from .body import read_body
from .message import Message, Response
from .routes import Route

_METHODS_WITHOUT_BODY = ("GET", "HEAD", "DELETE", "OPTIONS")
_FRAMING_HEADERS = ("connection", "content-length", "transfer-encoding")


async def round_trip(
    transport: httpx.AsyncBaseTransport, message: Message, route: Route, limit: int
) -> Response:
    target, headers = _request_head(message, route)
    # Given a stream, httpx adds no header. It would normalise a path, but not the extension
    # `target`: https://www.python-httpx.org/advanced/extensions/
    request = httpx.Request(
        message.method,
        _origin_url(route.origin),
        headers=[(name.encode(), value.encode()) for name, value in headers.items()],
        stream=httpx.ByteStream(message.body or b""),
        extensions={"target": target.encode(), "route": route, "write": message.write},
    )
    try:
        response = await transport.handle_async_request(request)
        try:
            received = _first_values(response.headers.raw)
            chunks = aiter(cast("httpx.AsyncByteStream", response.stream))
            body = await read_body(chunks, received.get("content-encoding", ""), limit)
        finally:
            await response.aclose()
    except httpx.TransportError as error:
        log_cause("the connection broke", error.__cause__ or error)
        raise Failure("connection_lost") from None
    return Response(response.status_code, received, body)


@lru_cache(maxsize=256)
def _origin_url(origin: Origin) -> httpx.URL:
    return httpx.URL(f"{origin.scheme}://{host_and_port(origin)}")


def _request_head(message: Message, route: Route) -> tuple[str, dict[str, str]]:
    """Every header is spelled out, so that neither engine's library adds one of its own."""
    headers = {"host": host_header(route.origin), **message.headers}
    for name in _FRAMING_HEADERS:
        headers.pop(name, None)
    headers["connection"] = "keep-alive"
    if message.body is not None or message.method not in _METHODS_WITHOUT_BODY:
        headers["content-length"] = str(len(message.body or b""))
    if route.proxy is None or route.origin.scheme == "https":
        return message.url.target, headers
    if route.proxy.authorization is not None:
        headers["proxy-authorization"] = route.proxy.authorization
    return f"http://{host_header(route.origin)}{message.url.target}", headers


def _first_values(raw: list[tuple[bytes, bytes]]) -> dict[str, str]:
    headers: dict[str, str] = {}
    for name, value in raw:
        headers.setdefault(name.decode().lower(), value.decode(errors="replace"))
    return headers
