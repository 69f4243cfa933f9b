"""An HTTP server on a loopback port, whose replies are written byte for byte as they are given.

It runs in threads of its own, so synchronous and asynchronous callers can both use it.
"""

from __future__ import annotations

import select
import socket
import socketserver
import struct
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from typing import Any, NamedTuple, Self

from .framing import Transmission

_POLL_SECONDS = 0.01

# Without a pause, the client would find all the pieces in one read.
_PAUSE_SECONDS = 0.001


class Arrival(NamedTuple):
    """A request, with its target as it was sent and its headers' names in lower case."""

    method: str
    target: str
    headers: dict[str, str]
    body: bytes


class LoopbackServer(socketserver.ThreadingTCPServer):
    """Calls `respond` for each request, in its connection's thread. Use it in a `with` block."""

    daemon_threads = True
    request_queue_size = 256

    def __init__(self, respond: Callable[[Arrival, Connection], None]) -> None:
        super().__init__(("127.0.0.1", 0), Connection)
        self.respond = respond
        self.address = f"127.0.0.1:{self.server_address[1]}"

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(_POLL_SECONDS,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()


class Connection(BaseHTTPRequestHandler):
    """One client's connection. `is_reused` says that it has carried an earlier request."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: LoopbackServer
    is_reused = False
    _closes_at_next_request = False

    def send(self, transmission: Transmission) -> None:
        for number, piece in enumerate(transmission.pieces):
            if number:
                time.sleep(_PAUSE_SECONDS)
            self.wfile.write(piece)
        self._closes_at_next_request = transmission.ending == "close at next request"
        if transmission.ending == "close":
            self.close_connection = True
        elif transmission.ending == "reset":
            self._reset()

    def drop(self) -> None:
        """Ends the connection in place of a reply, in a way that counts as one failed attempt.

        An engine takes silence on a kept connection for an idle close, and sends a read again.
        Which connections are kept depends on timing, so those get the start of a reply first.
        """
        if self.is_reused:
            self.send(Transmission([b"HTTP/1.1 "], "close"))
        else:
            self._reset()

    def hold(self, over: threading.Event, seconds: float = float("inf")) -> bool:
        """Sends nothing for `seconds`. False if the client hung up or `over` was set first."""
        until = time.monotonic() + seconds
        while (left := until - time.monotonic()) > 0:
            hung_up, _, _ = select.select([self.connection], [], [], min(left, _POLL_SECONDS))
            if hung_up or over.is_set():
                self.close_connection = True
                return False
        return True

    def handle(self) -> None:
        # An engine that hangs up is part of many scenarios.
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        """Whoever responds keeps the record."""

    def _serve(self) -> None:
        body = self._read_body()
        # To the client, this is a server whose idle close crossed the request on its way.
        if self._closes_at_next_request:
            self.close_connection = True
            return
        # `self.path` has been tidied, and the target must be seen as it was sent.
        target = self.requestline.split()[1]
        self.server.respond(Arrival(self.command, target, self._read_headers(), body), self)
        self.is_reused = True

    do_DELETE = do_GET = do_HEAD = do_OPTIONS = do_PATCH = do_POST = do_PUT = _serve

    def _read_headers(self) -> dict[str, str]:
        headers = {}
        for name in self.headers:
            sent = ", ".join(self.headers.get_all(name, [])).encode("latin-1")
            headers[name.lower()] = sent.decode(errors="backslashreplace")
        return headers

    def _read_body(self) -> bytes:
        if "transfer-encoding" not in self.headers:
            return self.rfile.read(int(self.headers.get("content-length", 0)))
        chunks = []
        while size := int(self.rfile.readline().strip() or b"0", 16):
            chunks.append(self.rfile.read(size))
            self.rfile.readline()
        self.rfile.readline()
        return b"".join(chunks)

    def _reset(self) -> None:
        # Closing with a linger time of zero sends RST. The server's own close would send FIN first.
        linger = struct.pack("HH" if sys.platform == "win32" else "ii", 1, 0)
        self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)
        self.rfile.close()
        self.connection.close()
        self.close_connection = True
