"""Reads and sends bodies so that they count as their caller's memory while they are held."""

from collections.abc import Iterator

from starlette.requests import Request
from starlette.types import Receive, Scope

from twincast_runtime.host.http_server import SMALL_BODY_BYTES
from twincast_runtime.spec import Spec

from ..refusal import Refusal
from .holdings import Hold

BODY_BYTES = 8 * 1024 * 1024

_PIECE_BYTES = 256 * 1024
_TOO_MUCH_BESIDE_FILES = (
    f"Apart from its files, a request may have {BODY_BYTES} bytes. Send a smaller input."
)


def most_body_bytes(spec: Spec, hold: Hold) -> int:
    """Files may take a third of the caller's memory, since their run and its answer need room too.

    Base64 takes four characters for three bytes, and may have line breaks.
    """
    if "files" not in spec:
        return BODY_BYTES
    for_all_files = BODY_BYTES + spec["files"]["total_bytes"] * 3 // 2
    return max(BODY_BYTES, min(for_all_files, hold.most_bytes // 3))


async def read_body(scope: Scope, receive: Receive, hold: Hold, most: int) -> bytes:
    """Raises `Refusal`, or `ClientDisconnect`."""
    request = Request(scope, receive)
    _admit(int(request.headers.get("content-length", 0)), hold, most)
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        _admit(len(body), hold, most)
    return bytes(body)


def check_before_parsing(body: bytes) -> None:
    """Only files may make a body large. They parse into few values, and so into little memory."""
    if len(body) > BODY_BYTES:
        check_beside_files(2 * sum(map(body.count, (b",", b"[", b"{"))))


def check_beside_files(length: int) -> None:
    if length > BODY_BYTES:
        raise Refusal("too_large", _TOO_MUCH_BESIDE_FILES)


def pieces_of(body: bytes) -> Iterator[bytes]:
    """Sent in pieces, a body waits for a slow reader. The server would buffer one large piece."""
    return (body[start : start + _PIECE_BYTES] for start in range(0, len(body), _PIECE_BYTES))


def _admit(length: int, hold: Hold, most: int) -> None:
    """A small body always passes, so that a caller who is at the limit can still cancel."""
    if length > most:
        less = "a smaller input" if most == BODY_BYTES else "fewer or smaller files"
        raise Refusal("too_large", f"The request is larger than {most} bytes. Send {less}.")
    if length > max(hold.size, SMALL_BODY_BYTES):
        hold.take(length - hold.size)
