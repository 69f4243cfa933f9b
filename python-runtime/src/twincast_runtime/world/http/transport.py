"""The httpx transport that opens and keeps connections.

httpx's own transport looks a name up by itself, so an address that was checked might not be the one
that it connects to. This one connects only to what the address rule permits.
"""

from __future__ import annotations

import asyncio
import socket
import ssl
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TypeAlias

import httpx

from ...debug import log, log_cause
from ...values.url import Origin, host_and_port
from ..failure import Failure
from .address import Resolver, Rule, check_host, permitted_addresses
from .connection import Connection
from .framing import Head
from .message import Write
from .routes import Proxy, Route
from .tcp import Stream, Tcp
from .tls import Tls, tls_context

# Many servers close an idle connection after five seconds.
_IDLE_SECONDS = 4
_IDLE_CONNECTIONS = 256
_SECONDS_BEFORE_NEXT_ADDRESS = 2

_Idle: TypeAlias = dict[Connection, asyncio.TimerHandle]
"""Kept connections, oldest first, each with the timer that closes it."""


class Transport(httpx.AsyncBaseTransport):
    """Sends each request by the `route` in its extensions. All but a `write` share connections.

    A response's extension `release` is to be called once all that is wanted of it has been read.
    """

    def __init__(self, certificates: str | None, resolve: Resolver | None) -> None:
        self._certificates = certificates
        self._resolve = resolve or _look_up
        self._idle: dict[tuple[Origin, str], _Idle] = {}
        self._tls_context: ssl.SSLContext | None = None
        self._closed = False

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        route: Route = request.extensions["route"]
        if route.proxy is not None:
            check_host(route.origin, route.rule)
        idle = None if request.extensions["write"] else self._idle_for(route)
        if idle and (kept := await _take(idle)):
            try:
                return await self._ask(kept, request, idle)
            except Failure:
                if kept.reader.has_begun:
                    raise
                log("a kept connection gave no reply, so the request goes on a new one")
        return await self._ask(Connection(await self._open(route)), request, idle)

    async def aclose(self) -> None:
        self._closed = True
        for idle in self._idle.values():
            for connection in list(idle):
                _drop(idle, connection)

    def _idle_for(self, route: Route) -> _Idle | None:
        # There is no end to the origins that runs may choose, so nothing is kept for those.
        if route.rule.reach == "public":
            return None
        # A connection that was opened without the address rule never serves a tool.
        return self._idle.setdefault((route.origin, route.rule.reach), {})

    async def _ask(
        self, connection: Connection, request: httpx.Request, idle: _Idle | None
    ) -> httpx.Response:
        write: Write = request.extensions["write"] or Write()
        was_sent, write.sent = write.sent, True
        target = request.extensions["target"].decode()
        headers = [(name.decode(), value.decode()) for name, value in request.headers.raw]
        try:
            with _closing_on_error(connection):
                head = await connection.ask(request.method, target, headers, await request.aread())
        except Failure as failure:
            # A server that ends the TLS handshake late has read nothing of the request.
            write.sent = was_sent or failure.fault["fault"] != "unreachable"
            raise
        body = _Body(connection)
        return httpx.Response(
            head.status,
            headers=[(name.encode(), value.encode()) for name, value in head.headers.items()],
            stream=body,
            extensions={"release": partial(self._release, body, head, idle)},
        )

    async def _release(self, body: _Body, head: Head, idle: _Idle | None) -> None:
        connection = body.connection
        if head.status < 300:
            await connection.finish_sending()
        if idle is None or self._closed or len(idle) >= _IDLE_CONNECTIONS:
            return
        if connection.may_be_kept():
            loop = asyncio.get_running_loop()
            idle[connection] = loop.call_later(_IDLE_SECONDS, _drop, idle, connection)
            body.is_kept = True

    async def _open(self, route: Route) -> Stream:
        origin, proxy = route.origin, route.proxy
        if origin.scheme == "https":
            self._context()
        if proxy is None:
            return await self._secure(await self._dial(origin, route.rule), origin, b"")
        stream = await self._dial(proxy.origin, Rule("operator", []))
        stream = await self._secure(stream, proxy.origin, b"")
        if origin.scheme == "http":
            return stream
        return await self._secure(stream, origin, await _tunnel(stream, proxy, origin))

    async def _dial(self, origin: Origin, rule: Rule) -> Stream:
        addresses = await permitted_addresses(origin, rule, self._resolve)
        for number, address in enumerate(addresses, start=1):
            seconds = None if number == len(addresses) else _SECONDS_BEFORE_NEXT_ADDRESS
            try:
                stream = Tcp(address, origin.port)
                with _closing_on_error(stream):
                    async with asyncio.timeout(seconds):
                        await stream.connect()
                return stream
            except OSError as error:
                log_cause(f"cannot connect to {address}, port {origin.port}", error)
        raise Failure("unreachable")

    async def _secure(self, stream: Stream, origin: Origin, early: bytes) -> Stream:
        if origin.scheme == "http":
            return stream
        with _closing_on_error(stream):
            secured = Tls(stream, self._context(), origin.host.removesuffix("."))
            await secured.shake_hands(early)
        return secured

    def _context(self) -> ssl.SSLContext:
        """It is slow to make, so that is done once, and before a server is kept waiting."""
        self._tls_context = self._tls_context or tls_context(self._certificates)
        return self._tls_context


class _Body(httpx.AsyncByteStream):
    """A response's bytes as they arrive. Closing it closes the connection, unless that is kept."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.is_kept = False

    def __aiter__(self) -> AsyncIterator[bytes]:
        return self.connection.body()

    async def aclose(self) -> None:
        if not self.is_kept:
            self.connection.close()


@contextmanager
def _closing_on_error(opened: Stream | Connection) -> Iterator[None]:
    try:
        yield
    except BaseException:
        opened.close()
        raise


async def _take(idle: _Idle) -> Connection | None:
    while idle:
        connection, timer = idle.popitem()
        timer.cancel()
        with _closing_on_error(connection):
            if await connection.is_clean():
                return connection
        connection.close()
    return None


def _drop(idle: _Idle, connection: Connection) -> None:
    idle.pop(connection).cancel()
    connection.close()


async def _look_up(name: str) -> list[str]:
    try:
        found = await asyncio.get_running_loop().getaddrinfo(name, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        log_cause(f"cannot look up {name}", error)
        return []
    # IPv4 first: a network that drops IPv6 silently would delay every new connection.
    return sorted((str(entry[4][0]) for entry in found), key=lambda address: ":" in address)


async def _tunnel(stream: Stream, proxy: Proxy, origin: Origin) -> bytes:
    """Asks the proxy to connect the stream to `origin`, and gives what came after its answer."""
    headers = {"host": host_and_port(origin), "connection": "keep-alive"}
    if proxy.authorization is not None:
        headers["proxy-authorization"] = proxy.authorization
    connection = Connection(stream)
    with _closing_on_error(stream):
        try:
            head = await connection.ask("CONNECT", host_and_port(origin), headers.items(), b"")
        except Failure:
            raise Failure("unreachable", cause="no_tunnel") from None
        if head.status >= 300:
            raise Failure("proxy_refused", status=head.status)
    return connection.reader.surplus() or b""
