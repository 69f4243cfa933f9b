"""One HTTP/1.1 connection: it sends a request and reads the reply, one at a time."""

from __future__ import annotations

import asyncio
import time
from collections.abc import AsyncIterator, Iterable

from ...debug import log, log_cause
from ..failure import Failure
from .framing import Head, ReplyReader
from .tcp import Stream

_SECONDS_TO_FINISH_SENDING = 1
_SECONDS_BETWEEN_LOOKS = 0.005
_MOST_LATE_READS = 4


class Connection:
    """A stream, with the `reader` of its latest reply."""

    def __init__(self, stream: Stream) -> None:
        self.reader = ReplyReader("")
        self._stream = stream

    async def ask(
        self, method: str, target: str, headers: Iterable[tuple[str, str]], body: bytes
    ) -> Head:
        """Reads while it sends, since a server may answer before it has the whole request."""
        lines = [f"{method} {target} HTTP/1.1", *(f"{name}: {value}" for name, value in headers)]
        self.reader = ReplyReader(method)
        self._stream.send("\r\n".join([*lines, "", ""]).encode() + body)
        while (head := self.reader.next_head()) is None:
            await self._receive()
        return head

    async def body(self) -> AsyncIterator[bytes]:
        while not self.reader.is_complete:
            if piece := self.reader.next_piece():
                yield piece
            elif not self.reader.is_complete:
                await self._receive()

    async def finish_sending(self) -> None:
        """Gives a server that has accepted a request early a moment to take the rest of it."""
        until = time.monotonic() + _SECONDS_TO_FINISH_SENDING
        while self._stream.is_sending() and time.monotonic() < until:
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)

    def may_be_kept(self) -> bool:
        return self.reader.is_persistent() and not self._stream.is_sending()

    async def is_clean(self) -> bool:
        """Whether the last reply has ended, with nothing after it and the connection still open.

        An event stream is left at its last event, so its end may have come since.
        """
        try:
            for _ in range(_MOST_LATE_READS):
                while self.reader.next_piece():
                    pass
                data = await self._stream.read(wait=False)
                if not data:
                    return data is None and self.reader.surplus() == b""
                self.reader.feed(data)
        except (Failure, OSError):
            pass
        return False

    def close(self) -> None:
        self._stream.close()

    async def _receive(self) -> None:
        try:
            data = await self._stream.read()
        except OSError as error:
            log_cause("the connection broke", error)
            return self.reader.end(was_reset=True)
        if data:
            return self.reader.feed(data)
        try:
            self.reader.end(was_reset=False)
        except Failure:
            log("the connection broke: the other side closed it")
            raise
