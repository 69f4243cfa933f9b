"""Sends a request through the application's own HTTP client.

That client makes the connection, so the address rule can be applied only as behind a proxy.
Redirects, retries and time limits stay the engine's.
"""

from __future__ import annotations

import logging
from collections.abc import AsyncIterator

import httpx

from ...debug import log_cause
from ...values.url import host_header
from ..failure import Failure
from .address import check_host
from .message import Message, Response, Write
from .round_trip import check_head, read_reply
from .routes import Route

# By name, since a fork of httpx has classes of its own.
_BEFORE_SENDING = ("ConnectError", "ConnectTimeout", "ProxyError", "UnsupportedProtocol")
_OF_THE_NETWORK = ("RequestError", "OSError")


async def send_lent(
    client: httpx.AsyncClient, message: Message, route: Route, limit: int
) -> Response:
    if route.rule.reach == "public":
        raise Failure("behind_proxy", cause="client")
    check_host(route.origin, route.rule)
    check_head(message.url.target, message.headers)
    response = await _ask(client, message, route)
    try:
        # The client has undone the coding. Of a repeated header the first counts.
        received = dict(reversed(response.headers.multi_items()))
        received.pop("content-encoding", None)
        body = await read_reply(message, response.status_code, received, _pieces(response), limit)
    finally:
        await response.aclose()
    return Response(response.status_code, received, body or b"")


async def _ask(client: httpx.AsyncClient, message: Message, route: Route) -> httpx.Response:
    write = message.write or Write()
    was_sent, write.sent = write.sent, True
    url = f"{route.origin.scheme}://{host_header(route.origin)}{message.url.target}"
    headers = [(name.encode(), value.encode()) for name, value in message.headers.items()]
    try:
        request = client.build_request(
            message.method, url, headers=headers, content=message.body, timeout=None
        )
        return await client.send(request, stream=True, follow_redirects=False)
    except Exception as error:
        failure = _failure(error)
        if failure.fault["fault"] == "unreachable":
            write.sent = was_sent
        raise failure from None


async def _pieces(response: httpx.Response) -> AsyncIterator[bytes]:
    try:
        async for piece in response.aiter_bytes():
            yield piece
    except Exception as error:
        raise _failure(error) from None


def _failure(error: Exception) -> Failure:
    """An error that is not the network's is the application's own, and is not retried."""
    log_cause("the application's HTTP client failed", error)
    kinds = {kind.__name__ for kind in type(error).__mro__}
    if not kinds.isdisjoint(_BEFORE_SENDING):
        return Failure("unreachable")
    if not kinds.isdisjoint(_OF_THE_NETWORK):
        return Failure("connection_lost")
    # Its text may quote a URL with a secret.
    logging.getLogger("twincast").warning("The lent HTTP client raised %s.", type(error).__name__)
    return Failure("client_failed")
