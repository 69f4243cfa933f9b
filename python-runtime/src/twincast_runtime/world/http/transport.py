"""The httpx transport that opens and keeps connections. No other module touches the network.

httpx's own transport looks a name up by itself, so an address that was checked might not be the one
that it connects to. This one connects only to what the address rule permits.
"""

from __future__ import annotations

import asyncio
import socket
import ssl
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from typing import Any

import httpcore
import httpx

from ...debug import log_cause
from ...values.url import Origin, host_and_port
from ..failure import Failure
from .address import Resolver, Rule, check_host, permitted_addresses
from .message import Write
from .routes import Proxy, Route

# Many servers close an idle connection after five seconds, and a write sent just then is lost.
_IDLE_SECONDS = 4
_IDLE_CONNECTIONS = 256
_SECONDS_BEFORE_NEXT_ADDRESS = 2
_BROKEN = (httpcore.NetworkError, httpcore.ProtocolError, OSError)


class Transport(httpx.AsyncBaseTransport):
    """Sends each request by the `Route` in its extensions, on a kept-alive connection.

    httpcore's pool scans every connection for every request, so idle ones are stacked here.
    """

    def __init__(self, certificates: str | None, resolve: Resolver | None) -> None:
        self._certificates = certificates
        self._resolve = resolve or _look_up
        self._idle: dict[tuple[Origin, str], deque[httpcore.AsyncHTTPConnection]] = {}
        self._closed = False

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        route: Route = request.extensions["route"]
        if route.proxy is not None:
            check_host(route.origin, route.rule)
        write: Write | None = request.extensions["write"]
        idle = None if write else self._idle_for(route)
        connection = (await _take(idle) if idle else None) or self._connection(route, write)
        url = _url(route.origin, request.extensions["target"])
        sent = httpcore.Request(
            request.method, url, headers=request.headers.raw, content=request.stream
        )
        try:
            with _as_httpx_errors():
                response = await connection.handle_async_request(sent)
        except BaseException:
            await connection.aclose()
            raise
        body = _Body(response, partial(self._release, connection, idle))
        return httpx.Response(response.status, headers=response.headers, stream=body)

    async def aclose(self) -> None:
        self._closed = True
        for idle in list(self._idle.values()):
            while idle:
                await idle.pop().aclose()

    def _idle_for(self, route: Route) -> deque[httpcore.AsyncHTTPConnection] | None:
        # There is no end to the origins that runs may choose, so nothing is kept for those.
        if route.rule.reach == "public":
            return None
        # A connection that was opened without the address rule never serves a tool.
        return self._idle.setdefault((route.origin, route.rule.reach), deque())

    async def _release(
        self,
        connection: httpcore.AsyncHTTPConnection,
        idle: deque[httpcore.AsyncHTTPConnection] | None,
    ) -> None:
        is_reusable = connection.is_available() and not self._closed
        if is_reusable and idle is not None and len(idle) < _IDLE_CONNECTIONS:
            idle.append(connection)
        else:
            await connection.aclose()

    def _connection(self, route: Route, write: Write | None) -> httpcore.AsyncHTTPConnection:
        return httpcore.AsyncHTTPConnection(
            _plain(route.origin),
            keepalive_expiry=_IDLE_SECONDS,
            network_backend=_Opener(self, route, write),
        )

    async def open(self, route: Route) -> httpcore.AsyncNetworkStream:
        if route.proxy is None:
            return await self._secure(await self._dial(route.origin, route.rule), route.origin)
        stream = await self._dial(route.proxy.origin, Rule("operator", []))
        stream = await self._secure(stream, route.proxy.origin)
        if route.origin.scheme == "http":
            return stream
        return await self._secure(await _tunnel(stream, route.proxy, route.origin), route.origin)

    async def _dial(self, origin: Origin, rule: Rule) -> httpcore.AsyncNetworkStream:
        addresses = await permitted_addresses(origin, rule, self._resolve)
        for number, address in enumerate(addresses, start=1):
            timeout = None if number == len(addresses) else _SECONDS_BEFORE_NEXT_ADDRESS
            try:
                return await httpcore.AnyIOBackend().connect_tcp(address, origin.port, timeout)
            except (httpcore.ConnectError, httpcore.ConnectTimeout) as error:
                log_cause(f"cannot connect to {address}, port {origin.port}", error)
        raise Failure("unreachable")

    async def _secure(
        self, stream: httpcore.AsyncNetworkStream, origin: Origin
    ) -> httpcore.AsyncNetworkStream:
        if origin.scheme == "http":
            return stream
        try:
            return await stream.start_tls(self._tls_context, origin.host.removesuffix("."))
        except BaseException as error:
            await stream.aclose()
            if isinstance(error, _BROKEN):
                log_cause(f"no TLS with {origin.host}", error)
            if isinstance(error.__cause__ or error, ssl.SSLCertVerificationError):
                raise Failure("certificate") from None
            if isinstance(error, _BROKEN):
                raise Failure("unreachable") from None
            raise

    @cached_property
    def _tls_context(self) -> ssl.SSLContext:
        # Not `create_default_context`: from Python 3.13 it refuses private CAs that Node accepts.
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        if self._certificates is None:
            import certifi

            context.load_verify_locations(certifi.where())
            return context
        try:
            context.load_verify_locations(cadata=self._certificates)
        except ssl.SSLError as error:
            log_cause("cannot use SSL_CERT_FILE", error)
            raise Failure("certificate") from None
        return context


class _Opener(httpcore.AsyncNetworkBackend):
    """Gives httpcore a finished stream: checked, tunnelled and encrypted as the route demands."""

    def __init__(self, transport: Transport, route: Route, write: Write | None) -> None:
        self._transport = transport
        self._route = route
        self._write = write

    async def connect_tcp(self, *_: Any, **__: Any) -> httpcore.AsyncNetworkStream:
        stream = await self._transport.open(self._route)
        if self._write is not None:
            self._write.sent = True
        return stream


class _Body(httpx.AsyncByteStream):
    """A response's bytes as they arrive. Closing it releases the connection."""

    def __init__(self, response: httpcore.Response, release: Callable[[], Awaitable[None]]) -> None:
        self._response = response
        self._release = release

    async def __aiter__(self) -> AsyncIterator[bytes]:
        with _as_httpx_errors():
            async for chunk in self._response.aiter_stream():
                yield chunk

    async def aclose(self) -> None:
        try:
            await self._response.aclose()
        finally:
            await self._release()


@contextmanager
def _as_httpx_errors() -> Iterator[None]:
    try:
        yield
    except _BROKEN as error:
        raise httpx.TransportError("The connection broke.") from error


def _plain(origin: Origin) -> httpcore.Origin:
    """To httpcore every origin is plain http, since its stream is encrypted already."""
    return httpcore.Origin(b"http", origin.host.encode(), origin.port)


def _url(origin: Origin, target: bytes | str) -> httpcore.URL:
    return httpcore.URL(scheme="http", host=origin.host, port=origin.port, target=target)


async def _take(idle: deque[httpcore.AsyncHTTPConnection]) -> httpcore.AsyncHTTPConnection | None:
    while idle and idle[0].has_expired():
        await idle.popleft().aclose()
    while idle:
        connection = idle.pop()
        if not connection.has_expired():
            return connection
        await connection.aclose()
    return None


async def _look_up(name: str) -> list[str]:
    try:
        found = await asyncio.get_running_loop().getaddrinfo(name, None, type=socket.SOCK_STREAM)
    except OSError as error:
        log_cause(f"cannot look up {name}", error)
        return []
    # IPv4 first: a network that drops IPv6 silently would delay every new connection.
    return sorted((str(entry[4][0]) for entry in found), key=lambda address: ":" in address)


async def _tunnel(
    stream: httpcore.AsyncNetworkStream, proxy: Proxy, origin: Origin
) -> httpcore.AsyncNetworkStream:
    headers = {"host": host_and_port(origin), "connection": "keep-alive"}
    if proxy.authorization is not None:
        headers["proxy-authorization"] = proxy.authorization
    url = _url(proxy.origin, host_and_port(origin))
    connection = httpcore.AsyncHTTP11Connection(_plain(proxy.origin), stream)
    request = httpcore.Request("CONNECT", url, headers=list(headers.items()))
    try:
        response = await connection.handle_async_request(request)
    except _BROKEN as error:
        log_cause("the proxy opened no tunnel", error)
        raise Failure("unreachable") from None
    if not 200 <= response.status < 300:
        await connection.aclose()
        raise Failure("proxy_refused", status=response.status)
    return stream
