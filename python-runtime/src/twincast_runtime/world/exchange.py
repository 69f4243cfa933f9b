"""Getting an answer to one request: redirects, the time allowed for an attempt, and retries."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable
from typing import NamedTuple

from ..spec import Delivery
from .clock import requested_wait
from .connections import Connections
from .effects import Reply, fault
from .failure import Failure
from .message import Message, Response
from .url import Url, follow

_REDIRECTS = (301, 302, 303, 307, 308)
_MOST_REDIRECTS = 5
_LONGEST_WAIT = 120
_CONNECTION_FAULTS = ("unreachable", "connection_lost", "broken_stream")


class Exchange(NamedTuple):
    """`read` makes the reply of a response. `remaining` gives the seconds that the run has left."""

    message: Message
    delivery: Delivery
    limit: int
    read: Callable[[Response], Reply]
    remaining: Callable[[], float]


async def deliver(connections: Connections, exchange: Exchange) -> Reply:
    for usual_wait in exchange.delivery["retry_waits"]:
        reply, response = await _attempt(connections, exchange)
        if not _may_pass(reply, response):
            return reply
        requested = requested_wait(response.headers, time.time()) if response else None
        wait = usual_wait if requested is None else requested
        if wait > _LONGEST_WAIT or wait >= exchange.remaining():
            return reply
        await asyncio.sleep(wait)
    reply, _ = await _attempt(connections, exchange)
    return reply


async def _attempt(connections: Connections, exchange: Exchange) -> tuple[Reply, Response | None]:
    response = None
    try:
        async with asyncio.timeout(exchange.delivery["timeout"]):
            response = await _follow_redirects(connections, exchange)
        return exchange.read(response), response
    except TimeoutError:
        return fault("timeout", seconds=exchange.delivery["timeout"]), None
    except Failure as failure:
        return failure.fault, response


async def _follow_redirects(connections: Connections, exchange: Exchange) -> Response:
    route = connections.routes.route(exchange.message.url.origin, exchange.delivery)
    message = exchange.message._replace(url=Url(route.origin, exchange.message.url.target))
    for _ in range(_MOST_REDIRECTS + 1):
        response = await connections.send(message, route, exchange.limit)
        if response.status not in _REDIRECTS or "location" not in response.headers:
            return response
        url = follow(message.url, response.headers["location"])
        if url is None or url.origin != route.origin:
            break
        message = _redirected(message, response.status, url)
    raise Failure("redirect")


def _redirected(message: Message, status: int, url: Url) -> Message:
    """The method changes where the Fetch standard changes it."""
    see_other = status == 303 and message.method not in ("GET", "HEAD")
    moved_post = status in (301, 302) and message.method == "POST"
    if not see_other and not moved_post:
        return message._replace(url=url)
    headers = dict(message.headers)
    headers.pop("content-type", None)
    return Message("GET", url, headers, None)


def _may_pass(reply: Reply, response: Response | None) -> bool:
    """Whether the trouble is of a kind that another attempt may not meet."""
    if reply.get("fault") in _CONNECTION_FAULTS:
        return True
    return response is not None and (response.status in (408, 429) or response.status >= 500)
