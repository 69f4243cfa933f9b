"""Reads and sends bodies so that they count as their caller's memory while they are held."""

from collections.abc import Iterator

from starlette.requests import Request
from starlette.types import Receive, Scope

from twincast_runtime.host.http_server import SMALL_BODY_BYTES

from ..refusal import Refusal
from .holdings import Hold

BODY_BYTES = 8 * 1024 * 1024

_PIECE_BYTES = 256 * 1024


async def read_body(scope: Scope, receive: Receive, hold: Hold) -> bytes:
    """Raises `Refusal`, or `ClientDisconnect`."""
    request = Request(scope, receive)
    _admit(int(request.headers.get("content-length", 0)), hold)
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        _admit(len(body), hold)
    return bytes(body)


def pieces_of(body: bytes) -> Iterator[bytes]:
    """Sent in pieces, a body waits for a slow reader. The server would buffer one large piece."""
    return (body[start : start + _PIECE_BYTES] for start in range(0, len(body), _PIECE_BYTES))


def _admit(length: int, hold: Hold) -> None:
    """A small body always passes, so that a caller who is at the limit can still cancel."""
    if length > BODY_BYTES:
        message = f"The request is larger than {BODY_BYTES} bytes. Send a smaller input."
        raise Refusal("too_large", message)
    if length > max(hold.size, SMALL_BODY_BYTES):
        hold.take(length - hold.size)
