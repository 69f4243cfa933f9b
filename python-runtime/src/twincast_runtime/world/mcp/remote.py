"""A channel over Streamable HTTP, on the same routes and connections as every other request."""

from __future__ import annotations

import asyncio
import contextlib
import itertools
import math
import time
from collections.abc import Callable, Mapping
from functools import partial

from ...debug import log
from ...protocol.effects import Reply, fault
from ...protocol.providers.event_stream import event_data
from ...spec import Delivery
from ...values.json import equal
from ...values.work import Work, collecting, finish
from ..clock import requested_wait
from ..failure import Failure
from ..http.body import check_parts, media_type
from ..http.client import HttpClient
from ..http.exchange import Exchange, deliver
from ..http.message import Message, Response, Write
from ..pacing import in_turns
from .protocol import LONG_MESSAGE, MODERN, Members, read_message, result_of, write_message

_HEADERS = {"accept": "application/json, text/event-stream", "content-type": "application/json"}
_BEST_EFFORT_SECONDS = 0.5


class TransientStatus(Failure):
    """An HTTP status that is worth another attempt. `wait` is the seconds that it asks for."""

    def __init__(self, response: Response, body: str) -> None:
        super().__init__("status", status=response.status, body=body)
        self.wait = requested_wait(response.headers, time.time())


class Remote:
    """An MCP server at a URL. `endpoint` has that URL and the declared headers."""

    def __init__(self, http: HttpClient, endpoint: Message, delivery: Delivery, limit: int) -> None:
        self.ended = False
        self._http = http
        self._endpoint = endpoint
        self._delivery: Delivery = {**delivery, "retry_waits": []}
        self._limit = limit
        self._ids = itertools.count(1)
        self._session: dict[str, str] = {}
        self._cancellations: set[asyncio.Task[None]] = set()

    async def request(
        self, method: str, params: Members, headers: Mapping[str, str], write: Write | None = None
    ) -> Members:
        number = next(self._ids)
        body = write_message({"id": number, "method": method, "params": params})
        try:
            response = await self._send("POST", headers, body, write, partial(_is_answer, number))
        except asyncio.CancelledError:
            # In the modern era, closing the connection cancels the request.
            if method != "initialize" and headers.get("mcp-protocol-version") != MODERN:
                self._cancel(number, headers)
            raise
        if method == "initialize" and "mcp-session-id" in response.headers:
            self._session = {"mcp-session-id": response.headers["mcp-session-id"]}
        return result_of(await in_turns(_answer(response, number, self._limit)))

    async def notify(self, method: str, params: Members, headers: Mapping[str, str]) -> None:
        await self._send("POST", headers, write_message({"method": method, "params": params}))

    async def close(self) -> None:
        await asyncio.gather(*self._cancellations)
        if self._session and not self.ended:
            await self._send_best_effort("DELETE", {}, None)
        self.ended = True

    def _cancel(self, number: int, headers: Mapping[str, str]) -> None:
        body = write_message({"method": "notifications/cancelled", "params": {"requestId": number}})
        task = asyncio.create_task(self._send_best_effort("POST", headers, body))
        self._cancellations.add(task)
        task.add_done_callback(self._cancellations.discard)

    async def _send_best_effort(
        self, method: str, headers: Mapping[str, str], body: bytes | None
    ) -> None:
        with contextlib.suppress(Failure, TimeoutError):
            async with asyncio.timeout(_BEST_EFFORT_SECONDS):
                await self._send(method, headers, body)

    async def _send(
        self,
        method: str,
        headers: Mapping[str, str],
        body: bytes | None,
        write: Write | None = None,
        is_last_event: Callable[[str], bool] | None = None,
    ) -> Response:
        responses: list[Response] = []

        async def keep(response: Response) -> Reply:
            responses.append(response)
            return fault("mcp_protocol")

        headers = {**self._endpoint.headers, **_HEADERS, **self._session, **headers}
        message = Message(method, self._endpoint.url, headers, body, write, is_last_event)
        exchange = Exchange(message, self._delivery, self._limit, keep, lambda: math.inf)
        reply = await deliver(self._http, exchange)
        if not responses and "fault" in reply:
            raise Failure(reply["fault"], **reply["detail"])
        return self._accepted(responses[-1])

    def _accepted(self, response: Response) -> Response:
        status = response.status
        if status < 400:
            return response
        # A server that has restarted should answer 404, and many answer 400.
        # https://modelcontextprotocol.io/specification/2025-06-18/basic/transports
        if self._session and status in (400, 404):
            self.ended = True
            if status == 404:
                raise Failure("mcp_session_lost")
        body = response.body.decode("utf-8-sig", errors="replace")
        if status in (408, 429) or status >= 500:
            raise TransientStatus(response, body)
        raise Failure("status", status=status, body=body)


def _answer(response: Response, number: int, limit: int) -> Work[Members]:
    text = response.body.decode("utf-8-sig", errors="replace")
    check_parts(text, limit)
    is_stream = media_type(response.headers.get("content-type", "")) == "text/event-stream"
    messages = yield from collecting(map(read_message, event_data(text) if is_stream else [text]))
    for message in messages:
        if message is not None and _answers(message, number):
            return message
    log(f"the MCP server's reply has no answer: {text}")
    raise Failure("mcp_protocol" if not is_stream or None in messages else "connection_lost")


def _is_answer(number: int, data: str) -> bool:
    if len(data) > LONG_MESSAGE and '"method"' not in data:
        return True
    message = finish(read_message(data))
    return message is not None and _answers(message, number)


def _answers(message: Members, number: int) -> bool:
    return "method" not in message and (message.get("id") is None or equal(message["id"], number))
