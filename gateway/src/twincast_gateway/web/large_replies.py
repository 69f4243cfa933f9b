"""Puts a large result, which a runner has written, in the place of the SDK's stand-in for it."""

from __future__ import annotations

import itertools
import json
import re
import secrets
from typing import Any

from starlette.datastructures import MutableHeaders
from starlette.types import Message, Send

from ..access.bodies import pieces_of
from .wording import WrittenReply


class LargeReply:
    """The large result of one request, if it gets one."""

    def __init__(self) -> None:
        self._mark = b""
        self._members = b""

    def stand_in(self, reply: WrittenReply) -> dict[str, Any]:
        """The small result to give the SDK."""
        mark = secrets.token_hex(16)
        self._mark, self._members = mark.encode(), reply.members
        return {"content": [], "structuredContent": {mark: None}, "isError": reply.is_error}

    async def send(self, message: Message, send: Send) -> None:
        body = message.get("body", b"")
        if self._mark and message["type"] == "http.response.start":
            del MutableHeaders(scope=message)["content-length"]
        if not self._mark or self._mark not in body:
            await send(message)
            return
        before, after = self._around(body)
        for piece in itertools.chain([before], pieces_of(self._members)):
            await send({"type": "http.response.body", "body": piece, "more_body": True})
        await send({**message, "body": after})

    def _around(self, body: bytes) -> tuple[bytes, bytes]:
        """What goes before and after the members. The body is JSON, or an event with one line."""
        found = re.search(rb"\{.*\}", body)
        assert found is not None
        answer = json.loads(found[0])
        del answer["result"]["content"], answer["result"]["structuredContent"]
        answer["result"][self._mark.decode()] = 0
        written = json.dumps(answer, separators=(",", ":")).encode()
        before, _, after = written.partition(b'"%b":0' % self._mark)
        return body[: found.start()] + before, after + body[found.end() :]
