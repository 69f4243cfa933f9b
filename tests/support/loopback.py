"""Servers in the test's own process, and a port with none."""

import socket
import threading
from contextlib import contextmanager

# `shutdown` waits for the next poll, which by default is half a second away.
_POLL_SECONDS = 0.02


@contextmanager
def in_background(server):
    """Serves from a thread until the block ends, and then closes the server."""
    with server:
        threading.Thread(target=server.serve_forever, args=(_POLL_SECONDS,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@contextmanager
def closed_address():
    """A `host:port` that refuses connections. It stays bound, so that no server can take it."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{reserved.getsockname()[1]}"
