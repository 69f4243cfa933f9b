"""Reads an HTTP/1.1 reply from its bytes: https://www.rfc-editor.org/rfc/rfc9112.

The two languages' libraries accept different replies, so each engine has this reader instead. It
does no input or output, and gives the same result wherever the bytes are cut.
"""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from ..failure import Failure

_HEAD_BYTES = 100 * 1024
_STATUS_LINE = re.compile(r"HTTP/([0-9]\.[0-9])[ \t]+([1-9][0-9][0-9])(?:[ \t]|$)")
_FIELD_NAME = re.compile(r"([!#$%&'*+.^_`|~0-9A-Za-z-]+)[ \t]*:")
_LENGTH = re.compile(r"0*([0-9]{1,15})")
_CHUNK_SIZE = re.compile(r"[ \t]*0*([0-9A-Fa-f]{1,12})[ \t]*(?:;|$)")


class Head(NamedTuple):
    """A reply's status and headers, of which the first of each name counts.

    `content-encoding` lists every coding that is left to undo, in the order of their application.
    """

    status: int
    headers: dict[str, str]


class ReplyReader:
    """Reads one reply to `method`. Feed it bytes, and take the head and then the body's pieces.

    `has_begun` says that a status line has started, and `is_complete` that the whole body has.
    """

    def __init__(self, method: str) -> None:
        self.has_begun = False
        self.is_complete = False
        self._method = method
        self._unread = bytearray()
        self._allowance = _HEAD_BYTES
        self._version = ""
        self._status = 0
        self._fields: list[list[str]] = []
        self._expecting: Literal["head", "data", "size", "chunk", "chunk end", "close"] = "head"
        self._missing = 0
        self._is_persistent = False

    def feed(self, data: bytes) -> None:
        self._unread += data

    def next_head(self) -> Head | None:
        """The final head, past any interim ones. None if more bytes are needed."""
        while True:
            if not self._status and not self._may_be_status_line():
                raise _malformed("not_http")
            self.has_begun |= self._unread.startswith(b"HTTP/")
            line = self._next_line("long_head")
            if line is None:
                return None
            if not self._status:
                self._read_status(line)
            elif line:
                self._read_field(line)
            elif self._status == 101:
                raise _malformed("not_http")
            elif self._status < 200:
                self._status, self._fields = 0, []
            else:
                return self._frame()

    def next_piece(self) -> bytes:
        """More of the body. It is empty if the body is complete, or more bytes are needed."""
        while self._expecting in ("size", "chunk end") and not self.is_complete:
            line = self._next_line("bad_chunk")
            if line is None:
                return b""
            self._read_chunk_line(line)
        if self._expecting == "close":
            return self._take(len(self._unread))
        piece = self._take(self._missing)
        self._missing -= len(piece)
        if self._missing == 0 and self._expecting == "chunk":
            self._expecting = "chunk end"
        elif self._missing == 0:
            self.is_complete = True
        return piece

    def end(self, was_reset: bool) -> None:
        """Takes note that no more bytes will come, and fails if the reply needs them."""
        # A server that refuses a request before it has read it resets the connection by closing it.
        if self._expecting != "close" or (was_reset and self._status < 400):
            raise Failure("connection_lost")
        self.is_complete = True

    def is_persistent(self) -> bool:
        """Whether the head allows another request on this connection."""
        return self._is_persistent

    def surplus(self) -> bytes | None:
        """What came after the reply. None while the end of the reply is not yet in sight."""
        if not self.is_complete:
            return None
        if self._expecting != "size":
            return bytes(self._unread)
        # The body is whole with its last chunk, so trailers are neither awaited nor read.
        return bytes(self._unread[2:]) if self._unread.startswith(b"\r\n") else None

    def _may_be_status_line(self) -> bool:
        start = self._unread[:5]
        return b"HTTP/".startswith(start) or b"\r\n".startswith(start[:2]) or start[:1] == b"\n"

    def _next_line(self, cause_if_long: str) -> str | None:
        end = self._unread.find(b"\n", 0, self._allowance)
        if end == -1:
            if len(self._unread) >= self._allowance:
                raise _malformed(cause_if_long)
            return None
        self._allowance -= end + 1
        line = self._take(end + 1)[:-1].removesuffix(b"\r").decode(errors="replace")
        return line.replace("\r", " ").replace("\0", " ")

    def _take(self, size: int) -> bytes:
        taken = bytes(self._unread[:size])
        del self._unread[:size]
        return taken

    def _read_status(self, line: str) -> None:
        if not line:
            return
        match = _STATUS_LINE.match(line)
        if match is None:
            raise _malformed("not_http")
        self._version, self._status = match[1], int(match[2])

    def _read_field(self, line: str) -> None:
        if line[0] in " \t":
            # A folded line continues the field before it. With none before it, it is passed over.
            if self._fields:
                self._fields[-1][1] += f" {_trim(line)}"
            return
        match = _FIELD_NAME.match(line)
        if match is None:
            raise _malformed("bad_header")
        self._fields.append([match[1].lower(), line[match.end() :]])

    def _frame(self) -> Head:
        """Finds where the body ends: https://www.rfc-editor.org/rfc/rfc9112#section-6.3."""
        headers = {name: _trim(value) for name, value in reversed(self._fields)}
        transfer = [each for each in self._list("transfer-encoding") if each != "identity"]
        compressions = [each for each in transfer if each != "chunked"]
        headers["content-encoding"] = ",".join(self._list("content-encoding") + compressions)
        has_length = "content-length" in headers
        self._is_persistent = self._version == "1.1" and "close" not in self._list("connection")
        self._allowance = _HEAD_BYTES
        self._expecting = "data"
        if self._has_no_body():
            # A server that declares a body here might send it, too.
            self._is_persistent &= not transfer and headers.get("content-length", "0") == "0"
        elif "chunked" in transfer:
            if transfer.index("chunked") < len(compressions):
                raise _malformed("bad_chunk")
            self._expecting = "size"
            self._is_persistent &= not has_length
        elif has_length and not transfer:
            self._missing = _one_length(self._list("content-length"))
        else:
            self._expecting = "close"
            self._is_persistent = False
        self.is_complete = self._expecting == "data" and self._missing == 0
        return Head(self._status, headers)

    def _list(self, wanted: str) -> list[str]:
        values = ",".join(value for name, value in self._fields if name == wanted)
        return [item for item in map(_trim, values.lower().split(",")) if item]

    def _has_no_body(self) -> bool:
        # Of a proxy's answer only the status is wanted.
        return self._method in ("HEAD", "CONNECT") or self._status in (204, 304)

    def _read_chunk_line(self, line: str) -> None:
        self._allowance = _HEAD_BYTES
        if self._expecting == "chunk end":
            if line:
                raise _malformed("bad_chunk")
            self._expecting = "size"
            return
        match = _CHUNK_SIZE.match(line)
        if match is None:
            raise _malformed("bad_chunk")
        self._missing = int(match[1], 16)
        if self._missing == 0:
            self.is_complete = True
        else:
            self._expecting = "chunk"


def _one_length(declared: list[str]) -> int:
    matches = [_LENGTH.fullmatch(each) for each in declared]
    lengths = {int(match[1]) if match else -1 for match in matches}
    if len(lengths) != 1 or -1 in lengths:
        raise _malformed("bad_length")
    return lengths.pop()


def _trim(text: str) -> str:
    return text.strip(" \t")


def _malformed(cause: str) -> Failure:
    return Failure("connection_lost", cause=cause)
