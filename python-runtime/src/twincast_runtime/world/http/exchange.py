"""Getting an answer to one request: auth, redirects, the time for an attempt, and retries."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from ...debug import log
from ...protocol.effects import Reply, fault
from ...spec import Delivery
from ...values.json import canonical
from ...values.url import Url, follow, host_and_port
from ..failure import Failure
from .client import HttpClient
from .message import Message, Response
from .retries import asked_wait, is_transient
from .routes import Route

_REDIRECTS = (301, 302, 303, 307, 308)
# These ask for the same request again, with other credentials or at another address.
_NOT_CARRIED_OUT = (307, 308, 401)
_MOST_REDIRECTS = 5
_LONGEST_WAIT = 120


class Exchange(NamedTuple):
    """One request, with all that `deliver` needs.

    `read` makes the reply of a response. `remaining` gives the seconds that the run has left.
    `authorize` is `HttpClient.authorization` for one run, which `delivery.auth` needs.
    """

    message: Message
    delivery: Delivery
    limit: int
    read: Callable[[Response], Awaitable[Reply]]
    remaining: Callable[[], float]
    authorize: Callable[[str | None], Awaitable[str | None]] | None = None
    is_model: bool = False


async def deliver(http: HttpClient, exchange: Exchange) -> Reply:
    """Sends the request, and retries a transient failure while there is time."""
    for usual_wait in exchange.delivery["retry_waits"]:
        reply, response = await _attempt(http, exchange)
        if not is_transient(reply, response, exchange.is_model):
            return reply
        requested = asked_wait(reply, response, exchange.is_model)
        wait = usual_wait if requested is None else requested
        if wait > _LONGEST_WAIT or wait >= exchange.remaining():
            return reply
        status = response.status if response else 0
        cause = f"status {status}" if status >= 400 else reply.get("fault")
        log(f"{cause}, so another attempt follows in {canonical(wait)} s")
        await asyncio.sleep(wait)
    reply, _ = await _attempt(http, exchange)
    return reply


async def _attempt(http: HttpClient, exchange: Exchange) -> tuple[Reply, Response | None]:
    response = None
    try:
        async with asyncio.timeout(exchange.delivery["timeout"]):
            response = await _follow_redirects(http, exchange)
        return await exchange.read(response), response
    except TimeoutError:
        return fault("timeout", seconds=exchange.delivery["timeout"]), None
    except Failure as failure:
        return failure.fault, response


async def _follow_redirects(http: HttpClient, exchange: Exchange) -> Response:
    message, delivery = exchange.message, exchange.delivery
    for _ in range(_MOST_REDIRECTS + 1):
        route = http.routes.route(message.url.origin, delivery)
        sent = message._replace(url=Url(route.origin, message.url.target))
        response = await _send(http, exchange, sent, route)
        if response.status not in _REDIRECTS or "location" not in response.headers:
            return response
        # A public tool carries no secret, so it may go wherever it could have gone at first.
        is_public = delivery["reach"] == "public"
        url = follow(message.url if is_public else sent.url, response.headers["location"])
        place = host_and_port(url.origin) if url else "no URL"
        log(f"status {response.status} redirects to {place}")
        if url is None or not (is_public or url.origin == route.origin):
            break
        write, message = message.write, _redirected(message, response.status, url)
        if write is not None and message.write is None:
            write.is_redirected = True
    raise Failure("redirect")


async def _send(http: HttpClient, exchange: Exchange, message: Message, route: Route) -> Response:
    """Sends with auth. A 401 repeats only this message, never a write that redirected to it."""

    async def send_with(authorization: str | None) -> Response:
        added = {} if authorization is None else {"authorization": authorization}
        authorized = message._replace(headers=message.headers | added)
        was_sent = message.write is not None and message.write.sent
        response = await http.send(authorized, route, exchange.limit)
        if message.write is not None and response.status in _NOT_CARRIED_OUT:
            message.write.sent = was_sent
        return response

    if exchange.authorize is None:
        return await send_with(None)
    first = await exchange.authorize(None)
    response = await send_with(first)
    if response.status != 401:
        return response
    second = await exchange.authorize(first)
    return response if second == first else await send_with(second)


def _redirected(message: Message, status: int, url: Url) -> Message:
    """The next request, as in https://fetch.spec.whatwg.org/#http-redirect-fetch."""
    see_other = status == 303 and message.method not in ("GET", "HEAD")
    moved_post = status in (301, 302) and message.method == "POST"
    if not see_other and not moved_post:
        return message._replace(url=url)
    headers = dict(message.headers)
    headers.pop("content-type", None)
    return message._replace(method="GET", url=url, headers=headers, body=None, write=None)
