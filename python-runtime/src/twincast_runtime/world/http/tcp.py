"""A TCP connection that goes on reading when a write has failed.

A server may answer a large request early and close. asyncio's streams would drop that answer
together with the write that fails.
"""

from __future__ import annotations

import asyncio
import socket
from collections import deque
from typing import Protocol

_READ_BYTES = 64 * 1024


class Stream(Protocol):
    """Bytes in both directions, encrypted or not."""

    def send(self, data: bytes) -> None:
        """Sends in the background. A failure shows when the reading ends."""

    def is_sending(self) -> bool: ...

    async def read(self, wait: bool = True) -> bytes | None:
        """The next bytes, which are empty at the end. None if none are there, without `wait`."""

    def close(self) -> None: ...


class Tcp:
    """A `Stream` to one address."""

    def __init__(self, address: str, port: int) -> None:
        self._peer = (address, port)
        self._socket = socket.socket(socket.AF_INET6 if ":" in address else socket.AF_INET)
        self._socket.setblocking(False)
        self._unsent: deque[bytes | memoryview] = deque()
        self._sender: asyncio.Task[None] | None = None
        self._error: OSError | None = None

    async def connect(self) -> None:
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        await asyncio.get_running_loop().sock_connect(self._socket, self._peer)

    def send(self, data: bytes) -> None:
        if self._sender is not None:
            self._unsent.append(data)
            return
        try:
            size = self._socket.send(data)
        except BlockingIOError:
            size = 0
        except OSError as error:
            self._error = error
            return
        if size < len(data):
            self._unsent.append(memoryview(data)[size:])
            self._sender = asyncio.create_task(self._send_rest())

    def is_sending(self) -> bool:
        return self._sender is not None

    async def read(self, wait: bool = True) -> bytes | None:
        try:
            data = self._socket.recv(_READ_BYTES)
            # A peer that never pauses must not keep the other tasks and the timers waiting.
            await asyncio.sleep(0)
        except BlockingIOError:
            if not wait:
                return None
            data = await asyncio.get_running_loop().sock_recv(self._socket, _READ_BYTES)
        # The system reports a reset once, and a write may have been the first to meet it.
        if not data and self._error is not None:
            raise self._error
        return data

    def close(self) -> None:
        sender = self._sender
        if sender is None or sender.get_loop().is_closed():
            self._socket.close()
            return
        # The loop must let go of the socket before its number can be given out again.
        sender.add_done_callback(lambda _: self._socket.close())
        sender.cancel()

    async def _send_rest(self) -> None:
        try:
            while self._unsent:
                await asyncio.get_running_loop().sock_sendall(self._socket, self._unsent.popleft())
        except OSError as error:
            self._error = error
        finally:
            self._sender = None
